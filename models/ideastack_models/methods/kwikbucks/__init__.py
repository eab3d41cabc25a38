"""Budgeted correlation clustering (Silwal et al., ICLR 2023): vectors choose what to ask, and a judge decides."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import connected_components

from ideastack_formats.options import Options
from ideastack_models.arrays import Floats, Ints, chunks, highest, members_of
from ideastack_models.clustering.centring import centre, gentle_mean
from ideastack_models.clustering.kmeans import centres_of
from ideastack_models.clustering.linkage import Tree, condensed_index, cosine_distances
from ideastack_models.corpus import Corpus, Grouping
from ideastack_models.methods.kwikbucks.oracle import Oracle, Pair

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


def group(corpus: Corpus, options: Options) -> Grouping:
    options.check_judge()
    points = centre(corpus.vectors, corpus.prompt_vector, gentle_mean(corpus.vectors))
    budget = BUDGET_PER_TEXT * len(points) if options.budget is None else options.budget
    # As they were sent, since a user's judge may look them up.
    oracle = Oracle(options.judge, [min(item.text for item in items) for items in corpus.items], budget)
    neighbours = _nearest_neighbours(points)
    labels = _place(points, neighbours, oracle)
    labels = _merge(labels, points, neighbours, oracle)
    if not oracle.left:
        labels = _merge_unasked(labels, points, oracle)
    spending = {"budget": budget, "spent": oracle.spent, "accepted": int(oracle.said_yes.sum())}
    return Grouping(labels, details=lambda groups, rows: spending)


def _nearest_neighbours(points: Floats) -> Ints:
    """Each row's nearest other rows, the nearest first."""
    found = []
    for part in chunks(len(points), _ROWS_AT_ONCE):
        nearness = points[part] @ points.T
        np.fill_diagonal(nearness[:, part], -np.inf)
        found.append(highest(nearness, min(LINKING_NEIGHBOURS, len(points) - 1)))
    return np.concatenate(found)


def _place(points: Floats, neighbours: Ints, oracle: Oracle) -> Ints:
    """Choose pivots from a sample, and assign the rest to them. A text that each refuses becomes a pivot itself."""
    count = len(points)
    labels = np.full(count, -1, np.intp)
    sample = np.random.default_rng(0).permutation(count)[: int(np.ceil(SAMPLE_SHARE * count))]
    nearest_pivot = np.full(count, -np.inf, np.float32)
    while (labels < 0).any() and oracle.left:
        waiting = sample[labels[sample] < 0]
        if not len(waiting):
            waiting = np.flatnonzero(labels < 0)
            waiting = waiting[np.argsort(-nearest_pivot[waiting], kind="stable")]
        clusters = labels.max() + 1
        # Texts of one batch cannot join each other, so the first batches are small.
        size = min(max(clusters + 1, (labels >= 0).sum() // MIN_BATCH), max(MIN_BATCH, count // BATCHES))
        batch = waiting[:size]
        nearness = points[batch] @ points.T
        if clusters:
            labels[batch] = _assign(batch, nearness, labels, neighbours, oracle)
        refused = labels[batch] < 0
        labels[batch[refused]] = clusters + np.arange(refused.sum())
        nearest_pivot = np.maximum(nearest_pivot, nearness[refused].max(axis=0, initial=-np.inf))
    labels[labels < 0] = labels.max() + 1 + np.arange((labels < 0).sum())
    return labels


def _assign(batch: Ints, nearness: Floats, labels: Ints, neighbours: Ints, oracle: Oracle) -> Ints:
    """For each row of the batch, the first of its likeliest clusters that the judge accepts, or -1."""
    placed = labels >= 0
    scores = centres_of(nearness.T[placed], labels[placed]).T
    voters = labels[neighbours[batch, :VOTING_NEIGHBOURS]]
    np.add.at(scores, (np.nonzero(voters >= 0)[0], voters[voters >= 0]), NEIGHBOUR_BONUS)
    affordable = PLACING_SHARE * oracle.left / (~placed).sum()
    depth = int(np.clip(affordable, 1, min(MAX_PIVOTS_ASKED, scores.shape[1])))
    homes = np.full(len(batch), -1, np.intp)
    for choices in highest(scores, depth).T:
        waiting = homes < 0
        # The judge is likelier to see a likeness to the cluster's nearest member than to its pivot.
        members = np.where(labels == choices[waiting, None], nearness[waiting], -np.inf).argmax(axis=1)
        verdicts = oracle.ask(list(zip(batch[waiting].tolist(), members.tolist(), strict=True)))
        homes[waiting] = np.where(verdicts, choices[waiting], -1)
    return homes


def _merge(labels: Ints, points: Floats, neighbours: Ints, oracle: Oracle) -> Ints:
    """Vote on linked clusters, the likeliest gain first. A vote stops once one side leads; spare budget reopens it."""
    links = np.column_stack([np.repeat(np.arange(len(points)), neighbours.shape[1]), neighbours.ravel()])
    patience = 1
    while patience <= MAX_VOTES // 2:
        sizes, centres = np.bincount(labels), centres_of(points, labels)
        asked, said_yes = oracle.pairs, oracle.said_yes
        first, second = _between(labels, np.concatenate([links, asked[said_yes]])).nonzero()
        if not len(first):
            break
        votes, ayes = (_between(labels, pairs)[first, second] for pairs in (asked, asked[said_yes]))
        lead, possible = 2 * ayes - votes, sizes[first] * sizes[second]
        closed = (votes >= np.minimum(possible, MAX_VOTES)) | (oracle.left == 0)
        carried = (lead >= max(patience, MERGING_LEAD)) | (closed & (ayes > 0) & (lead >= 0))
        if carried.any():
            edges = coo_array((np.ones(carried.sum()), (first[carried], second[carried])), shape=(len(sizes),) * 2)
            labels = connected_components(edges, directed=False)[1].astype(np.intp)[labels]
            continue
        if not oracle.left:
            break
        undecided = np.flatnonzero(~closed & (lead > -patience))
        if not len(undecided):
            patience += 1
            continue
        first, second = first[undecided], second[undecided]
        log_odds = _pair_cosines(centres, first, second) / COSINE_PER_LOG_ODDS + LOG_ODDS_PER_VOTE * lead[undecided]
        gain = np.log(possible[undecided]) + log_odds
        members = members_of(labels)
        batch = np.argsort(-gain, kind="stable")[: max(MIN_BATCH, oracle.spent // BATCHES)]
        oracle.ask([_unasked_pair(members[first[at]], members[second[at]], oracle) for at in batch])
    return labels


def _unasked_pair(first: Ints, second: Ints, oracle: Oracle) -> Pair:
    rng = np.random.default_rng(oracle.spent)
    drawn = rng.choice(len(first) * len(second), min(MAX_VOTES, len(first) * len(second)), replace=False)
    pairs = zip(first[drawn // len(second)].tolist(), second[drawn % len(second)].tolist(), strict=True)
    return next(pair for pair in pairs if not oracle.has_asked(pair))


def _merge_unasked(labels: Ints, points: Floats, oracle: Oracle) -> Ints:
    """The weak signal alone joins the clusters that the judge has not refused."""
    sizes, centres = np.bincount(labels), centres_of(points, labels)
    if len(sizes) < 2:
        return labels
    asked, said_yes = oracle.pairs, oracle.said_yes
    first, second = _between(labels, asked[~said_yes]).nonzero()
    distances = cosine_distances(centres)
    # So far that no average over it comes below the cut.
    distances[condensed_index(len(sizes), first, second)] = len(sizes) ** 2
    level = _weak_level(_pair_cosines(points, asked[:, 0], asked[:, 1]), said_yes)
    return Tree(distances).cut(1 - level)[labels]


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
