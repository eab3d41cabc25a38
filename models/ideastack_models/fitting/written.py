"""The model-written word lists in this folder, and the slips that a typist would make in them."""

from pathlib import Path
from random import Random

from ideastack_models.wording.nouns import nouns

LANGUAGES = 7

Idea = list[list[str]]  # For each language, some ways to say it.


def topics() -> list[list[str]]:
    words = {name: some.split(", ") for name, _, some in (line.partition(": ") for line in _lines("topics"))}
    for topic, english, _ in nouns():
        words.setdefault(topic, []).append(english)
    return [sorted(set(some)) for some in words.values()]


def themes() -> list[list[Idea]]:
    blocks = "\n".join(_lines("phrases")).split("\n\n")
    return [[[ways.split(", ") for ways in line.split(" | ")] for line in block.splitlines()] for block in blocks]


def opposites() -> list[list[Idea]]:
    """Pairs of ideas."""
    return [
        [[sides.split(" / ")[side].split(", ") for sides in line.split(" | ")] for side in (0, 1)]
        for line in _lines("opposites")
    ]


def frames() -> list[list[str]]:
    return [line.split(" | ") for line in _lines("frames")]


def prompts() -> list[list[str]]:
    return [line.split(" | ") for line in _lines("prompts")]


def mistype(text: str, random: Random) -> str:
    """Drop, double, swap or change a letter inside a text of three or more."""
    at = random.randrange(1, len(text) - 1)
    letter, following = text[at], text[at + 1]
    other = random.choice("aeiou" if letter in "aeiou" else "bcdfgklmnprst")
    slip = random.choice([following, letter * 2 + following, following + letter, other + following])
    return text[:at] + slip + text[at + 2 :]


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
