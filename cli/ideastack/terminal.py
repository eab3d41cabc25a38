"""A result as a table for a terminal. Plain lines, because rich's own tables are slow over thousands of rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from ideastack_formats.items import Item
from ideastack_formats.results import Group, Result
from ideastack_formats.summary import UNGROUPED

NAME_WIDTH = 32
NARROWEST_TEXT = 20
SHOWN_TOPICS = 50

# Whatever a terminal would obey: control characters, and the marks that reverse the text after them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Block = tuple[str, int, list[str]]  # A name, a figure and the lines beside them. A theme's heading has no lines.


def without_controls(text: str) -> str:
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def draw_table(result: Result, width: int | None = None) -> str:
    """A block for each group. Texts are wrapped if there is a `width`, and never cut."""
    if result.is_of_words:
        topics = result.details["after"]
        heading = ("Topic", "Count", "Words")
        blocks = [(each["topic"], each["count"], [", ".join(each["words"])]) for each in topics[:SHOWN_TOPICS]]
        total = f"{len(blocks)} of {_counted(len(topics), 'topic')}; json and xlsx have them all"
    else:
        heading = ("Group", "Size", "Answers")
        blocks = _themed(result) if result.themes else _blocks(result.groups, result.ungrouped)
        answers = sum(len(group.items) for group in result.groups) + len(result.ungrouped)
        themes = f"{_counted(len(result.themes), 'theme')}, " if result.themes else ""
        groups = _counted(len(result.groups), "group")
        total = f"{_counted(answers, 'answer')}: {themes}{groups}, {len(result.ungrouped):,} ungrouped"
    if result.hidden:
        total += f"; {len(result.hidden):,} more hidden"
    return "\n".join([*_lines(heading, blocks, width), "", total, ""])


def _blocks(groups: Sequence[Group], loose: Sequence[Item]) -> list[Block]:
    blocks = [(group.name, len(group.items), _folded(group.items)) for group in groups]
    return [*blocks, (UNGROUPED, len(loose), _folded(loose))] if loose else blocks


def _themed(result: Result) -> list[Block]:
    groups, loose = {group.id: group for group in result.groups}, {item.id: item for item in result.ungrouped}
    sections = [
        (theme.name, _blocks([groups.pop(id) for id in theme.groups], [loose.pop(id) for id in theme.items]))
        for theme in result.themes or ()
    ]
    sections.append(("(no theme)", _blocks(list(groups.values()), list(loose.values()))))
    headed: list[Block] = []
    for name, blocks in sections:
        if blocks:
            headed += [(name, sum(size for _, size, _ in blocks), []), *blocks]
    return headed


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _folded(items: Sequence[Item]) -> list[str]:
    counts = Counter(item.text.strip() or "(blank)" for item in items)
    return [f"{text} ×{count:,}" if count > 1 else text for text, count in counts.items()]


def _one_line(text: str) -> str:
    return without_controls(text).replace("\n", " ⏎ ").replace("\t", " ")


def _lines(heading: tuple[str, str, str], blocks: list[Block], width: int | None) -> Iterator[str]:
    names = [_one_line(name) for name, _, _ in blocks]
    beside = [name for name, (_, _, texts) in zip(names, blocks, strict=True) if texts]
    name_width = min(max(map(cell_len, [heading[0], *beside])), NAME_WIDTH, max((width or 999) // 3, len(heading[0])))
    size_width = max([len(heading[1]), *(len(f"{size:,}") for _, size, _ in blocks)])
    indent = " " * (name_width + size_width + 4)
    room = width and max(width - len(indent), NARROWEST_TEXT)
    yield f"{heading[0]:<{name_width}}  {heading[1]:>{size_width}}  {heading[2]}"
    yield f"{'─' * name_width}  {'─' * size_width}  {'─' * NARROWEST_TEXT}"
    spaced = any(len(texts) > 1 for _, _, texts in blocks)
    for at, (name, (_, size, texts)) in enumerate(zip(names, blocks, strict=True)):
        if at and (spaced or not texts):
            yield ""
        if not texts:
            yield from _wrapped(f"══ {name} ({size:,}) ══", width)
        short = set_cell_size(name, name_width - 1) + "…" if cell_len(name) > name_width else name
        margin = f"{set_cell_size(short, name_width)}  {size:>{size_width},}  "
        for text in texts:
            for line in _wrapped(_one_line(text), room):
                yield margin + line
                margin = indent


def _wrapped(text: str, room: int | None) -> Iterator[str]:
    """Lines after the first are set in, so that they read as the same answer."""
    line = ""
    if room is None or cell_len(text) <= room:
        yield text
        return
    for word in text.split():
        for piece in chop_cells(word, room - 2):
            if line and cell_len(line) + 1 + cell_len(piece) > room:
                yield line
                line = " "
            line = f"{line} {piece}" if line else piece
    yield line
