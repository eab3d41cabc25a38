"""The numbers and dates that a column of texts stands for."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import partial

from ideastack_formats.tables.cells import Cell

MAX_DIGITS = 15  # Excel rounds longer numbers.
FIRST_YEAR = 1900  # Excel has no earlier dates.
_NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/+TZ-]*")
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)",
    r"(?P<day>\d\d?)[./-](?P<month>\d\d?)[./-](?P<year>\d{4})",
    r"(?P<month>\d\d?)[/-](?P<day>\d\d?)[/-](?P<year>\d{4})",
)
_TIME = r"(?:[T ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,6}))?)?)?"


def values_of(texts: set[str], decimal_comma: bool) -> dict[str, Cell]:
    """What each numeric text means, if there is just one way to read them all. Words among them stay words."""
    numeric = list(filter(_NUMERIC.fullmatch, texts))
    readers: list[Callable[[str], Cell]] = [partial(_date, re.compile(pattern + _TIME)) for pattern in _DATES]
    for mark in ".," if decimal_comma else ".":
        # In 1.234 the mark may part thousands, unless another cell shows that it does not.
        marked = [text for text in numeric if mark in text]
        if not marked or not all(re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text) for text in marked):
            readers.append(partial(_number, re.compile(rf"-?(?:0|[1-9][0-9]*)(?:[{mark}][0-9]+)?")))
    readings = []
    for read in readers:
        with suppress(ValueError):
            readings.append({text: read(text) for text in numeric})
    return readings[0] if readings and all(reading == readings[0] for reading in readings) else {}


def _number(pattern: re.Pattern[str], text: str) -> float:
    if not pattern.fullmatch(text) or len(re.split("[.,]", text.lstrip("-"))[0]) > MAX_DIGITS:
        raise ValueError
    return float(text.replace(",", "."))


def _date(pattern: re.Pattern[str], text: str) -> date:
    match = pattern.fullmatch(text)
    if not match or int(match["year"]) < FIRST_YEAR:
        raise ValueError
    year, month, day, hour, minute, second = (
        int(match[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    moment = datetime(year, month, day, hour, minute, second, int((match["fraction"] or "").ljust(6, "0")))
    return moment if match["hour"] else moment.date()
