"""From groups to the `seed_groups` of a later job."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from ideastack_formats.items import duplicate_key
from ideastack_formats.markup import without_markup
from ideastack_formats.options import MAX_EXAMPLES, MAX_SEEDS

MAX_NAME = 200  # Characters, as `Phrase` has it.


def as_seeds(groups: Iterable[tuple[str, Sequence[str]]]) -> list[dict[str, Any]]:
    """Each name and its texts, the most typical first, as a seed. Past the limits, the largest groups are kept."""
    given = list(groups)
    largest = sorted(range(len(given)), key=lambda at: -len(given[at][1]))[:MAX_SEEDS]
    kept = [given[at] for at in sorted(largest)]
    names = _unique([name for name, _ in kept])
    examples = _shared_out([_distinct(texts) for _, texts in kept])
    return [{"name": name, "examples": texts} for name, texts in zip(names, examples, strict=True)]


def _unique(names: Sequence[str]) -> list[str]:
    """Seeds of one name would be one group, so a repeated name gets a number."""
    tidy = [" ".join(name.split())[:MAX_NAME].rstrip() or "Unnamed" for name in names]
    reserved, used, unique = {_key(name) for name in tidy}, set(), []
    for name in tidy:
        if _key(name) in used:
            numbered = (f"{name[: MAX_NAME - len(f' ({number})')]} ({number})" for number in count(2))
            name = next(each for each in numbered if _key(each) not in reserved)
            reserved.add(_key(name))
        used.add(_key(name))
        unique.append(name)
    return unique


def _key(name: str) -> str:
    return duplicate_key(without_markup(name))


def _distinct(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(duplicate_key(text), text)
    return [text for key, text in first.items() if key]


def _shared_out(examples: Sequence[list[str]]) -> list[list[str]]:
    """Within MAX_EXAMPLES. Small groups keep all of theirs, and the large ones share the rest equally."""
    left, shares = MAX_EXAMPLES, {}
    for done, at in enumerate(sorted(range(len(examples)), key=lambda at: len(examples[at]))):
        shares[at] = min(len(examples[at]), left // (len(examples) - done))
        left -= shares[at]
    return [texts[: shares[at]] for at, texts in enumerate(examples)]
