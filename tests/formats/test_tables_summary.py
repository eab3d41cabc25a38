import csv
import io

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ideastack_formats.items import Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result, Theme
from ideastack_formats.tables import Choices, read_table, write_result

SURVEY = "wave,answer\n9,hike\n10,walk and soup\n10,soup\n9,stew\n10,tea and soup\n9,\n10,rude\n,taxes\n"


def group(id, name, *items, **more):
    return Group(id=id, name=name, cohesion=None, items=list(items), **more)


def item(id, text, **more):
    return Item(id=str(id), text=text, **more)


THEMED = Result(
    groups=[
        group("g1", "walks", item(0, "hike", also=[]), item(1, "walk and soup", also=["g2"])),
        group("g2", "soups", item(2, "soup"), item(3, "stew")),
    ],
    ungrouped=[item(4, "tea and soup", also=["g2"]), item(5, ""), item(7, "taxes")],
    hidden=[item(6, "rude", also=["g1"])],
    themes=[Theme(name="Outdoors", groups=["g1"], items=[]), Theme(name="Food", groups=["g2"], items=["4"])],
)


def sheet_of(result, source=None, by=None):
    table = source and read_table(source.encode(), "in.csv", Choices(column="answer"))
    return openpyxl.load_workbook(io.BytesIO(write_result(result, "xlsx", table, by=by)))["Summary"]


def test_an_answer_counts_for_each_of_its_groups_and_once_for_a_theme():
    sheet = sheet_of(THEMED)
    assert list(sheet.values) == [
        ("Theme", "Group", "Respondents", "Share (n=6)", "Typical answer"),
        ("Food", None, 4, pytest.approx(4 / 6), "soup"),
        ("Food", "soups", 4, pytest.approx(4 / 6), "soup"),
        ("Outdoors", None, 2, pytest.approx(2 / 6), "hike"),
        ("Outdoors", "walks", 2, pytest.approx(2 / 6), "hike"),
        (None, "(ungrouped)", 2, pytest.approx(2 / 6), None),
    ]
    assert (sheet["D2"].number_format, sheet["D2"].font.b, sheet["D3"].font.b) == ("0.0%", True, False)


def test_an_author_is_one_respondent_and_votes_are_shown():
    ideas = [item(0, "hike", author="Ana"), item(1, "walk", author="Ana"), item(2, "stroll")]
    loose = [item(3, "tea", author="Ben", votes=1), item(4, "nap", author="2", votes=2)]
    assert list(sheet_of(Result(groups=[group("g1", "walks", *ideas, votes=4)], ungrouped=loose)).values) == [
        ("Group", "Answers", "Respondents", "Share (n=4)", "Votes", "Typical answer"),
        ("walks", 3, 2, 0.5, 4, "hike"),
        ("(ungrouped)", 2, 2, 0.5, 3, None),
    ]


@pytest.mark.parametrize("by", ["WAVE", "1"])
def test_each_segment_has_a_column_and_its_own_base(by):
    header, food, *_ = sheet_of(THEMED, SURVEY, by).values
    assert header[4:7] == ("wave: 9 (n=2)", "wave: 10 (n=3)", "wave: (blank) (n=1)")
    assert food[4:7] == (0.5, 1, 0)


def test_a_segment_is_one_in_any_letter_case_and_a_late_answer_has_none():
    result = Result(groups=[], ungrouped=[item(0, "a"), item(1, "b"), item(2, "late")])
    header = next(sheet_of(result, "team,answer\nSales,a\nsales ,b\n", "team").values)
    assert header[3:5] == ("team: Sales (n=2)", "team: (blank) (n=1)")


@pytest.mark.parametrize(
    ("format", "has_table", "by", "message"),
    [
        ("xlsx", True, "id", "'id' has 61 different values"),
        ("markdown", True, "team", "No column is called 'team'"),
        ("csv", True, "id", "xlsx or markdown"),
        ("xlsx", False, "id", "send the file"),
    ],
)
def test_segments_that_cannot_be_shown_are_refused(format, has_table, by, message):
    table = read_table(("id,answer\n" + "".join(f"{at},tea\n" for at in range(61))).encode(), "in.csv")
    result = Result(groups=[], ungrouped=[item(at, "tea") for at in range(61)])
    with pytest.raises(IdeastackError, match=f"^by: .*{message}"):
        write_result(result, format, table if has_table else None, by=by)


def test_with_no_respondents_there_is_no_share():
    assert "| (ungrouped) | 0 |  |" in write_result(Result(groups=[], ungrouped=[item(0, " ")]), "markdown").decode()


def test_markdown_is_the_same_table():
    assert write_result(THEMED, "markdown").decode().splitlines()[:4] == [
        "| Theme | Group | Respondents | Share (n=6) | Typical answer |",
        "| --- | --- | ---: | ---: | --- |",
        "| **Food** |  | **4** | **66.7%** | **soup** |",
        "|  | soups | 4 | 66.7% | soup |",
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("\\|`*_[]()<>!&#;~:/.\n aw", max_size=20).filter(str.strip))
@example("![x](http://a.b) <img src=x> &amp; \\| ~~no~~\n\n# www.a.b")
def test_a_users_text_stays_text_in_markdown(text):
    themes = [Theme(name=text, groups=["g1"], items=[])]
    written = write_result(Result(groups=[group("g1", text, item(0, text))], ungrouped=[], themes=themes), "markdown")
    tokens = MarkdownIt("js-default", {"html": True}).parse(written.decode())
    cells = [token.children for token in tokens if token.type == "inline"]
    shown = ["".join(part.content for part in cell) for cell in cells]
    assert {part.type for cell in cells for part in cell} == {"text", "strong_open", "strong_close"}
    assert [shown[at] for at in (5, 9, 11, 14)] == [" ".join(text.split())] * 4
    assert b"://" not in written.replace(b"\\:", b"") and b"www." not in written


def test_topics_are_ranked_in_markdown():
    after = [{"topic": "beer", "group": None, "count": 3, "words": ["beer", "wine"], "mentions": ["0", "1"]}]
    written = write_result(Result(groups=[], ungrouped=[], details={"after": after}), "markdown")
    assert "| beer | 3 | 2 | beer, wine |" in written.decode()


def test_rows_have_their_theme_and_further_groups():
    rows = list(csv.DictReader(write_result(THEMED, "csv").decode("utf-8-sig").splitlines()))
    assert [(row["theme"], row["also"]) for row in rows[:6]] == [
        *[("Outdoors", ""), ("Outdoors", "soups"), ("Food", ""), ("Food", ""), ("Food", "soups"), ("", "")]
    ]


def test_an_exports_summary_is_passed_over_when_it_is_read_again():
    assert read_table(write_result(THEMED, "xlsx")).texts[:2] == ["hike", "walk and soup"]
