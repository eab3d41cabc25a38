import io
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables import Choices, read_table, unpacking

ANSWERS = [["id", "answer"], [1, "hike"], [2, "nap"]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_parts(parts):
    with (
        zipfile.ZipFile(io.BytesIO(workbook(data=ANSWERS))) as source,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name, text in ({name: source.read(name) for name in source.namelist()} | parts).items():
            target.writestr(name, text)
    return file.getvalue()


def sheet(rows):
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>"


def texts(data, **choices):
    return read_table(data, "book.xlsx", Choices(**choices)).texts


def test_cells_read_as_excel_shows_them():
    cells = ["NA", 12, 0.1 + 0.2, True, date(2026, 1, 2), None, "#N/A", "two\nlines"]
    rows = [["Staff survey"], [], [None, "id", "answer"], *([None, at, cell] for at, cell in enumerate(cells))]
    expected = ["NA", "12", "0.3", "TRUE", "2026-01-02", "", "#N/A", "two\nlines"]
    assert texts(workbook(data=rows)) == texts(workbook(data=rows), column="3") == expected


def test_notes_and_hidden_and_empty_sheets_are_passed_over():
    data = workbook(Notes=[["Exported today"]], empty=[], data=ANSWERS, hidden=[["answer"], ["secret"]])
    assert texts(data) == ["hike", "nap"]


def test_several_sheets_of_data_are_asked_about():
    data = workbook(Spring=ANSWERS, Autumn=[["id", "idea"], [1, "run"]])
    with pytest.raises(IdeastackError, match=r"sheet: .* 1 'Spring', 2 'Autumn'"):
        texts(data)
    assert texts(data, sheet="autumn") == texts(data, sheet="2") == texts(data, column="idea") == ["run"]


def test_a_sheets_number_comes_before_its_name():
    data = workbook(**{"2": ANSWERS, "2026": [["idea"], ["run"]]})
    assert texts(data, sheet="1") == ["hike", "nap"]
    assert texts(data, sheet="2") == texts(data, sheet="2026") == ["run"]


def test_notes_that_are_the_longest_sheet_may_be_the_answers():
    with pytest.raises(IdeastackError, match="several sheets"):
        texts(workbook(Notes=ANSWERS, Summary=[["answer"], ["two in all"]]))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({SHEET: sheet('<row><c r="A1"><v>1</v></c><c r="XFD1000000"><v>1</v></c></row>')}, "far-away cells"),
        ({SHEET: sheet("<row>" + "<c><v>1</v></c>" * 9000 + "</row>" + "<row><c><v>1</v></c></row>" * 9000)}, "cells"),
        (
            {
                "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 10**6}</t></si></sst>",
                SHEET: sheet('<row><c t="s"><v>0</v></c></row>' * 10_000),
            },
            "unpacks to more",
        ),
        ({"xl/sharedStrings.xml": '<sst uniqueCount="99999999999"/>'}, "unpacks to more"),
        ({SHEET: "<worksheet><oops></worksheet>"}, "damaged"),
    ],
    ids=["far cell", "cells without addresses", "one string many times", "false count", "broken"],
)
def test_a_small_workbook_that_asks_for_gigabytes_is_refused(parts, message):
    with pytest.raises(IdeastackError, match=message):
        texts(with_parts(parts))


def test_a_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", 10**6)
    with pytest.raises(IdeastackError, match="unpacks to more"):
        texts(with_parts({SHEET: sheet(" " * 10**6)}))


def test_a_far_cell_that_is_only_coloured_is_no_fault():
    rows = '<row r="1"><c r="A1"><v>7</v></c></row><row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert texts(with_parts({SHEET: sheet(rows)})) == ["7"]


GOOD = workbook(data=ANSWERS)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(at=st.integers(0, len(GOOD) - 1), byte=st.binary(max_size=1))
def test_a_damaged_workbook_is_read_rightly_or_refused(at, byte):
    try:
        assert texts(GOOD[:at] + byte + GOOD[at + 1 :]) == ["hike", "nap"]
    except IdeastackError as error:
        assert error.field == "file"
