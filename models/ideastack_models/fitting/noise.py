"""Made-up texts that no encoder knows."""

from random import Random
from string import ascii_lowercase

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOWELS, _CONSONANTS = "aeiou", "bcdfgklmnprstvz"


def mistype(text: str, random: Random) -> str:
    """Drop, double, swap or change a letter inside a text of three or more."""
    at = random.randrange(1, len(text) - 1)
    letter, following = text[at], text[at + 1]
    other = random.choice(_VOWELS if letter in _VOWELS else _CONSONANTS)
    slip = random.choice([following, letter * 2 + following, following + letter, other + following])
    return text[:at] + slip + text[at + 2 :]


def nonsense(random: Random) -> str:
    """Keyboard mashing, an abbreviation or a brand."""
    row, length = random.choice(_KEY_ROWS), random.randint(4, 10)
    start = random.randrange(len(row) - 3)
    letters = "".join(random.choices(ascii_lowercase, k=random.randint(1, 4)))
    brand = "".join(random.choice(_CONSONANTS) + random.choice(_VOWELS) for _ in range(3))[: random.randint(4, 6)]
    mashing = [
        "".join(random.choices(row, k=length)),
        row[start : start + length],
        (row[start : start + random.randint(1, 4)] * length)[:length],
    ]
    return random.choice([*mashing, letters, letters, random.choice([brand, brand.title()])])
