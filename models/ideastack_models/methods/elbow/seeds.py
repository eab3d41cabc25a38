"""Which answers belong in the groups that the host has named."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from ideastack_models.arrays import Floats, Ints, chunks, renumbered, unit
from ideastack_models.clustering.kmeans import centres_of
from ideastack_models.codebook.classifier import IDENTICAL
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.text.cleaning import clean
from ideastack_models.text.lexicon import COLUMNS
from ideastack_models.text.tokens import split_words, without_accents
from ideastack_models.text.vocabulary import Vocabulary
from ideastack_models.text.wording import wording

# Measured on labelled rooms, with some of each room's labels for seeds.
NEAR_ENOUGH = 0.3
COMPANY = 0.6  # How far an answer goes with the others of its cluster.
ROOM_SHARE = 0.7  # How much of the room's mean to take out. All of it would push away the seed that all answers fit.
EVERYDAY = 5.3  # On the Zipf scale: "things" and "doing" are more frequent, "bus" and "dates" less.
OPENING_VERB = 2.5  # In log-odds.
CLEAR_STANCE = 0.5  # The chance from which a card is put under a retrospective's column.
# The fit from which an answer gets a code. On halves of labelled rooms, and by cross-validation on coded comments.
FIT = 0.6  # In rooms, keeps 68% of known concerns in their codes and 69% of new ones out. 0.4 gives 78% and 31%.
FIT_IN_A_CLOSED_LIST = 0.4  # Less, since the host has said that the codes cover the answers.
FIT_AGAINST_A_NAME = 1.0  # Where a seed without examples claims the answer too. 0.6 is 0.07 less accurate.
_STANCE_OF = {word: stance for stance, words in enumerate(COLUMNS) for word in words}


def claim_by_examples(answers: Answers, by_name: Ints, codes: Ints, fits: Floats, only_seeds: bool) -> Ints:
    """For each answer its seed, or -1, given each text's code and fit, and what the seeds without examples claim."""
    rows = answers.text_rows.copy()
    examples = np.flatnonzero(fits == IDENTICAL)  # One speaks for the other ways in which it is typed.
    typed, first = np.unique(answers.of_text[examples], return_index=True)
    rows[typed] = examples[first]
    needed = np.where(by_name >= 0, FIT_AGAINST_A_NAME, FIT_IN_A_CLOSED_LIST if only_seeds else FIT)
    return np.where(fits[rows] > needed, codes[rows], by_name)


def claim_by_names(answers: Answers, labels: Ints, seeds: Mapping[str, Sequence[str]]) -> Ints:
    """Likewise, for the seeds without examples. The others' names still compete, and count as columns."""
    if all(seeds.values()):
        return np.full(len(labels), -1, np.intp)
    claims = _claim(answers, labels, list(seeds))
    return np.where(np.array([bool(examples) for examples in seeds.values()])[claims], -1, claims)


def _claim(answers: Answers, labels: Ints, seeds: Sequence[str]) -> Ints:
    """For each answer its seed, or -1: by a seed that it names, else by the stance that it takes, else by meaning."""
    claims = np.full(len(labels), -1, np.intp)
    names = [wording(clean(seed)) for seed in seeds]
    words = Vocabulary(names)
    columns = {stance: seed for seed, name in enumerate(words.words_of) if (stance := _column(name, words)) is not None}
    if len(columns) < 2:  # Alone, "Start" may as well be a topic.
        columns = {}
    topics = [seed for seed in range(len(seeds)) if seed not in columns.values()]
    if topics:
        nearness = _nearness(answers, renumbered(labels), answers.corpus.encoder.encode([names[at] for at in topics]))
        claims = np.where(nearness.max(axis=1) > NEAR_ENOUGH, np.array(topics)[nearness.argmax(axis=1)], -1)
    if columns:
        by_stance = np.array([columns.get(stance, -1) for stance in range(len(COLUMNS) + 1)])[_stances(answers)]
        claims = np.where(by_stance < 0, claims, by_stance)
    vocabulary = answers.vocabulary
    subjects = {seed: set(vocabulary.stem(words.without_grammar(words.words_of[seed]))) for seed in topics}
    for row, text_row in enumerate(answers.text_rows.tolist() if topics else ()):
        said = {vocabulary.stems[vocabulary.number[word]] for word in vocabulary.words_of[text_row]}
        named = [seed for seed, stems in subjects.items() if stems and stems <= said]
        if named and claims[row] not in named:
            claims[row] = max(named, key=lambda seed: len(subjects[seed]))
    return claims


def _column(name: Sequence[str], words: Vocabulary) -> int | None:
    """The column that "Stop" or "Things to stop doing" names. In "Bus stop", another word is the subject."""
    stances = {_STANCE_OF.get(without_accents(word)) for word in name} - {None}
    rest = [words.zipf[words.number[word]] for word in name if without_accents(word) not in _STANCE_OF]
    return stances.pop() if len(stances) == 1 and min(rest, default=np.inf) > EVERYDAY else None


def _stances(answers: Answers) -> Ints:
    """Keep, stop or start, or 3 for none. The probe reads each card; an opening verb is only a hint."""
    log_odds = answers.probes.stance.log_odds(answers.corpus.vectors)
    for row, text in enumerate(answers.corpus.texts):
        opening = "".join(split_words(text.partition(" ")[0])[:1])
        if (stance := _STANCE_OF.get(without_accents(opening))) is not None:
            log_odds[row, stance] += OPENING_VERB
    chances = softmax(log_odds[answers.text_rows], axis=1)
    stances: Ints = np.where(chances.max(axis=1) > CLEAR_STANCE, chances.argmax(axis=1), len(COLUMNS))
    return stances


def _nearness(answers: Answers, labels: Ints, seeds: Floats) -> Floats:
    shared = ROOM_SHARE * answers.corpus.vectors.mean(axis=0) * (1 - 1 / len(labels))
    meanings = answers.probes.meanings
    targets = unit((seeds - shared) @ meanings) * seeds.any(axis=1, keepdims=True)
    parts = chunks(len(labels))
    own = np.concatenate([unit((answers.vectors(part) - shared) @ meanings) @ targets.T for part in parts])
    nearness: Floats = (1 - COMPANY) * own + COMPANY * centres_of(own, labels)[labels]
    return nearness
