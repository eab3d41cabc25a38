"""The pairs that are never stacked at the usual level of detail, however alike the pair model finds them."""

import numpy as np
from numpy.typing import NDArray

from ideastack_models.arrays import Floats, Ints
from ideastack_models.methods.elbow.answers import NO_AMOUNT, NO_UNIT, Answers
from ideastack_models.methods.elbow.opposites import opposition

SYNONYMS = 0.89  # The cosine from which two repeated answers are one option: "yes" and "yeah".
SAME_SUBJECT = 0.4  # The cosine below which a pair is not checked for opposites.
SURELY_OPPOSED = 2.5  # In log-odds.
SURELY_BLANK, SURELY_REAL = 0.8, 0.02  # The chance that an answer is "no idea" or "n/a".


def vetoes(answers: Answers, left: Ints, right: Ints, cosines: Floats, products: Floats) -> NDArray[np.bool_]:
    """For each answer in `left` and each in `right`, given their cosines and their leanings' products."""
    vetoed = np.zeros(cosines.shape, bool)
    vetoed[_opposites(answers, left, right, cosines, products)] = True
    choices = np.ix_(answers.is_choice[left], answers.is_choice[right])
    vetoed[choices] |= _other_options(answers, left[choices[0].ravel()], right[choices[1].ravel()], cosines[choices])
    amounts = np.ix_(answers.amounts[left] != NO_AMOUNT, answers.amounts[right] != NO_AMOUNT)
    vetoed[amounts] |= _other_amounts(answers, left[amounts[0]], right[amounts[1]], cosines[amounts])
    blank, real = answers.non_answer > SURELY_BLANK, answers.non_answer < SURELY_REAL
    vetoed[np.ix_(blank[left], real[right])] = vetoed[np.ix_(real[left], blank[right])] = True
    return vetoed


def _opposites(answers: Answers, left: Ints, right: Ints, cosines: Floats, products: Floats) -> tuple[Ints, Ints]:
    subjects = answers.polarity.subjects
    checked, listed = cosines > SAME_SUBJECT, np.flatnonzero(subjects[left] >= 0)
    checked[listed] |= subjects[left[listed], None] == subjects[right]
    rows, columns = np.divmod(np.flatnonzero(checked), len(right))
    one, other, near = left[rows], right[columns], cosines[rows, columns]
    signs = answers.polarity.signs(one, other)
    sure = opposition(answers, one, other, near, products[rows, columns], signs) > SURELY_OPPOSED
    known = answers.is_known[one] & answers.is_known[other]
    opposed = (signs < 0) | (sure & known)
    return rows[opposed], columns[opposed]


def _other_options(answers: Answers, left: Ints, right: Ints, cosines: Floats) -> NDArray[np.bool_]:
    """Short answers that many repeat are a choice among options, unless they are inflections or synonyms."""
    grades, known = answers.grades, answers.is_known
    synonyms = (cosines > SYNONYMS) & (grades[left][:, None] == grades[right]) & known[left][:, None] & known[right]
    different: NDArray[np.bool_] = (answers.options[left][:, None] != answers.options[right]) & ~synonyms
    return different


def _other_amounts(answers: Answers, left: Ints, right: Ints, cosines: Floats) -> NDArray[np.bool_]:
    """Where most answers are amounts, those in different units differ too, unless they read as synonyms."""
    one, other = answers.units[left], answers.units[right]
    comparable = (one == other) | (one == NO_UNIT) | (other == NO_UNIT) | (answers.are_amounts & (cosines < SYNONYMS))
    different: NDArray[np.bool_] = comparable & (answers.amounts[left] != answers.amounts[right])
    return different
