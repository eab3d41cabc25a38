"""What the pair model is told about two answers, and about their room. Any change here needs new weights."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from ideastack_models.arrays import Floats, Ints, logistic, unit
from ideastack_models.clustering.centring import centre
from ideastack_models.methods.elbow.answers import Answers
from ideastack_models.methods.elbow.opposites import opposition
from ideastack_models.text.overlap import squared_lengths

NEIGHBOURHOODS = (1, 3, 10)  # An answer's density is its mean likeness to so many of its nearest.
LETTERS_IN_LIKENESS = 0.4
UNLIKE_SPELLING = 0.6  # Jaro-Winkler gives about this much by chance.
UNOPPOSED = -3  # In log-odds. How far below this a pair is says nothing more.
_LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Profile:
    """Some answers, in the forms in which they are compared. All but the stems and leanings are of length one."""

    rows: Ints
    vectors: Floats
    meanings: Floats
    centred: Floats  # The centred meanings and the centred topics, side by side.
    leanings: Floats
    stems: csr_array
    letters: csr_array


class Sample:
    """The answers that stand for their room: its mean is theirs, and every answer is compared with them."""

    def __init__(self, answers: Answers, rows: Ints) -> None:
        self.answers, self.rows = answers, rows
        self.mean, unrelated = answers.vectors(rows).mean(axis=0), answers.corpus.encoder.baseline
        # The cosine of two answers that share nothing but what all do.
        self.baseline = min(
            0.95, unrelated + answers.vocabulary.boilerplate * (float(self.mean @ self.mean) - unrelated)
        )
        self.profile = self.profile_of(rows)

    def centre(self, vectors: Floats) -> tuple[Floats, Floats]:
        """For any of the job's vectors, their meanings as they are, and their centred meanings and topics."""
        probes, shared = self.answers.probes, np.array([self.mean, self.answers.corpus.prompt_vector])
        spaces = [(vectors @ projection, shared @ projection) for projection in (probes.meanings, probes.topics)]
        centred = np.hstack([centre(projected, unit(prompt), mean) for projected, (mean, prompt) in spaces])
        centred *= np.float32(0.5**0.5)
        return unit(spaces[0][0]), centred

    def profile_of(self, rows: Ints) -> Profile:
        answers, vectors = self.answers, self.answers.vectors(rows)
        stems, letters = answers.overlap.vectors(answers.text_rows[rows])
        return Profile(rows, vectors, *self.centre(vectors), answers.leanings[rows], stems, letters)


class Comparison:
    """Some answers, a row each, against a sample's, a column each.

    By default they are the sample's own. For other `rows`, that first comparison is passed as `within`.
    """

    def __init__(self, sample: Sample, rows: Ints | None = None, within: Comparison | None = None) -> None:
        self.sample, self.answers, self._first = sample, sample.answers, within
        self.profile, self.is_within = sample.profile if rows is None else sample.profile_of(rows), rows is None
        ours, theirs = self.profile, sample.profile
        self.cosines = ours.vectors @ theirs.vectors.T
        self._meanings = ours.meanings @ theirs.meanings.T
        self.leanings = ours.leanings @ theirs.leanings.T
        self.letters = (ours.letters @ theirs.letters.T).toarray()
        self._stems = (ours.stems @ theirs.stems.T).toarray()
        self.likeness = ours.centred @ theirs.centred.T
        self.likeness += LETTERS_IN_LIKENESS * self.letters
        if self.is_within:
            np.fill_diagonal(self.likeness, 0)
        self._neighbours = unit(np.square(np.maximum(self.likeness, 0)))
        self._company = self._neighbours @ self._within._neighbours.T
        self._stem_lengths = squared_lengths(ours.stems)
        self._spread = np.sqrt(np.einsum("ij,ij->i", self.likeness, self.likeness) / len(theirs.rows))
        self._of_answers = self._measure_answers()
        self._answer_table = np.array(list(self._of_answers.values()), np.float32)

    @property
    def _within(self) -> Comparison:
        return self._first or self  # Not kept, since a cycle would hold the matrices until the next collection.

    def names(self) -> list[str]:
        """Of all features, in the order of `table` and then of the room's."""
        of_answers = (f"{end} {name}" for end in ("lesser", "greater") for name in self._of_answers)
        return [*self._of_pairs(*np.empty((2, 0), np.intp)), *of_answers, *self.of_room()]

    def table(self, left: Ints, right: Ints) -> Floats:
        """A row for each feature but the room's, and a column for each row in `left` with its column in `right`."""
        one, other = self._answer_table.take(left, axis=1), self._within._answer_table.take(right, axis=1)
        return np.vstack([*self._of_pairs(left, right).values(), np.minimum(one, other), np.maximum(one, other)])

    def of_room(self) -> dict[str, float]:
        """More measures of the room fit its kind closer, and carry over to other kinds less."""
        return {"smallness": len(self.sample.rows) ** -0.5, "prompted": float(self.answers.corpus.prompt_vector.any())}

    def _of_pairs(self, left: Ints, right: Ints) -> dict[str, Floats]:
        answers, within, at = self.answers, self._within, left * len(self.sample.rows) + right
        one, other = self.profile.rows[left], self.sample.rows[right]
        cosines, likeness, letters = self.cosines.take(at), self.likeness.take(at), self.letters.take(at)
        stems, leanings, signs = self._stems.take(at), self.leanings.take(at), answers.polarity.signs(one, other)
        shares = stems / self._stem_lengths[left], stems / within._stem_lengths[right]
        standings = likeness / (self._spread[left] + _LEAST_SPREAD), likeness / (within._spread[right] + _LEAST_SPREAD)
        spelling, closeness = self._spelling(one, other, letters), self._above_baseline(cosines)
        # Where the encoder does not know a word, the letters have to say more, and the vectors less.
        unknown = np.maximum(answers.unknown[one], answers.unknown[other])
        opposed = opposition(answers, one, other, cosines, leanings, signs)
        return {
            "cosine": closeness,
            "meaning": self._above_baseline(self._meanings.take(at)),
            "likeness": likeness,
            "shared neighbours": self._company.take(at),
            "letters": letters,
            "spelling": spelling,
            "cosine if unknown": closeness * unknown,
            "letters if unknown": letters * unknown,
            "spelling if unknown": spelling * unknown,
            "opposition": np.maximum(opposed, UNOPPOSED),
            "opposition in like words": logistic(opposed) * letters,
            "same leaning": np.maximum(signs, 0),
            "shared leaning": leanings,
            "lesser shared stems": np.minimum(*shares),
            "greater shared stems": np.maximum(*shares),
            "lesser standing": np.minimum(*standings),
            "greater standing": np.maximum(*standings),
        }

    def _measure_answers(self) -> dict[str, Floats]:
        answers, vectors, rows = self.answers, self.profile.vectors, self.profile.rows
        others = self.likeness.copy()
        if self.is_within and len(others) > 1:
            np.fill_diagonal(others, -np.inf)
        most = min(max(NEIGHBOURHOODS), max(1, others.shape[1] - 1))
        others.partition(-most, axis=1)
        nearest = np.sort(others[:, -most:], axis=1)[:, ::-1]
        return {
            **{f"density {count}": nearest[:, :count].mean(axis=1) for count in NEIGHBOURHOODS},
            "spread": self._spread,
            "centrality": self._above_baseline(vectors @ self.sample.mean),
            "echo": self._above_baseline(vectors @ answers.corpus.prompt_vector) * self.of_room()["prompted"],
            "words": np.log1p(answers.lengths[rows]),
            "rarest word": answers.vocabulary.rarest[answers.text_rows[rows]],
            "unknown": answers.unknown[rows],
            "non-answer": answers.non_answer[rows],
        }

    def _spelling(self, left: Ints, right: Ints, letters: Floats) -> Floats:
        """How alike two short answers are spelt, their beginnings above all, if they share any letters."""
        spellings, found = self.answers.spellings, np.zeros(len(left), np.float32)
        pairs = np.flatnonzero((letters > 0) & self.answers.is_short[left] & self.answers.is_short[right])
        found[pairs] = cpdist(spellings[left[pairs]], spellings[right[pairs]], scorer=JaroWinkler.similarity)
        return (found - np.float32(UNLIKE_SPELLING)).clip(0)

    def _above_baseline(self, cosines: Floats) -> Floats:
        baseline = self.sample.baseline
        above: Floats = (cosines - np.float32(baseline)) / np.float32(1 - baseline)
        return above
