"""Fitting weights to a team's own rooms. The rooms here are model-written."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from ideastack_models.encoders import load_encoder
from ideastack_models.fitting import __main__, evaluation, training
from ideastack_models.fitting.__main__ import fit
from ideastack_models.fitting.data import LabelledRoom, written_rooms
from ideastack_models.methods.elbow.weights import weights_for

ROOMS = {
    "Weekend?": [["hiking", "a hike", "go walking"], ["pizza", "order pizza"], ["sleep", "a nap"], ["taxes"]],
    "Office?": [["new chairs", "better seats"], ["coffee", "free coffee", "espresso"], ["a pay rise", "more pay"]],
    "Pets?": [["dog", "puppy", "a big dog"], ["cat", "kitten"], ["goldfish", "fish"], ["none"]],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MADE_UP_ROOMS", 100)
    monkeypatch.setattr(__main__, "written_rooms", lambda: [r for r in written_rooms() if r.suite == "small"][::4])
    lines = [
        {
            "prompt": prompt,
            "answers": [{"text": t, "label": idea[0] if len(idea) > 1 else None} for idea in ideas for t in idea],
        }
        for prompt, ideas in ROOMS.items()
    ]
    (tmp_path / "ours.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(fit, [*map(str, arguments), "--model", "fast"], catch_exceptions=False)


def test_the_same_seed_fits_the_same_weights_and_grouping_takes_them(folder, monkeypatch):
    encoder = load_encoder("fast")
    monkeypatch.setattr(encoder, "CACHED_TEXTS", encoder.CACHED_TEXTS)  # The command raises it.
    shipped = weights_for(encoder)
    printed = run(folder, "--output", folder / "one", "--cross-validate").output
    run(folder, "--output", folder / "two")
    with np.load(*(folder / "one").iterdir()) as one, np.load(*(folder / "two").iterdir()) as two:
        assert all(np.array_equal(one[key], two[key]) for key in one)
    means = {line.split("|")[1].strip(): float(line.split("|")[-2]) for line in printed.splitlines()[2:4]}
    assert means["Fitted"] > 0.6
    assert means["Held out"] > 0.6
    monkeypatch.setenv("IDEASTACK_WEIGHTS", str(folder / "one"))
    assert not np.array_equal(weights_for(encoder).hidden, shipped.hidden)


def test_no_room_is_scored_by_weights_that_saw_its_suite_or_its_source(monkeypatch):
    sources = [("quiz", "a"), ("ideas", "b"), ("translated", "a"), ("translated", "b"), ("tags", ""), ("polls", "")]
    rooms = [LabelledRoom(suite, source, None, {}) for suite, source in sources]
    examples = [training.Examples(room.suite, None, None, None, None) for room in rooms]
    monkeypatch.setattr(evaluation, "train", lambda some, probes, seed: {one.suite for one in some})
    monkeypatch.setattr(evaluation, "score", lambda room, weights, encoder: weights)
    kin = {"quiz", "ideas", "translated"}
    assert evaluation.held_out(rooms, examples, None, None, 0) == [
        *[{"tags", "polls"}] * 4,
        kin | {"polls"},
        kin | {"tags"},
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no labelled rooms"),
        ("{", "ours.jsonl, line 1"),
        ('\n{"answers": [{"text": "no label"}]}', "ours.jsonl, line 2"),
        ('{"answers": [{"text": 7, "label": 1}]}', "ours.jsonl, line 1"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(tmp_path, content, complaint):
    (tmp_path / "ours.jsonl").write_text(content)
    refusal = run(tmp_path)
    assert refusal.exit_code == 1
    assert complaint in refusal.output
