import gzip
import os
import pickle
import sys
from codecs import BOM_UTF8

import numpy as np
import pytest

import ideastack
from ideastack import IdeastackError
from ideastack_formats.options import METHODS
from ideastack_models.encoders import load_encoder

VECTORS = {
    "arm": [1, 0.1, 0],
    "leg": [1, 0, 0.1],
    "limb": [1, 0.1, 0.1],
    "nurse": [0, 1, 0.1],
    "doctor": [0.1, 1, 0],
    "Oslo": [0, 0.1, 1],
    "new_york": [0.1, 0, 1],
}
GLOVE = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items()).encode()
BINARY = b"7 3\n" + b"".join(f"{word} ".encode() + np.float32(vector).tobytes() for word, vector in VECTORS.items())
FILES = {
    "glove.txt": GLOVE,
    "glove.txt.gz": gzip.compress(GLOVE),
    "text.vec": b"7 3\n" + GLOVE,
    "binary.bin": BINARY,
    "binary.bin.gz": gzip.compress(BINARY),
    "from Notepad.txt": BOM_UTF8 + GLOVE.replace(b"\n", b" \r\n") + b"\r\n \r\n",
    "from Notepad.vec": BOM_UTF8 + b"7 3\r\n" + GLOVE,
}


@pytest.fixture
def write(tmp_path):
    def write(content=GLOVE, name="vectors.txt"):
        (tmp_path / name).write_bytes(content)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_read(write, name):
    texts = ["arm", "Leg", "my limb!", "the nurse", "doctor", "oslo", "New York"]
    assert ideastack.group(texts, model=write(FILES[name], name), method="threshold").labels == [0, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("method", [method for method in METHODS if method != "chat"])
def test_unknown_words_stay_ungrouped(write, method):
    options = {"model": write(), "method": method} | ({"budget": 0} if method == "kwikbucks" else {})
    result = ideastack.group(["arm", "leg", "nurse", "doctor", "quokka", "quokka"], **options)
    assert "quokka" in [item.text for item in result.ungrouped]
    assert "quokka" not in [item.text for group in result.groups for item in group.items]


def test_a_stop_word_does_not_make_an_unknown_word_known(write):
    vectors = load_encoder(write(GLOVE + b"the 1 1 1\n")).encode(["the quokka", "the nurse"])
    assert vectors.any(axis=1).tolist() == [False, True]


def test_suggestions_come_from_the_vocabulary(write):
    repeating = write(GLOVE + b"limb 0 0 1\n")
    result = ideastack.group(["arm", "leg", "Oslo"], model=repeating, method="ward", suggestions=1)
    assert result.details["suggestions"] == {"g1": ["limb"]}


def test_a_changed_file_is_read_again(write):
    first = load_encoder(write())
    path = write(GLOVE + b"foot 1 0 0\n")
    os.utime(path, (1, 1))
    assert load_encoder(path).backend.fingerprint != first.backend.fingerprint
    assert load_encoder(path).encode(["foot"]).any()


def test_a_pickle_is_never_loaded(write, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    for protocol in 0, pickle.HIGHEST_PROTOCOL:
        with pytest.raises(IdeastackError, match="cannot be read"):
            load_encoder(write(pickle.dumps(MakesAFolder(), protocol), f"{protocol}.model"))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no vectors"),
        (b"0 3\n", "no vectors"),
        (b"just some words\n", "'some'"),
        (BINARY[:-5], "unexpected end"),
        (GLOVE + b"foot 1\n", "line 8 is not a word and 3 numbers"),
        (GLOVE + b"\nfoot 1 0 0\n", "line 8 is blank"),
        (GLOVE.replace(b" ", b"\t"), "line 1 is not a word and its numbers"),
        (b"6 3\n" + GLOVE, "promises 6 words, and 7 follow"),
        (b"7 2\n" + GLOVE, "line 2 is not a word and 2 numbers"),
        (b"7 3\n" + GLOVE.replace(b".", b","), "'0,1'"),
        (GLOVE.decode().encode("utf-16"), "neither UTF-8"),
    ],
)
def test_a_damaged_file_is_refused(write, content, cause):
    with pytest.raises(IdeastackError, match=rf"model: vectors\.txt cannot be read.*{cause}"):
        load_encoder(write(content))


def test_the_missing_extra_is_named(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(IdeastackError, match="vectors extra"):
        load_encoder(write())
