import csv
import json
import os
import pty
import subprocess
import sys
from xml.etree import ElementTree

import openpyxl
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from ideastack import IdeastackError
from ideastack.command import command
from ideastack.option_pairs import parse_options
from ideastack.terminal import draw_table
from ideastack_formats.items import Item
from ideastack_formats.results import Group, Result, Theme

SURVEY = "id,answer\n1,pizza\n2,hiking\n3,Pizza\n4,\n5,=1+1\n6,hiking\n"


@pytest.fixture(autouse=True)
def survey(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(SURVEY)


def run(*arguments, input=None):
    return CliRunner().invoke(command, ["group", *arguments, "--option", "model=fast"], input, catch_exceptions=False)


def test_the_default_is_a_table_and_a_note_on_what_was_read():
    ran = run("in.csv")
    assert "hiking ×2" in ran.stdout and "(blank)" in ran.stdout
    assert ran.stderr == "Read 6 answers (1 blank) from column 2, 'answer', from row 2 on\n"


def test_standard_input_gives_the_result_as_json():
    result = Result.model_validate_json(run("-", "--format", "json", input="pizza\n\ntaxes\npizza\n").stdout)
    assert len(result.labels) == 3 and result.labels[0] == result.labels[2] == 0


def test_one_question_of_several_is_grouped_and_the_other_rows_stay(tmp_path):
    (tmp_path / "long.csv").write_text("question,answer\nFood?,pizza\nDrink?,tea\nFood?,Pizza\nDrink?,tea\n")
    with pytest.raises(IdeastackError, match=r"^--question: .* 1 'Food\?', 2 'Drink\?'"):
        run("long.csv")
    rows = csv.DictReader(run("long.csv", "--question", "1", "--format", "csv").stdout.splitlines())
    assert [row["group_size"] for row in rows] == ["2", "", "2", ""]


def test_the_format_follows_the_outputs_suffix(tmp_path):
    for name in ("out.CSV", "out.tsv", "out.xlsx", "out.json"):
        assert run("in.csv", "--output", name).stdout == ""
    rows = list(csv.DictReader((tmp_path / "out.CSV").read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == list("123456") and rows[0]["group"] == rows[2]["group"] != ""
    assert (tmp_path / "out.tsv").read_text("utf-8-sig").startswith("id\tanswer\tgroup\t")
    assert openpyxl.load_workbook("out.xlsx").active["B6"].data_type == "s"
    assert json.loads((tmp_path / "out.json").read_text())["final"]


@pytest.mark.parametrize("method", ["ward", "topics"])
def test_a_methods_picture_is_saved(method):
    run("in.csv", "--method", method, "--output", "picture.svg")
    assert ElementTree.parse("picture.svg").getroot().tag.endswith("svg")


def test_topics_are_ranked():
    assert run("in.csv", "--method", "topics").stdout.startswith("Topic")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("none.csv", "Cannot read 'none.csv'"),
        (
            "in.csv --column plans",
            "--column: No column is called 'plans'. Choose the column: 1 'id', 2 'answer'",
        ),
        ("in.csv --encoding klingon", "--encoding: "),
        ("in.csv --header-rows -1", "--header-rows: "),
        ("in.csv --method magic", "options.method: "),
        ("in.csv --option detail", "NAME=VALUE"),
        ("in.csv --option detail=9", "options.detail: "),
        ("in.csv --option prompt=x", "options.prompt: "),
        ("in.csv --method ward --option method=elbow", "given twice"),
        ("in.csv --output out.pdf", "--format"),
        ("in.csv --output out.svg", "ward and topics"),
        ("in.csv --output none/out.csv", "folder"),
        ("in.csv --output ./in.csv", "input file"),
        ("in.csv --output link.csv", "input file"),
        ("in.csv --by id", "--by: Segments are shown in the summary"),
        ("in.csv --by team --output out.md", "--by: No column is called 'team'"),
        ("in.csv --by id --output out.xlsx --method topics", "--by: The topics method"),
        ("in.csv --codebook none.csv", "--codebook: Cannot read"),
        ("in.csv --codebook in.csv", "--codebook: No column holds the codes"),
        ("in.csv --option only_seeds=true", "options.only_seeds: "),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, arguments, message):
    (tmp_path / "link.csv").symlink_to("in.csv")
    with pytest.raises(IdeastackError) as caught:
        run(*arguments.split())
    assert message in str(caught.value)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "link.csv"]
    assert (tmp_path / "in.csv").read_text() == SURVEY


def test_a_summary_is_divided_by_a_column(tmp_path):
    (tmp_path / "in.csv").write_text("team,answer\nRed,pizza\nBlue,Pizza\nBlue,taxes\n")
    run("in.csv", "--by", "team", "--output", "out.md")
    written = (tmp_path / "out.md").read_text()
    assert "| team: Blue (n=2) | team: Red (n=1) |" in written and "| 2 | 66.7% | 50.0% | 100.0% |" in written
    assert run("in.csv", "--by", "1", "--format", "markdown").stdout == written


def test_a_corrected_export_codes_the_next_wave_here_or_through_a_service(tmp_path, service):
    (tmp_path / "old.csv").write_text("answer,Why?,group_name\npizza,no reason,Food\npasta,it is quick,Food\n")
    options = ["--option", "only_seeds=true", "--option", "seed_groups=hiking"]
    for where in [], ["--url", service.url]:
        ran = run("in.csv", "--codebook", "old.csv", "--format", "csv", *options, *where)
        assert "The codebook has 1 code with 2 examples from column 1, 'answer'" in ran.stderr
        assert [row["group_name"] for row in csv.DictReader(ran.stdout.splitlines())][:3] == ["Food", "hiking", "Food"]
    with pytest.raises(IdeastackError, match="This is the codebook"):
        run("in.csv", "--codebook", "old.csv", "--output", "old.csv")


def test_an_unclear_codebook_is_cured_in_the_file(tmp_path):
    (tmp_path / "old.csv").write_text("likes,dislikes,group_name\nsun,rain,Weather\n")
    with pytest.raises(IdeastackError, match=r"^--codebook: It is not clear which column .* `example`"):
        run("in.csv", "--codebook", "old.csv")


def test_switches_and_a_seed_with_examples_are_options():
    pairs = ["themes=true", "mentions=True", "only-seeds=true", 'seed_groups={"name": "Pay", "examples": ["a", "b"]}']
    seeds = [{"name": "Pay", "examples": ["a", "b"]}]
    assert parse_options(pairs, None) == {"themes": True, "mentions": True, "only_seeds": True, "seed_groups": seeds}


def test_the_table_has_groups_under_their_themes():
    soup, tea, taxes = (Item(id=text, text=text) for text in ("soup", "tea", "taxes"))
    groups = [Group(id="g1", name="soups", cohesion=1, items=[soup])]
    themes = [Theme(name="Food", groups=["g1"], items=["tea"])]
    lines = draw_table(Result(groups=groups, ungrouped=[taxes, tea], themes=themes)).splitlines()
    assert [" ".join(line.split()) for line in lines[2:] if line] == [
        *["══ Food (2) ══", "soups 1 soup", "(ungrouped) 1 tea", "══ (no theme) (1) ══", "(ungrouped) 1 taxes"],
        "3 answers: 1 theme, 1 group, 2 ungrouped",
    ]


def test_option_values_take_their_types():
    pairs = ["threshold=.5", "outliers=False", "ignore=1, n/a", 'ignore=["no, thanks"]', "name-size=2", "cut=radius"]
    assert parse_options(pairs, "Ward") == {
        "method": "ward",
        "threshold": 0.5,
        "outliers": False,
        "ignore": ["1", "n/a", "no, thanks"],
        "name_size": 2,
        "cut": "radius",
    }


def test_the_table_lines_up_wraps_and_obeys_no_text():
    texts = ["\x1b[2J[red]x[/red]\x9b", "two\nlines\u202e", "漢字" * 40, "word " * 30]
    items = [Item(id=str(at), text=text) for at, text in enumerate(texts)]
    table = draw_table(Result(groups=[Group(id="g1", name=texts[2], cohesion=1, items=items)], ungrouped=[]), 60)
    assert "\\u001b[2J[red]x[/red]\\u009b" in table and "two ⏎ lines\\u202e" in table
    assert max(map(cell_len, table.splitlines())) <= 60
    assert table.count("word") == 30


def test_a_terminal_gets_a_bar_and_no_escape_from_an_answer(tmp_path):
    (tmp_path / "odd.txt").write_text("\x1b]0;title\x07\n")
    program = "from ideastack import runs, command; runs.PATIENCE = 0; command.main()"
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-c", program, "group", "odd.txt", "--format", "csv", "--option", "model=fast"]
    subprocess.run(arguments, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    shown = os.read(ours, 2**16).decode()
    os.close(ours)
    os.close(theirs)
    assert "Grouping" in shown and "\\u001b]0;title\\u0007" in shown and "\x07" not in shown


def test_help_loads_nothing_heavy():
    program = "import sys, ideastack.group_command; sys.exit(bool({'pydantic', 'numpy', 'rich'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_service_gives_the_same_table_and_the_boards_link(service):
    ran = run("in.csv", "--url", service.url, "--format", "csv")
    assert f"{service.url}/#" in ran.stderr
    assert ran.stdout == run("in.csv", "--format", "csv").stdout
