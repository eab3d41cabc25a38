"""python -m ideastack_formats.moderation.derive: writes frequencies.json, since wordfreq takes seconds to load.

Frequencies are on the Zipf scale: 3 is once in a million words, and 6 once in a thousand.
"""

import json
from collections.abc import Iterable

import wordfreq

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_formats.moderation.letters import bare, words_of
from ideastack_formats.moderation.lexicon import guesses
from ideastack_formats.moderation.lists import broad_list, own_list
from ideastack_formats.moderation.rudeness import FREQUENCIES, Frequencies, Rudeness

# Chosen by reading the lists' entries with their frequencies, and not tuned on any answers.
KNOWN = 1.8  # Below this, wordfreq has mostly typing errors and spam.
COMMON = 2.5  # From here up, the broad list has many everyday words.
EVERYDAY = 3.3
FREQUENT = 4.7
BORROWED = 0.5  # A swear word that a language has borrowed is at least this much rarer there than at home.
FOREIGN = 0.8  # The same, for a frequent word.
SOURCE = "Derived from wordfreq's data, by Robyn Speer and others: CC BY-SA 4.0. Written by derive.py."


def _zipf(language: str) -> dict[str, float]:
    bands = wordfreq.get_frequency_list("nb" if language == "no" else language)
    return {word: 9 - at / 100 for at, band in enumerate(bands) if 9 - at / 100 >= KNOWN for word in band}


class _Counts:
    def __init__(self) -> None:
        self.by_language = {language: _zipf(language) for language in CORE_LANGUAGES}

    def most(self, word: str, languages: Iterable[str] = CORE_LANGUAGES) -> float:
        return max((self.by_language[language].get(word, 0) for language in languages), default=0)

    def at_home_and_abroad(self, word: str, home: set[str]) -> tuple[float, float]:
        return self.most(word, home), self.most(word, set(CORE_LANGUAGES) - home)


def derive() -> Frequencies:
    counts = _Counts()
    table = Frequencies(source=SOURCE, common={}, ordinary=[], ambiguous={}, frequent={})
    for language, words in counts.by_language.items():
        entries = set(broad_list(language))
        common = (entry for entry in entries if all(counts.most(word) >= COMMON for word in words_of(entry)))
        table["common"][language] = sorted(common)
        frequent = (word for word, zipf in words.items() if zipf >= FREQUENT and zipf > counts.most(word) - FOREIGN)
        parts = {bare(part) for word in frequent for part in words_of(word) if part.isalpha()}
        table["frequent"][language] = " ".join(sorted(parts))

    rudeness = Rudeness(table, own_list())
    for word in sorted({word for words in counts.by_language.values() for word in words if word.isalpha()}):
        if rude_in := rudeness.as_form(bare(word)):
            if word not in rudeness.entries and _is_another_word(word, rude_in, rudeness, counts):
                table["ordinary"].append(word)
            elif others := _ordinary_in(word, rude_in, counts):
                table["ambiguous"][word] = " ".join(others)
        elif rudeness.as_compound(bare(word)) and not rudeness.is_two_entries(bare(word)):
            table["ordinary"].append(word)
    return table


def _is_another_word(word: str, rude_in: set[str], rudeness: Rudeness, counts: _Counts) -> bool:
    """Whether a word that is no entry only looks like a form of one."""
    spelling = bare(word)
    at_home, abroad = counts.at_home_and_abroad(word, rude_in)
    if root := rudeness.root_of(spelling):
        return root.startswith("^") and abroad > at_home + BORROWED
    stem = spelling if spelling in rudeness.languages else rudeness.stem_of(spelling)
    if not stem:
        return not guesses(spelling)  # It has a root only once its double letters are single: "Shiite".
    # A form is seldom much commoner than its entry: "spices" is not a slur's plural.
    entry = max((counts.most(entry, rude_in) for entry in rudeness.entries if bare(entry) == stem), default=0)
    return abroad > at_home + BORROWED or at_home > max(entry + BORROWED, EVERYDAY)


def _ordinary_in(word: str, rude_in: set[str], counts: _Counts) -> list[str]:
    # English swear words are common everywhere. Any other that is common abroad means something else there.
    at_home = counts.most(word, rude_in)
    least = max(EVERYDAY, at_home - BORROWED) if "en" in rude_in else min(EVERYDAY, max(COMMON, at_home))
    return [other for other in CORE_LANGUAGES if other not in rude_in and counts.most(word, [other]) >= least]


if __name__ == "__main__":
    FREQUENCIES.write_text(json.dumps(derive(), ensure_ascii=False, indent=0) + "\n", "utf-8")
