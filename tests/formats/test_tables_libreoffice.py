"""Exports, as a real spreadsheet program opens them."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from ideastack_formats.items import Item
from ideastack_formats.results import Group, Result
from ideastack_formats.tables import read_table, write_result

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice (soffice) is not installed")

SOURCE = (
    'id;score;day;answer\n007;1,5;2026-01-02;=1+1\n008;2;2026-01-03;"café; ""two""\nlines"\n009;3;2026-01-04;rude\n'
)
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def opened(folder, format, *options):
    """Each row's cells, as pairs of a type and a value."""
    table = read_table(SOURCE.encode(), "in.csv")
    items = [Item(id=str(at), text=text) for at, text in enumerate(table.texts[:2])]
    result = Result(groups=[Group(id="g1", name="=2+2", cohesion=None, items=items)], ungrouped=[])
    (folder / f"groups.{format}").write_bytes(
        write_result(result, format, table, by="id" if format == "xlsx" else None)
    )
    own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", own_profile, "--headless", *options, "--convert-to", "fods", f"groups.{format}"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    document = ElementTree.parse(folder / "groups.fods")
    return [[typed(cell) for cell in row] for row in document.iter(f"{TABLE}table-row")]


def typed(cell):
    shown = "\n".join("".join(paragraph.itertext()) for paragraph in cell)
    return cell.get(f"{OFFICE}value-type"), cell.get(f"{OFFICE}value") or cell.get(f"{OFFICE}date-value") or shown


def test_a_workbook_opens_with_its_numbers_dates_and_texts(tmp_path):
    rows = opened(tmp_path, "xlsx")
    assert rows[1][:7] == [
        *[("string", "007"), ("float", "1.5"), ("date", "2026-01-02"), ("string", "=1+1")],
        *[("string", "g1"), ("string", "=2+2"), ("float", "2")],
    ]
    assert rows[2][3] == ("string", 'café; "two"\nlines')
    summary = rows[[row[0] for row in rows].index(("string", "Group")) :]
    assert summary[0][3] == ("string", "id: 007 (n=1)")
    assert summary[1][:3] == [("string", "=2+2"), ("float", "2"), ("percentage", "1")]


def test_a_csv_opens_in_its_columns_and_runs_no_formula(tmp_path):
    rows = opened(tmp_path, "csv", "--infilter=CSV:59,34,76")  # Semicolons, double quotes, UTF-8.
    assert [text for _, text in rows[0]][::4] == ["id", "group", "withdrawn"]
    assert (rows[1][3], rows[1][5]) == (("string", "'=1+1"), ("string", "'=2+2"))
    assert rows[2][3] == ("string", 'café; "two"\nlines')
