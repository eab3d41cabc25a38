import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ideastack_formats.items import Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result
from ideastack_formats.tables import Choices, read_table, write_result

ADDED = ["group", "group_name", "group_size", "selected"]


def result_of(grouped, ungrouped=(), name="walks", **details):
    def items(texts):
        return [Item(id=str(id), text=text) for id, text in dict(texts).items()]

    group = Group(id="g1", name=name, cohesion=None, selected=True, items=items(grouped))
    return Result(groups=[group], ungrouped=items(ungrouped), details=details)


def csv_rows(result, source=None, separator=","):
    data = write_result(result, "csv", source and read_table(source.encode(), "in.csv"))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def test_a_table_keeps_its_rows_columns_and_separator():
    source = "Survey\nid;answer;note\n007; hike ;a\n\n8;soup\n9;walk;b\n10;;c\n"
    assert csv_rows(result_of({0: "hike", 2: "walk"}, {1: "soup", 3: ""}), source, ";") == [
        ["Survey", "", "", "", "", "", ""],
        ["id", "answer", "note", *ADDED],
        ["007", "hike ", "a", "g1", "walks", "2", "TRUE"],
        ["", "", "", "", "", "", ""],
        ["8", "soup", "", "", "", "", "FALSE"],
        ["9", "walk", "b", "g1", "walks", "2", "TRUE"],
        ["10", "", "c", "", "", "", "FALSE"],
    ]


def test_without_a_table_there_is_a_row_for_each_item_in_order():
    rows = csv_rows(result_of({10: "hike", 2: "walk"}, {9: "soup"}))
    assert [row[:3] for row in rows] == [
        ["id", "text", "group"],
        ["2", "walk", "g1"],
        ["9", "soup", ""],
        ["10", "hike", "g1"],
    ]


def test_withdrawn_late_and_renumbered_answers_find_their_rows():
    rows = csv_rows(result_of({"p1": "walk", 0: "hike", 7: "stroll"}), "answer,n\nhike,1\nrude,2\nwalk,3\n")
    assert [row[:3] for row in rows[1:]] == [
        ["hike", "1", "g1"],
        ["rude", "2", ""],
        ["walk", "3", "g1"],
        ["stroll", "", "g1"],
    ]
    assert [row[-1] for row in rows] == ["withdrawn", "FALSE", "TRUE", "FALSE", "FALSE"]


def test_with_no_obvious_column_the_jobs_texts_show_which_it_is():
    rows = csv_rows(result_of({0: "rain"}, {1: "mud"}), "id,likes,dislikes\n1,mud,rain\n2,sun,mud\n")
    assert [row[3] for row in rows] == ["group", "g1", ""]


@pytest.mark.parametrize(
    ("separator", "texts", "values"),
    [
        (",", ["1.5", "-2", "n/a"], [1.5, -2, "n/a"]),
        (",", ["1.234", "0.5"], [1.234, 0.5]),
        (";", ["1,5", "2"], [1.5, 2]),
        (",", ["2026-01-02", "2026-01-03T04:05:06"], [datetime(2026, 1, 2), datetime(2026, 1, 3, 4, 5, 6)]),
        (",", ["01/02/2026", "13/02/2026"], [datetime(2026, 2, 1), datetime(2026, 2, 13)]),
        (";", ["01.02.2026"], [datetime(2026, 2, 1)]),
        (",", ["007", "12"], None),
        (",", ["1.234", "12"], None),
        (";", ["1,234"], None),
        (";", ["1,5", "2.5"], None),
        (",", ['"1,2"'], ["1,2"]),
        (",", ["01/02/2026"], None),
        (",", ["2026-02-30", "1899-01-01"], None),
        (",", ["2026-01-02T03:04:05Z"], None),
        (",", ["1234567890123456"], None),
    ],
    ids=str,
)
def test_a_csvs_column_becomes_numbers_or_dates_if_it_has_one_reading(separator, texts, values):
    source = f"answer{separator}score\n" + "".join(f"{at}.5{separator}{text}\n" for at, text in enumerate(texts))
    table = read_table(source.encode(), "in.csv", Choices(column="1", header_rows=1))
    written = write_result(result_of(enumerate(table.texts), name="2026"), "xlsx", table)
    _, *rows = openpyxl.load_workbook(io.BytesIO(written)).active.values
    assert [row[1] for row in rows] == (values or texts)
    assert [(row[0], row[3]) for row in rows] == [(text, "2026") for text in table.texts]


def test_another_jobs_file_is_refused():
    with pytest.raises(IdeastackError, match="not this job's"):
        csv_rows(result_of({0: "hike", 1: "walk"}), "answer\ntea\ncoffee\n")


def test_the_inputs_own_group_column_is_not_hidden():
    header, row = csv_rows(result_of({0: "hike"}), "answer,Group\nhike,1\n")
    assert dict(zip(header, row, strict=True)).items() >= {"Group": "1", "group_2": "g1"}.items()


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "{=1}", "<r>&</r>", "http://a.b", "007"]
)
def test_a_text_stays_text_in_a_workbook(text):
    sheet = openpyxl.load_workbook(io.BytesIO(write_result(result_of({0: text}, name=text), "xlsx"))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in (sheet["B2"], sheet["D2"])] == [
        (text, "s", None)
    ] * 2


def test_a_formula_stays_text_in_a_csv_and_a_number_a_number():
    rows = csv_rows(result_of(enumerate(["=1+1", " @x", "-2+3", "-2.5", "a=b"]), name="=1+1"))
    assert [row[1] for row in rows[1:]] == ["'=1+1", "' @x", "'-2+3", "-2.5", "a=b"]
    assert rows[1][3] == "'=1+1"


def test_a_workbooks_cells_keep_their_types():
    book = openpyxl.Workbook()
    cells = [1.5, datetime(2026, 1, 2, 3, 4), False, "hike"]
    book.active.append(["score", "date", "finished", "answer"])
    book.active.append(cells)
    book.save(file := io.BytesIO())
    written = write_result(result_of({0: "hike"}), "xlsx", read_table(file.getvalue()))
    assert list(openpyxl.load_workbook(io.BytesIO(written)).active.values)[1] == (*cells, "g1", "walks", 1, True)


def test_a_cell_that_excel_would_cut_is_refused():
    table = read_table(f"answer,id\nhike,{'x' * 40_000}\n".encode(), "in.csv")
    with pytest.raises(IdeastackError, match="use csv"):
        write_result(result_of({0: "hike"}), "xlsx", table)


def test_topics_give_a_row_for_each_review_or_for_each_word():
    result = result_of(
        {"beer": "beer", "wine": "wine"},
        {"staff": "staff"},
        name="beer",
        before=[{"word": "beer", "count": 2}, {"word": "wine", "count": 1}, {"word": "staff", "count": 1}],
        after=[
            {"topic": "beer", "group": "g1", "count": 3, "words": ["beer", "wine"], "mentions": ["0", "1"]},
            {"topic": "staff", "group": None, "count": 1, "words": ["staff"], "mentions": ["1"]},
        ],
    )
    reviews = "review\nbeer beer\nwine and staff\nso so\n"
    assert [[row[1], row[-1]] for row in csv_rows(result, reviews)] == [
        ["group", "topics"],
        ["g1", "beer"],
        ["g1", "beer; staff"],
        ["", ""],
    ]
    assert csv_rows(result)[2] == ["wine", "1", "beer", "3", "2", "g1", "beer", "2", "TRUE"]
    written = write_result(result, "xlsx", read_table(reviews.encode(), "in.csv"))
    assert openpyxl.load_workbook(io.BytesIO(written)).sheetnames == ["Answers", "Topics"]


def topics_of(*words):
    """Each word is a topic, mentioned by the review at its position."""
    after = [{"topic": w, "group": None, "count": 1, "words": [w], "mentions": [str(at)]} for at, w in enumerate(words)]
    return result_of({}, before=[{"word": word, "count": 1} for word in words], after=after)


@pytest.mark.parametrize("rows", ["rude staff\ncold beer\n", "cold beer\nnice view\n", "cold beer\n"])
def test_topics_refuse_a_file_that_is_another_or_was_sorted(rows):
    with pytest.raises(IdeastackError, match="not this job's"):
        csv_rows(topics_of("beer", "staff"), f"review\n{rows}")


@pytest.mark.parametrize(
    ("review", "word"),
    [("BEER!", "beer"), ("ｂｅｅｒ", "beer"), ("caf&eacute;", "café"), ("🍕", "pizza"), ("be\u00ader", "beer")],
)
def test_topics_find_a_review_whose_word_was_counted_in_another_spelling(review, word):
    assert csv_rows(topics_of(word), f'review\n"{review}"\n')[1][-1] == word


def test_topics_mark_a_hidden_review():
    result = topics_of("beer")
    result.hidden = [Item(id="1", text="rude")]
    rows = csv_rows(result, "review\ncold beer\nrude\n")
    assert [row[-2:] for row in rows] == [["topics", "hidden"], ["beer", "FALSE"], ["", "TRUE"]]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=20), min_size=1, max_size=8))
def test_any_texts_survive_a_workbook_and_json(texts):
    result = result_of(enumerate([*texts, "nap"]))
    table = read_table(write_result(result, "xlsx"), choices=Choices(column="text"))
    assert table.texts == [*map(str.strip, texts), "nap"]
    assert Result.model_validate_json(write_result(result, "json")) == result
