"""Which weights an encoder gets, and what the shipped ones score."""

import json
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

import ideastack
from ideastack import IdeastackError
from ideastack_formats.models import ALIASES
from ideastack_models.encoders import Encoder, load_encoder
from ideastack_models.fitting import baseline
from ideastack_models.methods.elbow.weights import ANY_ENCODER, weights_for

REFIT = "python -m ideastack_models.fitting"
TEXTS = ["hiking", "a hike", "pizza"]


@pytest.mark.parametrize("model", ALIASES)
def test_the_shipped_weights_keep_their_stored_scores(model):
    stored, measured = json.loads(baseline.STORED.read_text())[model], baseline.measure(model)
    assert measured == pytest.approx(stored, abs=0.02)
    assert mean(measured.values()) == pytest.approx(mean(stored.values()), abs=0.005)


def test_weights_go_by_the_vectors_and_not_by_the_name():
    fast, default = load_encoder("fast"), load_encoder("default")
    assert weights_for(Encoder("/models/ours", fast.backend)).source == weights_for(fast).source
    assert weights_for(load_encoder("torch:fast")).source == weights_for(fast).source
    assert weights_for(Encoder(fast.name, default.backend)).source == weights_for(default).source
    assert ANY_ENCODER.name not in (weights_for(fast).source, weights_for(default).source)
    same_size = load_encoder("sentence-transformers/all-MiniLM-L6-v2")
    assert weights_for(Encoder(fast.name, same_size.backend)).source == ANY_ENCODER.name


def test_own_weights_are_found_under_any_name(tmp_path, monkeypatch):
    encoder = load_encoder("fast")
    shipped = weights_for(encoder)
    replace(shipped, output=shipped.output + 5).save(tmp_path / "lumpers.npz", encoder)
    monkeypatch.setenv("IDEASTACK_WEIGHTS", str(tmp_path))
    assert ideastack.group(TEXTS, model="fast").labels == [0, 0, 0]
    assert weights_for(load_encoder("default")).source != "lumpers.npz"


@pytest.mark.parametrize("fault", ["earlier release", "other features", "damaged"])
def test_weights_that_do_not_fit_are_refused_with_the_command_that_refits(fault, tmp_path, monkeypatch):
    encoder, path = load_encoder("fast"), tmp_path / "ours.npz"
    shipped = weights_for(encoder)
    if fault == "earlier release":
        np.savez(path, np.ones((64, 30)), np.ones((1, 65)), topics=np.ones((384, 9)))
    elif fault == "other features":
        replace(shipped, features=shipped.features[::-1]).save(path, encoder)
    else:
        path.write_text("not weights")
    monkeypatch.setenv("IDEASTACK_WEIGHTS", str(tmp_path))
    with pytest.raises(IdeastackError, match=f"ours.npz.*{REFIT}"):
        ideastack.group(TEXTS, model="fast")


def test_a_missing_folder_of_weights_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("IDEASTACK_WEIGHTS", str(tmp_path / "gone"))
    with pytest.raises(IdeastackError, match="IDEASTACK_WEIGHTS names no folder"):
        ideastack.group(TEXTS, model="fast")
