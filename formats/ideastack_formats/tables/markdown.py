"""Writes a summary as Markdown, in which a user's text stays text."""

import re
from collections.abc import Collection

from ideastack_formats.results import Result
from ideastack_formats.tables.cells import Cell, Row, Share
from ideastack_formats.tables.summaries import summary_sheet
from ideastack_formats.tables.table import Table

SHOWN_TOPICS, SHOWN_WORDS = 50, 12

# Inline markup, a table's bar, formulas, and what makes a bare address a link or a word an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$@^]|:(?=[/a-z])|(?<=www)\.", re.IGNORECASE)
# Control characters, and the marks that would reverse the cells after them.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_markdown(result: Result, table: Table | None, by: str | None) -> bytes:
    if result.is_of_words:
        return _topics(result).encode()
    sheet = summary_sheet(result, table, by)
    notes = ["Shares are of the n respondents in a column's heading."]
    if any(item.also for items in [result.ungrouped, *(group.items for group in result.groups)] for item in items):
        notes.append("An answer counts for each group that it speaks of.")
    if any(theme.items for theme in result.themes or ()):
        notes.append("A theme also counts the ungrouped answers that belong to it.")
    # A theme's name is not repeated beside its groups, since nobody filters here.
    rows = [["", *row[1:]] if sheet.bold and at and at not in sheet.bold else row for at, row in enumerate(sheet.rows)]
    return _document(rows, " ".join(notes), sheet.bold).encode()


def _topics(result: Result) -> str:
    topics = result.details["after"]
    rows: list[Row] = [
        [each["topic"], each["count"], len(each["mentions"]), _listed(each["words"])] for each in topics[:SHOWN_TOPICS]
    ]
    note = f"{len(rows)} of {len(topics):,} topics. Count is how often a topic's words occur, in so many answers."
    return _document([["Topic", "Count", "Answers", "Words"], *rows], note)


def _listed(words: list[str]) -> str:
    return ", ".join(words[:SHOWN_WORDS]) + ", …" * (len(words) > SHOWN_WORDS)


def _document(rows: list[Row], note: str, bold: Collection[int] = ()) -> str:
    lines = [[_shown(cell, at in bold) for cell in row] for at, row in enumerate(rows)]
    lines.insert(1, ["---" if isinstance(cell, str) else "---:" for cell in rows[-1]])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines) + f"\n{note}\n"


def _shown(cell: Cell, bold: bool) -> str:
    if isinstance(cell, str):
        text = _MARKUP.sub(r"\\\g<0>", " ".join(_UNSEEN.sub(" ", cell).split()))
    else:
        text = f"{cell:.1%}" if isinstance(cell, Share) else f"{cell:,}"
    return f"**{text}**" if bold and text else text
