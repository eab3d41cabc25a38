"""Budgeted correlation clustering (Silwal et al., ICLR 2023): vectors choose what to ask, and a judge decides."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import connected_components

from ideastack_formats.options import Options
from ideastack_models.agglomeration import condensed_index, cosine_distances, gently_focused
from ideastack_models.arrays import Floats, Ints, chunks, members_of
from ideastack_models.judging.hearing import Hearing, Pair
from ideastack_models.plain.kmeans import centres_of
from ideastack_models.room import Grouping, Room

BUDGET_PER_TEXT = 3
# As published.
VOTING_NEIGHBOURS, NEIGHBOUR_BONUS = 10, 0.1
LINKING_NEIGHBOURS = 20
MAX_VOTES = 20
# The rest were swept on labelled rooms, with a judge that knows the labels and with one that errs once in 20.
SAMPLE_SHARE = 0.2  # From 0.05 to 1 score alike.
MAX_PIVOTS_ASKED = 2  # With 100, as published, a judge that errs scores 0.09 less at a budget of 10n.
PLACING_SHARE = 0.5  # Of the budget that is left for each unplaced text; merging spends it better.
MERGING_LEAD = 2  # One wrong yes would join two whole clusters.
COSINE_PER_LOG_ODDS, LOG_ODDS_PER_VOTE = 0.2, 3  # How the chance of a yes grows; 0.1 to 0.3 and 3 to 10 score alike.
WEAK_YES = 0.18  # The mean cosine at which the threshold method joins clusters.
NOES_PER_YES = 10  # How many noes outweigh a yes in raising that; fewer score less at small budgets.
MIN_BATCH, BATCHES = 8, 24  # Batches grow with the job, so that the work between them stays in proportion.
_ROWS_AT_ONCE = 512


def group(room: Room, options: Options) -> Grouping:
    points = gently_focused(room)
    budget = BUDGET_PER_TEXT * len(points) if options.budget is None else options.budget
    # As they were sent, since a user's judge may look them up.
    hearing = Hearing(options.judge, [min(item.text for item in items) for items in room.items], budget)
    neighbours = _nearest_neighbours(points)
    labels = _place(points, neighbours, hearing)
    labels = _merge(labels, points, neighbours, hearing)
    if not hearing.left:
        labels = _merge_unasked(labels, points, hearing)
    spending = {"budget": budget, "spent": len(hearing.verdicts), "accepted": sum(hearing.verdicts.values())}
    return Grouping(labels, details=lambda groups, rows: spending)


def _nearest_neighbours(points: Floats) -> Ints:
    """Each row's nearest other rows, the nearest first."""
    found = []
    for start in range(0, len(points), _ROWS_AT_ONCE):
        nearness = points[start : start + _ROWS_AT_ONCE] @ points.T
        np.fill_diagonal(nearness[:, start:], -np.inf)
        found.append(_best(nearness, min(LINKING_NEIGHBOURS, len(points) - 1)))
    return np.concatenate(found)


def _best(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, the highest first."""
    columns = np.argpartition(-scores, max(count - 1, 0), axis=1)[:, :count]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable"), 1)


def _place(points: Floats, neighbours: Ints, hearing: Hearing) -> Ints:
    """Choose pivots from a sample, and assign the rest to them. A text that each refuses becomes a pivot itself."""
    count = len(points)
    labels = np.full(count, -1, np.intp)
    members: list[list[int]] = []
    sums = np.zeros_like(points)
    sample = np.random.default_rng(0).permutation(count)[: int(np.ceil(SAMPLE_SHARE * count))]
    nearest_pivot = np.full(count, -np.inf, np.float32)
    while (labels < 0).any() and hearing.left:
        waiting = sample[labels[sample] < 0]
        if not len(waiting):
            waiting = np.flatnonzero(labels < 0)
            waiting = waiting[np.argsort(-nearest_pivot[waiting], kind="stable")]
        # Texts of one batch cannot join each other, so the first batches are small.
        batch = waiting[: min(len(members) + 1, max(MIN_BATCH, count // BATCHES))]
        if members:
            sizes = np.array([len(rows) for rows in members], np.float32)
            scores = points[batch] @ sums[: len(members)].T / sizes
            voters = labels[neighbours[batch, :VOTING_NEIGHBOURS]]
            np.add.at(scores, (np.nonzero(voters >= 0)[0], voters[voters >= 0]), NEIGHBOUR_BONUS)
            affordable = PLACING_SHARE * hearing.left / (labels < 0).sum()
            depth = int(np.clip(affordable, 1, min(MAX_PIVOTS_ASKED, len(members))))
            for choices in _best(scores, depth).T:
                unplaced = labels[batch] < 0
                rows, choices = batch[unplaced], choices[unplaced]
                pairs = [(int(row), _nearest(points, row, members[at])) for row, at in zip(rows, choices, strict=True)]
                labels[rows] = np.where(list(map(bool, hearing.ask(pairs))), choices, -1)
        pivots = batch[labels[batch] < 0]
        labels[pivots] = len(members) + np.arange(len(pivots))
        members += [[] for _ in pivots]
        for row in batch.tolist():
            members[labels[row]].append(row)
            sums[labels[row]] += points[row]
        nearest_pivot = np.maximum(nearest_pivot, (points @ points[pivots].T).max(axis=1, initial=-np.inf))
    labels[labels < 0] = len(members) + np.arange((labels < 0).sum())
    return labels


def _nearest(points: Floats, row: int, members: list[int]) -> int:
    """The member to ask about: the judge is likelier to see a likeness to it than to the pivot."""
    return members[int((points[members] @ points[row]).argmax())]


def _merge(labels: Ints, points: Floats, neighbours: Ints, hearing: Hearing) -> Ints:
    """Vote on linked clusters, the likeliest gain first. A vote stops once one side leads; spare budget reopens it."""
    links = np.column_stack([np.repeat(np.arange(len(points)), neighbours.shape[1]), neighbours.ravel()])
    patience = 1
    while patience <= MAX_VOTES // 2:
        sizes, centres = np.bincount(labels), centres_of(points, labels)
        asked, said_yes = hearing.record()
        first, second = _between(labels, np.concatenate([links, asked[said_yes]])).nonzero()
        if not len(first):
            break
        votes, ayes = (_between(labels, pairs)[first, second] for pairs in (asked, asked[said_yes]))
        lead, possible = 2 * ayes - votes, sizes[first] * sizes[second]
        closed = (votes >= np.minimum(possible, MAX_VOTES)) | (hearing.left == 0)
        carried = (lead >= max(patience, MERGING_LEAD)) | (closed & (ayes > 0) & (lead >= 0))
        if carried.any():
            edges = coo_array((np.ones(carried.sum()), (first[carried], second[carried])), shape=(len(sizes),) * 2)
            labels = connected_components(edges, directed=False)[1].astype(np.intp)[labels]
            continue
        if not hearing.left:
            break
        undecided = np.flatnonzero(~closed & (lead > -patience))
        if not len(undecided):
            patience += 1
            continue
        first, second = first[undecided], second[undecided]
        log_odds = _pair_cosines(centres, first, second) / COSINE_PER_LOG_ODDS + LOG_ODDS_PER_VOTE * lead[undecided]
        gain = np.log(possible[undecided]) + log_odds
        members = members_of(labels)
        batch = np.argsort(-gain, kind="stable")[: max(MIN_BATCH, len(hearing.verdicts) // BATCHES)]
        hearing.ask([_unasked_pair(members[first[at]], members[second[at]], hearing) for at in batch])
    return labels


def _unasked_pair(first: Ints, second: Ints, hearing: Hearing) -> Pair:
    rng = np.random.default_rng(len(hearing.verdicts))
    drawn = rng.choice(len(first) * len(second), min(MAX_VOTES, len(first) * len(second)), replace=False)
    pairs = zip(first[drawn // len(second)].tolist(), second[drawn % len(second)].tolist(), strict=True)
    return next(pair for pair in pairs if not hearing.has_asked(pair))


def _merge_unasked(labels: Ints, points: Floats, hearing: Hearing) -> Ints:
    """The weak signal alone joins the clusters that the judge has not refused."""
    sizes, centres = np.bincount(labels), centres_of(points, labels)
    if len(sizes) < 2:
        return labels
    asked, said_yes = hearing.record()
    first, second = _between(labels, asked[~said_yes]).nonzero()
    distances = cosine_distances(centres)
    # So far that no average over it comes below the cut.
    distances[condensed_index(len(sizes), first, second)] = len(sizes) ** 2
    level = _weak_level(_pair_cosines(points, asked[:, 0], asked[:, 1]), said_yes)
    merged: Ints = fcluster(linkage(distances, "average"), 1 - level, "distance").astype(np.intp) - 1
    return merged[labels]


def _weak_level(cosines: Floats, said_yes: NDArray[np.bool_]) -> float:
    """The cosine that stands in for a yes: higher than usual if this judge has refused nearly all below it."""
    order = np.argsort(cosines, kind="stable")
    balance = np.cumsum(np.where(said_yes[order], NOES_PER_YES, -1))
    if balance.min(initial=0) == 0:
        return WEAK_YES
    return max(WEAK_YES, float(cosines[order[balance.argmin()]]))


def _between(labels: Ints, pairs: Ints) -> csr_array:
    """How many of these pairs of rows lie between each two clusters, above the diagonal."""
    ends = np.sort(labels[pairs], axis=1)
    counted = coo_array((np.ones(len(pairs), np.intp), tuple(ends.T)), shape=(labels.max() + 1,) * 2)
    return triu(counted, 1, format="csr")


def _pair_cosines(vectors: Floats, first: Ints, second: Ints) -> Floats:
    cosines = np.empty(len(first), np.float32)
    for part in chunks(len(first), _ROWS_AT_ONCE):
        cosines[part] = np.einsum("ij,ij->i", vectors[first[part]], vectors[second[part]])
    return cosines
