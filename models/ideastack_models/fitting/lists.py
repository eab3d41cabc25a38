"""The model-written lists in `texts/`, from which the probes are found and practice rooms are made."""

from pathlib import Path

LANGUAGES = 7

Idea = list[list[str]]  # For each language, some ways to say it.


def concerns() -> list[list[str]]:
    return [texts.split(" | ") for _, texts in _labelled("concerns")]


def topics() -> list[list[str]]:
    return [words.split(" | ") for _, words in _labelled("topics")]


def opposites() -> list[list[list[str]]]:
    """Pairs of sides, each said in a few ways."""
    return [[side.split(" | ") for side in sides.split(" >< ")] for _, sides in _labelled("opposites")]


def stances() -> list[list[str]]:
    """The cards under keep, stop and start."""
    return [[card for name, card in _labelled("stances") if name == column] for column in ("keep", "stop", "start")]


def non_answers() -> list[str]:
    return _lines("nonanswers")


def themes() -> list[list[Idea]]:
    blocks = "\n".join(_lines("phrases")).split("\n\n")
    return [[[ways.split(", ") for ways in line.split(" | ")] for line in block.splitlines()] for block in blocks]


def frames() -> list[list[str]]:
    return [line.split(" | ") for line in _lines("frames")]


def prompts() -> list[list[str]]:
    return [line.split(" | ") for line in _lines("prompts")]


def _labelled(name: str) -> list[list[str]]:
    return [line.split(": ", 1) for line in _lines(name) if line]


def _lines(name: str) -> list[str]:
    lines = (Path(__file__).with_name("texts") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
