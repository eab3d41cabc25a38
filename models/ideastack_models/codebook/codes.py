"""A job's seeds, as codes with examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ideastack_formats.options import Seed
from ideastack_models.text.cleaning import clean, fold
from ideastack_models.text.wording import wording


@dataclass(frozen=True)
class Example:
    """A distinct text of the codebook."""

    key: str  # Its fold.
    wording: str
    codes: Counter[int]  # How often each code has it, by position in `distinct_seeds`.

    @property
    def code(self) -> int:
        """The code that has it most often, and the first of those."""
        return max(sorted(self.codes), key=self.codes.__getitem__)


def distinct_seeds(seeds: Sequence[Seed]) -> dict[str, list[str]]:
    """Each name with its examples, as cleaned. Blank ones are dropped, and a repeated name adds to the first."""
    found: dict[str, tuple[str, list[str]]] = {}
    for seed in seeds:
        if seed.name.strip():
            _, examples = found.setdefault(fold(clean(seed.name)) or seed.name, (" ".join(seed.name.split()), []))
            examples.extend(filter(None, map(clean, seed.examples)))
    return dict(found.values())


def examples_of(seeds: Sequence[Seed], prompt: str) -> list[Example]:
    """Sorted, so that their order is forgotten. The name of a code with examples is one more, unless it is taken."""
    distinct = distinct_seeds(seeds)
    codes: dict[str, Counter[int]] = {}
    spellings: dict[str, str] = {}
    for code, texts in enumerate(distinct.values()):
        for text in texts:
            key = fold(text)
            codes.setdefault(key, Counter())[code] += 1
            spellings[key] = min(text, spellings.get(key, text))
    examples = {key: Example(key, wording(text, prompt), codes[key]) for key, text in spellings.items()}
    for code, (name, texts) in enumerate(distinct.items()):
        if texts and (key := fold(clean(name))):
            examples.setdefault(key, Example(key, wording(clean(name)), Counter([code])))
    return [examples[key] for key in sorted(examples)]
