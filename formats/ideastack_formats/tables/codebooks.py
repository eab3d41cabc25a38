"""From an earlier export, or a plain table of codes, to a job's `seed_groups`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from ideastack_formats.codebooks import as_seeds
from ideastack_formats.items import MAX_BYTES, Text
from ideastack_formats.options import MAX_SEEDS, Seed
from ideastack_formats.problems import IdeastackError, validating
from ideastack_formats.shape import Output
from ideastack_formats.tables.cells import quoted, refusal
from ideastack_formats.tables.choices import Choices
from ideastack_formats.tables.codes import Codes, gathered, read_codes
from ideastack_formats.tables.reading import decode, read_rows
from ideastack_formats.tables.records import parse_json

_LIKE_JSON = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*[\[{]")  # After any byte-order mark.


class _Member(Output):
    text: Text


class _Entry(Output):
    """A result's group or a seed, of which nothing else has to have survived an editor."""

    name: str
    items: list[_Member] = Field([], fail_fast=True)
    examples: list[Text] = Field([], fail_fast=True)


class _Entries(Output):
    groups: list[_Entry] = Field(fail_fast=True)


@dataclass(frozen=True)
class Codebook:
    """Every code in a file, and where its examples were found."""

    codes: Codes
    source: str = ""

    def seeds(self, beside: Sequence[Seed] = ()) -> list[dict[str, Any]]:
        """Within a job's limits. The seeds `beside` come first and are all kept; a code of the same name joins one."""
        own = gathered((seed.name, seed.examples) for seed in beside)
        if not own:
            return as_seeds(self.codes)
        return as_seeds(gathered([*own, *sorted(self.codes, key=lambda code: -len(code[1]))])[:MAX_SEEDS])

    @property
    def summary(self) -> str:
        """What was read, so that a wrong guess shows."""
        codes, examples = len(self.codes), sum(bool(text) for _, texts in self.codes for text in texts)
        words = f"{codes:,} code{'s' * (codes != 1)} with {examples:,} example{'s' * (examples != 1)}{self.source}"
        return words + f"; the {MAX_SEEDS} largest are used" * (codes > MAX_SEEDS)


def read_codebook(data: bytes, name: str = "", choices: Choices | None = None, hints: Sequence[str] = ()) -> Codebook:
    """`hints` are names or numbers that the answers' column may have; unlike `choices.column`, they need not fit."""
    choices = choices or Choices()
    codes = _from_json(data, choices)
    codebook = _from_table(data, name, choices, hints) if codes is None else Codebook(codes)
    if not codebook.codes:
        raise refusal("It has no groups, so there are no codes to take from it")
    return codebook


def _from_table(data: bytes, name: str, choices: Choices, hints: Sequence[str]) -> Codebook:
    table = read_rows(data, name, choices.model_copy(update={"column": "group_name"}))
    if table.sheet is None and not choices.sheet and "Answers" in table.sheets:
        table = read_rows(data, name, choices.model_copy(update={"sheet": "Answers"}))
    codes = read_codes(table, choices, hints)
    if table.column is None:
        return Codebook(codes)
    return Codebook(codes, f" from column {table.column + 1}, {quoted(table.columns[table.column])}")


def _from_json(data: bytes, choices: Choices) -> Codes | None:
    """From a result, a job or a list of seeds. None for anything else, which is read as a table."""
    if len(data) > MAX_BYTES or not _LIKE_JSON.match(data):
        return None
    try:
        document = parse_json(decode(data, choices.encoding or "UTF-8"))
    except IdeastackError:
        raise
    except ValueError:
        return None
    if isinstance(document, dict):
        document = document["result"] if isinstance(document.get("result"), dict) else document
        listed = document.get("groups", document.get("seed_groups"))
    else:
        first = document[0] if isinstance(document, list) and document else None
        listed = document if isinstance(first, dict) and isinstance(first.get("examples"), list) else None
    if not isinstance(listed, list):
        return None
    with validating("file"):
        entries = _Entries.model_validate({"groups": [{"name": e} if isinstance(e, str) else e for e in listed]})
    return [(each.name, [*each.examples, *(item.text for item in each.items)]) for each in entries.groups]
