import json
import shutil

import numpy as np
import pytest
from huggingface_hub import snapshot_download
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from ideastack_formats.models import full_name
from ideastack_formats.problems import IdeastackError
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.onnx import runtime
from ideastack_models.encoders.onnx.backend import OnnxBackend
from ideastack_models.encoders.onnx.exported import NotExportableError, exported
from ideastack_models.encoders.onnx.tokeniser import load_tokeniser

ANSWERS = {
    "en": ["hiking", "more breaks", "too many meetings on Mondays", "I would like to learn how to bake bread"],
    "es": ["senderismo", "más descansos", "demasiadas reuniones los lunes", "Me gustaría aprender a hacer pan"],
    "pt": ["caminhada", "mais pausas", "reuniões demais às segundas", "Gostaria de aprender a fazer pão"],
    "de": ["Wandern", "mehr Pausen", "zu viele Besprechungen am Montag", "Ich möchte Brot backen lernen"],
    "fr": ["randonnée", "plus de pauses", "trop de réunions le lundi", "J'aimerais apprendre à faire du pain"],
    "nl": ["wandelen", "meer pauzes", "te veel vergaderingen op maandag", "Ik wil graag brood leren bakken"],
    "no": ["fjelltur", "flere pauser", "for mange møter på mandager", "Jeg vil gjerne lære å bake brød"],
}
ALL = [text for texts in ANSWERS.values() for text in texts]


@pytest.mark.parametrize("model", ["default", "fast"])
def test_the_export_agrees_with_sentence_transformers_in_every_core_language(model):
    ours, theirs = load_encoder(model), load_encoder(f"torch:{model}")
    for texts in ANSWERS.values():
        assert (ours.encode(texts) * theirs.encode(texts)).sum(axis=1).mean() >= 0.99


@pytest.mark.parametrize("model", ["default", "fast"])
@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from(ALL), min_size=1, max_size=6).map(" ".join), min_size=2, max_size=12))
def test_a_vector_is_the_same_in_any_batch(model, texts):
    backend = load_encoder(model).backend
    assert np.array_equal(backend.compute(texts), np.concatenate([backend.compute([text]) for text in texts]))


def test_a_model_whose_first_token_matters_does_not_share_it():
    ours, theirs = (load_encoder(f"{prefix}sentence-transformers/all-MiniLM-L6-v2") for prefix in ("", "torch:"))
    assert (ours.encode(ANSWERS["en"]) * theirs.encode(ANSWERS["en"])).sum(axis=1).mean() >= 0.99


def test_the_graph_for_processors_without_vnni_gives_the_same_vectors(monkeypatch):
    expected = load_encoder("fast").backend.compute(ALL)
    monkeypatch.setattr(runtime, "signed_products_saturate", lambda: True)
    assert np.allclose(OnnxBackend(exported(full_name("fast"))).compute(ALL), expected, atol=1e-4)


def test_sentencepiece_gives_the_ids_that_tokenizers_gives():
    folder = exported(full_name("fast"))
    reference = Tokenizer.from_file(str(folder / "tokenizer.json"))
    expected = [reference.encode(text, add_special_tokens=False).ids for text in ALL]
    assert load_tokeniser(folder).tokenise(ALL) == expected


def test_the_end_of_a_long_text_counts():
    opening = "we talked for a while about this and that " * 15
    food, sport, pizza = load_encoder("fast").encode([opening + "pizza " * 200, opening + "football " * 200, "pizza"])
    assert food @ pizza > sport @ pizza + 0.2


@pytest.fixture
def model_copy(tmp_path, monkeypatch):
    source = snapshot_download(full_name("fast"), allow_patterns=["*.json"], ignore_patterns="onnx/*")
    monkeypatch.setenv("IDEASTACK_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(source, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))


def test_a_half_downloaded_model_says_what_to_do_and_leaves_no_export(model_copy):
    (model_copy / "model.safetensors").write_bytes(b"\x00" * 100)
    for _ in range(2):
        with pytest.raises(IdeastackError, match=r"incomplete or damaged .* Delete .*model and try again"):
            exported(str(model_copy))


def test_another_family_is_left_to_sentence_transformers(model_copy):
    (model_copy / "config.json").write_text(json.dumps({"model_type": "t5"}))
    with pytest.raises(NotExportableError, match="t5"):
        exported(str(model_copy))
