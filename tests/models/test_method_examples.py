import runpy
from pathlib import Path

import pytest

from tests.chat_endpoint import chat_endpoint

EXAMPLES = Path(__file__).parents[2] / "examples" / "methods"
PRINTS = {
    "chat": "The model answered",
    "hdbscan": "see a movie",
    "kmeans": "k = 3",
    "kwikbucks": "of 20 questions",
    "threshold": " | ",
    "topics": "drinks, beer",
    "ward": "Left out: nice, desk",
    "word_vectors": "Unknown or left out: lasagne",
}


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_the_example_runs(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with chat_endpoint(monkeypatch):
        runpy.run_path(str(example), run_name="__main__")
    assert PRINTS[example.stem] in capsys.readouterr().out
