import pytest
from click.testing import CliRunner

import ideastack
from ideastack.vectors_command import train_vectors

REVIEWS = [f"my {limb} was brûlé and swollen" for limb in ("arm", "leg", "limb")]
REVIEWS += [f"the {person} listened very kindly" for person in ("nurse", "doctor", "surgeon")]


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{stars},{review}" for stars in range(40) for review in REVIEWS]
    (tmp_path / "reviews.csv").write_text("\n".join(["stars,review", *rows]), encoding="cp1252")


def train(*arguments):
    return CliRunner().invoke(train_vectors, ["reviews.csv", "--column", "review", "--encoding", "cp1252", *arguments])


@pytest.mark.parametrize("output", ["clinic.bin", "clinic.vec"])
def test_trained_vectors_group_by_the_domains_meaning(output):
    assert "15 words" in train("--output", output).output
    result = ideastack.group(["arm", "leg", "limb", "nurse", "doctor", "pizza"], model=output, method="ward")
    assert result.labels == [0, 0, 0, 1, 1, -1]


def test_training_twice_gives_the_same_file(tmp_path):
    train("--output", "first.bin"), train("--output", "second.bin")
    assert (tmp_path / "first.bin").read_bytes() == (tmp_path / "second.bin").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--column", "text"], "--column"),
        (["--min-count", "1000"], "too little text"),
        (["--output", "missing/vectors.bin"], "no folder"),
        (["--output", "reviews.csv"], "the file to train on"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    result = train(*arguments)
    assert result.exit_code == 1
    assert cause in result.output


def test_the_readers_flags_choose_the_texts(tmp_path):
    (tmp_path / "reviews.csv").write_text("Ward seven\nsore arm\nsore leg", encoding="utf-8")
    result = CliRunner().invoke(train_vectors, ["reviews.csv", "--header-rows", "1", "--min-count", "1"])
    assert "for 3 words" in result.output
