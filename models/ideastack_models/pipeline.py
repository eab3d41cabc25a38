"""From texts to a result, by any method."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import cast

import numpy as np

from ideastack_formats.items import Item, id_order
from ideastack_formats.models import ENDPOINT_JUDGE
from ideastack_formats.moderation import moderator
from ideastack_formats.options import Options
from ideastack_formats.results import Group, Result
from ideastack_models.arrays import Floats, Ints, members_of
from ideastack_models.corpus import Corpus, Grouping, gather
from ideastack_models.encoders import Encoder
from ideastack_models.encoders.threads import one_blas_thread
from ideastack_models.naming.names import name_groups


def group_texts(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    """Group texts, given by id."""
    group = _group_with_chat if options.asks_chat or options.judge == ENDPOINT_JUDGE else _group_shown
    if not (hides := moderator(options)):
        return group(texts, prompt, options, encoder)
    hidden = {id: Item(id=id, text=texts[id]) for id in sorted(texts, key=id_order) if hides(texts[id])}
    result = group({id: text for id, text in texts.items() if id not in hidden}, prompt, options, encoder)
    result.hidden = list(hidden.values())
    return result


def load_method(options: Options) -> ModuleType:
    """The module of its name in `methods`. Some take half a second to import, so none is before it is wanted."""
    return import_module(f"ideastack_models.methods.{options.method}")


def _group_with_chat(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    from ideastack_models.chat.client import one_chat
    from ideastack_models.naming.chat import retitle

    with one_chat() as chat:
        chat.settings.check_chat(options)
        result = _group_shown(texts, prompt, options, encoder)
        if options.asks_chat:
            retitle(result, prompt, options, chat)
    result.details = result.details | chat.details
    return result


def _group_shown(texts: Mapping[str, str], prompt: str | None, options: Options, encoder: Encoder) -> Result:
    method = load_method(options)
    if not options.traits.groups_items:
        return cast(Result, method.group_words(texts, prompt, options, encoder))
    corpus = gather(texts, prompt, options, encoder)
    with one_blas_thread():
        grouping = method.group(corpus, options) if corpus.texts else Grouping(np.empty(0, np.intp))
        return assemble(corpus, grouping, options)


def assemble(corpus: Corpus, grouping: Grouping, options: Options) -> Result:
    """Order, measure and name a method's groups."""
    clusters = _largest_first(corpus, grouping, options.only_seeds)
    groups = []
    if clusters:
        typicality = corpus.typicality(clusters)
        clusters = [rows[np.argsort(-typicality[rows], kind="stable")] for rows in clusters]
        given = [grouping.names.get(grouping.labels[rows[0]]) for rows in clusters]
        names = name_groups(corpus, clusters, typicality, given, options)
        for number, (rows, name, total) in enumerate(zip(clusters, names, corpus.totals(clusters), strict=True), 1):
            items = [item for row in rows.tolist() for item in corpus.items[row]]
            groups.append(Group(id=f"g{number}", name=name, cohesion=_mean_cosine(total, len(items)), items=items))
    grouped = {row for rows in clusters for row in rows.tolist()}
    ungrouped = corpus.left_out + [
        item for row, items in enumerate(corpus.items) if row not in grouped for item in items
    ]
    ungrouped.sort(key=lambda item: id_order(item.id))
    result = Result(groups=groups, ungrouped=ungrouped, details=grouping.details(groups, clusters))
    if options.mentions:
        from ideastack_models.codebook.mentions import further_groups

        for item in corpus.left_out:
            item.also = []
        for items, further in zip(corpus.items, further_groups(corpus, groups, clusters, options), strict=True):
            for item in items:
                item.also = [groups[at].id for at in further]
    if options.themes:
        from ideastack_models.themes import find_themes

        result.themes = find_themes(corpus, groups, clusters, options)
    return result


def cohesion(vectors: Floats, counts: Ints) -> float | None:
    """The mean cosine over all pairs of items."""
    return _mean_cosine(counts.astype(np.float32) @ vectors, int(counts.sum()))


def _mean_cosine(total: Floats, size: int) -> float | None:
    return round(min(1.0, (float(total @ total) - size) / (size * (size - 1))), 2) if size > 1 else None


def _largest_first(corpus: Corpus, grouping: Grouping, only_named: bool) -> list[Ints]:
    """The clusters of two items or more, and those that the host named."""
    labels = grouping.labels
    shown = np.isin(labels, list(grouping.names))
    labels = np.where(labels < 0, labels.max(initial=0) + 1 + np.arange(len(labels)), labels)
    sizes = np.bincount(labels, corpus.counts).tolist()
    if not only_named:
        shown |= np.take(sizes, labels) > 1
    clusters = members_of(np.where(shown, labels, -1))
    return sorted(clusters, key=lambda rows: (-sizes[labels[rows[0]]], rows[0]))
