"""A result as rows: beside the input's, or on its own."""

import re
import unicodedata
from collections import defaultdict, deque
from dataclasses import dataclass, replace

from ideastack_formats.items import Item, id_order, texts_by_id
from ideastack_formats.markup import without_markup
from ideastack_formats.results import Group, Result
from ideastack_formats.tables.cells import Cell, Row, folded, refusal
from ideastack_formats.tables.table import Table

ADDED = ("group", "group_name", "group_size", "selected")
LIST_SEPARATOR = "; "
_RESPELT = ("So", "Me", "Cn", "Cc", "Cf")  # The Unicode categories of emoji, and of what cannot be seen.
_REACCENTED = re.compile("[İ\u0300-\u036f]")  # Lower case and NFKC change these differently in a different order.


@dataclass(frozen=True)
class Sheet:
    """Rows to write."""

    name: str
    rows: list[Row]
    header: list[int]
    text_column: int
    untyped: range = range(0)  # The columns that came as text, and may hold numbers or dates.
    decimal_comma: bool = False
    bold: frozenset[int] = frozenset()  # Rows, besides the header.


def sheets_of(result: Result, table: Table | None) -> list[Sheet]:
    """The main sheet comes first; a format with room for one only writes that."""
    if result.is_of_words:
        return [*([_reviews(result, table)] if table else []), _words(result)]
    return [_answers(result, table) if table else _items(result)]


def with_jobs_column(result: Result, table: Table) -> Table:
    """The table with its answers' column, if none was given and none was obvious."""
    return replace(table, column=_jobs_column(result, table)) if table.column is None else table


def ids_by_row(result: Result, table: Table) -> dict[int, str]:
    """A row finds its item by id, or else by text."""
    left = {item.id: item.text.strip() for item, _ in _placed(result)}
    ids: dict[int, str] = {}
    for row, (id, text) in zip(table.item_rows, texts_by_id(table.items).items(), strict=True):
        if left.get(id) == text:
            ids[row] = id
            del left[id]
    by_text = defaultdict[str, deque[str]](deque)
    for id in sorted(left, key=id_order):
        by_text[left[id]].append(id)
    for row, text in zip(table.item_rows, table.texts, strict=True):
        if row not in ids and by_text.get(text):
            ids[row] = by_text[text].popleft()
            del left[ids[row]]
    found = sum(bool(table.text(row, table.chosen)) for row in ids)
    if 2 * found < min(sum(map(bool, table.texts)), found + sum(map(bool, left.values()))):
        raise refusal(
            f"Most texts in column {table.chosen + 1} are not this job's. Send the file that it was made from"
        )
    return ids


def _jobs_column(result: Result, table: Table) -> int | None:
    """The column that holds the most of the job's texts, or for topics of its words."""
    texts = {folded(item.text) for item, _ in _placed(result)} - {""}
    columns = [folded("\0".join(table.samples(at))) for at in range(table.width)]
    counts = [len(texts.intersection(re.split(r"\W+" if result.is_of_words else "\0", each))) for each in columns]
    return counts.index(max(counts)) if counts.count(max(counts)) == 1 else None


def _placed(result: Result) -> list[tuple[Item, Group | None]]:
    grouped = [(item, group) for group in result.groups for item in group.items]
    return [*grouped, *((item, None) for item in [*result.ungrouped, *(result.hidden or ())])]


def _group_cells(group: Group | None) -> Row:
    return [group.id, group.name, len(group.items), group.selected] if group else ["", "", "", False]


def _themes(result: Result) -> dict[str, str]:
    """By id, the theme of each item that has one."""
    by_group = {id: theme.name for theme in result.themes or () for id in theme.groups}
    grouped = {item.id: by_group[group.id] for group in result.groups if group.id in by_group for item in group.items}
    return grouped | {id: theme.name for theme in result.themes or () for id in theme.items}


def _described(result: Result) -> tuple[tuple[str, ...], dict[str, tuple[Item, Row]]]:
    """The added columns, and by id each item with its cells. A column that no item has a use for is left out."""
    placed, hidden = _placed(result), {item.id for item in result.hidden or ()}
    themes, names = _themes(result), {group.id: group.name for group in result.groups}
    further: dict[str, list[Cell | None]] = {
        "theme": [themes.get(item.id) for item, _ in placed],
        "also": [
            None if item.also is None else LIST_SEPARATOR.join(names[id] for id in item.also if id in names)
            for item, _ in placed
        ],
        "votes": [(group or item).votes for item, group in placed],
        "author": [item.author for item, _ in placed],
        "hidden": [item.id in hidden for item, _ in placed] if hidden else [],
    }
    used = {name: cells for name, cells in further.items() if cells.count(None) < len(cells)}
    return (*ADDED, *used), {
        item.id: (item, _group_cells(group) + ["" if cell is None else cell for cell in cells])
        for (item, group), *cells in zip(placed, *used.values(), strict=True)
    }


def _items(result: Result) -> Sheet:
    names, items = _described(result)
    rows: list[Row] = [[id, items[id][0].text, *items[id][1]] for id in sorted(items, key=id_order)]
    return Sheet("Answers", [["id", "text", *names], *rows], [0], 1, untyped=range(1))


def _answers(result: Result, table: Table) -> Sheet:
    """A withdrawn answer's row is marked; a late answer gets a row."""
    names, left = _described(result)
    added = {row: left.pop(id)[1] for row, id in ids_by_row(result, table).items()}
    withdrawn = [row for row, text in zip(table.item_rows, table.texts, strict=True) if text and row not in added]
    mark: Row = [False] if withdrawn else []
    added = {row: cells + mark for row, cells in added.items()} | {
        row: [*_group_cells(None), *[""] * (len(names) - len(ADDED)), True] for row in withdrawn
    }
    sheet = _widened(table, (*names, "withdrawn") if withdrawn else names, added)
    before, after = [""] * table.chosen, [""] * (table.width - table.chosen - 1)
    for id in sorted(left, key=id_order):
        sheet.rows.append([*before, left[id][0].text, *after, *left[id][1], *mark])
    return sheet


def _words(result: Result) -> Sheet:
    """A row for each word, the most mentioned topic first."""
    counts = {entry["word"]: entry["count"] for entry in result.details["before"]}
    groups, themes = {group.id: group for group in result.groups}, _themes(result)
    rows: list[Row] = [
        [
            *(word, counts[word], topic["topic"], topic["count"], len(topic["mentions"])),
            *_group_cells(groups.get(topic["group"])),
            *([themes.get(word, "")] if themes else []),
        ]
        for topic in result.details["after"]
        for word in topic["words"]
    ]
    header: Row = ["word", "count", "topic", "topic_count", "topic_mentions", *ADDED, *(["theme"] if themes else [])]
    return Sheet("Topics", [header, *rows], [0], 0)


def _reviews(result: Result, table: Table) -> Sheet:
    """A review may mention many topics, so each added cell is a list."""
    groups, texts = {group.id: group for group in result.groups}, texts_by_id(table.items)
    readable = {id: folded(without_markup(text)) for id, text in texts.items()}
    topics: dict[str, list[tuple[str, Group | None]]] = {id: [] for id in texts}
    for topic in result.details["after"]:
        words = [folded(word) for word in topic["words"]]
        for id in topic["mentions"]:
            # The result has no review's text, so its words are all that shows a file to be another, or sorted anew.
            if id not in topics or not (any(word in readable[id] for word in words) or _is_respelt(texts[id])):
                raise refusal("Its rows are not this job's. Send the file that the job was made from, in that order")
            topics[id].append((topic["topic"], groups.get(topic["group"])))
    hidden = {item.id for item in result.hidden or ()}
    added: dict[int, Row] = {}
    for row, (id, mentioned) in zip(table.item_rows, topics.items(), strict=True):
        cells = [_group_cells(group) for _, group in mentioned if group]
        lists = [LIST_SEPARATOR.join(str(each[at]) for each in cells) for at in range(3)]
        added[row] = [*lists, any(each[3] for each in cells), LIST_SEPARATOR.join(name for name, _ in mentioned)]
        if hidden:
            added[row].append(id in hidden)
    return _widened(table, (*ADDED, "topics", *(["hidden"] if hidden else [])), added)


def _is_respelt(text: str) -> bool:
    """Whether its words may have been counted in another spelling: an emoji's name, or without unseen characters."""
    text = "".join(without_markup(text).split())
    return bool(_REACCENTED.search(text)) or any(unicodedata.category(each) in _RESPELT for each in text)


def _widened(table: Table, names: tuple[str, ...], added: dict[int, Row]) -> Sheet:
    """The table with more columns, named so that they hide none of its own."""
    taken = {folded(label) for labels in table.labels for label in labels}
    suffixes = ("", *(f"_{number}" for number in range(2, len(taken) + 3)))
    suffix = next(suffix for suffix in suffixes if taken.isdisjoint(folded(name + suffix) for name in names))
    heading: Row = [name + suffix for name in names]
    added = {**added, **dict.fromkeys(table.header[:1], heading)}
    empty: Row = [""] * len(names)
    rows: list[Row] = [
        [*row, *[""] * (table.width - len(row)), *added.get(at, empty)] for at, row in enumerate(table.rows)
    ]
    if not table.header:
        own: Row = ["text" if at == table.chosen else f"column_{at + 1}" for at in range(table.width)]
        rows.insert(0, own + heading)
    untyped = range(0 if table.sheets else table.width)
    return Sheet("Answers", rows, table.header or [0], table.chosen, untyped, decimal_comma=table.separator == ";")
