"""Which words are slips for others."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ideastack_models.arrays import Floats, chunks

LETTERS_FOR_SLIPS = (5, 7)  # The shortest words in which one slip, and two, leave little doubt; "cat" is not "car".
# On the Zipf scale, from the labelled rooms' near spellings: "Iceland" is too common to be a slip for "Ireland".
RARE, RARE_IF_LONG, RARE_FOR_TWO_SLIPS = 2.7, 3.2, 2.2
COMMONER = 0.8  # How much more frequent the word that was meant has to be, and twice that if the slip is not RARE.
MOST_MEANT = 4000  # Only a large job's most used words are looked through.


def find_slips(words: Sequence[str], unaccented: Sequence[str], zipf: Floats, uses: Floats) -> dict[str, str]:
    """For each rare word that is nearly a much commoner one, that word."""
    lengths = np.fromiter((len(word) * word.isalpha() for word in words), np.intp, len(words))
    suspects = np.flatnonzero(
        (zipf < np.where(lengths >= LETTERS_FOR_SLIPS[1], RARE_IF_LONG, RARE)) & (lengths >= LETTERS_FOR_SLIPS[0] - 1)
    )
    known = np.flatnonzero((zipf >= RARE) & (lengths >= LETTERS_FOR_SLIPS[0]))
    known = known[np.lexsort((-zipf[known], -uses[known]))][:MOST_MEANT]
    candidates = [unaccented[at] for at in known.tolist()]
    allowed = np.searchsorted(LETTERS_FOR_SLIPS, lengths[known], side="right").astype(np.uint8)
    slips: dict[str, str] = {}
    for part in chunks(len(suspects), 1024):
        rare = [unaccented[at] for at in suspects[part].tolist()]
        edits = cdist(rare, candidates, scorer=OSA.distance, score_cutoff=len(LETTERS_FOR_SLIPS), dtype=np.uint8)
        for row, column in sorted(np.argwhere(edits <= allowed).tolist(), key=lambda pair: edits[*pair]):
            wrong, right = int(suspects[part][row]), int(known[column])
            if _is_slip(rare[row], candidates[column], edits[row, column], zipf[wrong], zipf[right]):
                slips.setdefault(words[wrong], words[right])
    return {wrong: slips.get(right, right) for wrong, right in slips.items()}


def _is_slip(wrong: str, right: str, edits: int, zipf: float, right_zipf: float) -> bool:
    if right_zipf - zipf < COMMONER * (1 + (zipf >= RARE)):
        return False
    if edits == 2 and (zipf >= RARE_FOR_TWO_SLIPS or wrong[0] != right[0]):
        return False
    return not (edits and wrong.endswith(right))  # Letters added at the start make another word, often the opposite.
