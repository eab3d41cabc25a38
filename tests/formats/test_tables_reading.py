import codecs
import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ideastack_formats.items import MAX_BYTES, MAX_CHARACTERS, MAX_ITEMS, Item
from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables import Choices, read_path, read_table
from ideastack_formats.tables.uploads import read_upload

ANSWERS = ["hiking", "pizza, please", "NA", "", "two\nlines", "null", "42", 'say "hi"; go']
ROWS = [["id", "name", "answer", "when"]] + [
    [str(at), f"P{at}", answer, f"2026-01-0{at}"] for at, answer in enumerate(ANSWERS, 1)
]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def read(text, name="answers.csv", **choices):
    return read_table(text.encode() if isinstance(text, str) else text, name, Choices(**choices))


def refusal(text, name="answers.csv", **choices):
    with pytest.raises(IdeastackError) as caught:
        _ = read(text, name, **choices).texts
    return str(caught.value)


SAVED = {
    "plain": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "windows": as_csv().replace("\n", "\r\n"),
    "old mac": as_csv().replace("\n", "\r"),
    "byte-order mark": "\ufeff" + as_csv(),
    "excel's separator line": "sep=;\n" + as_csv(delimiter=";"),
    "title": "Staff survey\n" + as_csv(),
    "title with a comma": "Staff survey, March\n\n" + as_csv(),
    "title that is a heading": "Responses\n" + as_csv(delimiter=";"),
    "padded title": "Staff survey,,,\n,,,\n" + as_csv(),
    "details": "# Exported: 2026-01-09\n# Source: forms\n" + as_csv(),
    "details in cells": "Exported,2026-01-09\nOwner,HR\n\n" + as_csv(),
    "band": "Person,,Survey,\n" + as_csv(),
    "capitals": as_csv([[f"{name.upper()} " for name in ROWS[0]], *ROWS[1:]]),
    "empty rows": as_csv([*ROWS[:3], [], ["", "", "", ""], [" "], *ROWS[3:], ["", "", "", ""]]),
    "empty columns": as_csv([["", *row, ""] for row in ROWS]),
    "reversed": as_csv([row[::-1] for row in ROWS]),
    "code fence": f"```csv\n{as_csv()}```\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("column", [None, "Answer"])
def test_a_table_reads_the_same_however_it_was_saved(text, column):
    assert read(text, "ANSWERS.CSV", column=column).texts == ANSWERS


SURVEYS = {
    "qualtrics": 'StartDate,ResponseId,Q1\nStart Date,Response ID,Any plans?\n"{""ImportId"":""startDate""}",'
    '"{""ImportId"":""_recordId""}","{""ImportId"":""QID1_TEXT""}"\n2026-01-02 10:00:00,R_1a,hike\n'
    "2026-01-02 10:05:00,R_2b,nap\n",
    "qualtrics, two rows": "StartDate,Q1\nStart Date,Tell us your plans\n2026-01-02,hike\n2026-01-03,nap\n",
    "surveymonkey": "Respondent ID,Start Date,Any plans?,Days,\n,,Open-Ended Response,Sat,Sun\n"
    "11,01/02/2026 10:00:00 AM,hike,,\n12,01/02/2026 10:05:00 AM,nap,,\n",
    "surveymonkey in french": "respondent_id,Projets\n,Réponse ouverte\n11,hike\n12,nap\n",
    "surveymonkey, numbered boxes": "Respondent ID,Plans,\n,1,2\n11,hike,\n12,nap,\n",
    "markdown": "| id | answer |\n|---|:---|\n| 1 | hike |\n| 2 | nap |\n",
    "two files appended": "id,answer\n1,hike\nid,answer\n2,nap\n",
    "google forms": "Timestamp,Email Address,Your name,Any plans?\n2026/01/02 10:00:00 AM EST,a@example.org,A,hike\n"
    "2026/01/02 10:05:00 AM EST,b@example.org,B,nap\n",
    "pandas": ",plans\n0,hike\n1,nap\n",
    "unnamed first column": ",answer\nA,hike\nB,nap\n",
    "years as names": "answer,2025,2026\nhike,1,2\nnap,3,4\n",
    "no header": "1,hike\n2,nap\n",
    "band over two columns": "Values,\nClass,Any plans?\n7,hike\n8,nap\n",
    "short rows": "answer,note\nhike\nnap\n",
    "decimal commas": "score, in points;answer\n1,5;hike\n2,5;nap\n",
    "one column": "Your answer\nhike\nnap\n",
    "one column under a question": "Any plans?\nhike\nnap\n",
    "one column under a title": "Staff survey\n\nanswer\nhike\nnap\n",
}


@pytest.mark.parametrize("text", SURVEYS.values(), ids=SURVEYS)
def test_no_header_becomes_an_answer_and_no_answer_a_header(text):
    assert read(text).texts == ["hike", "nap"]


@pytest.mark.parametrize("column", ["q1", "ANY PLANS?", "Q1 / Any plans?", "3"])
def test_a_column_goes_by_any_of_its_names(column):
    assert read(SURVEYS["qualtrics"], column=column).texts == ["hike", "nap"]


@pytest.mark.parametrize(
    ("text", "texts"),
    [
        ("answer\nred, green\nblue, pink\ntea, please\n", ["red, green", "blue, pink", "tea, please"]),
        ("answer\n1,000\nten\n2,000\n", ["1,000", "ten", "2,000"]),
        ("guess\n12\n14.5\n007\n", ["12", "14.5", "007"]),
        ("nap\nhike\nNap\n", ["nap", "hike", "Nap"]),
        ("n,wish\n\n1,feedback\n2,nap\n", ["feedback", "nap"]),
        ("1,time\n2,money\n3,nap\n", ["time", "money", "nap"]),
        ("2026-01-02,why not?\n2026-01-03,nap\n", ["why not?", "nap"]),
        ('id\tanswer\n1\t"Free" lunch\n2\t"nap"\n', ['"Free" lunch', '"nap"']),
        ("id,guess\n1,12\n2,14\n", ["12", "14"]),
        ("id,age,answer\nNA,NA,hike\n2,30,nap\n3,31,run\n", ["hike", "nap", "run"]),
        ("id,answer\n1,why not?\n2,answer\n3,Response\n", ["why not?", "answer", "Response"]),
        ("id,answer,note\n1,hike,\n,nap,late\n3,run,\n", ["hike", "nap", "run"]),
    ],
)
def test_answers_that_look_like_something_else_stay_answers(text, texts):
    assert read(text).texts == texts


def test_a_lone_first_row_that_may_be_either_is_asked_about():
    text = "Favourite food\npizza\nsoup\n"
    assert refusal(text).startswith("header_rows: It is not clear which row is the header: row 1 'Favourite food'")
    assert read(text, header_rows=1).texts == read(text, column="favourite FOOD").texts == ["pizza", "soup"]
    assert read(text, header_rows=0).texts == ["Favourite food", "pizza", "soup"]


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("id,likes,dislikes\n1,tea,rain\n2,sun,mud\n", {}, "Choose the column: 1 'id', 2 'likes', 3 'dislikes'"),
        ("likes,dislikes\n\nfeedback,rain\nsun,mud\n", {}, "row 1 'likes, dislikes', row 3 'feedback, rain'"),
        ("Class,Any plans?\n7,\n8,\n", {}, "Column 2 is empty"),
        ("review,comment\n5,fine food\n1,cold soup\n", {}, "not clear which column"),
        ("time\nmoney\nsleep\n", {}, "which row is the header: row 1 'time'"),
        ("text\ncall\nText\n", {}, "which row is the header: row 1 'text'"),
        ('id\tanswer\n1\t"two\nlines\n', {}, "starts in line 2"),
        (as_csv(), {"column": "plans"}, "No column is called 'plans'"),
        (as_csv(), {"column": "0"}, "No column is called '0'"),
        ("a,a\nx,y\n", {"column": "a"}, "More than one column"),
        ("id,answer\n1,\n2,\n", {}, "Column 2 is empty"),
        ("id,answer\n1,hike\n2,pizza, please\n3,nap\n", {}, "Row 3 has 3 cells, but the header has 2"),
        ('id,answer\n1,hike\n2,"pizza\n3,nap\n', {}, "starts in line 3"),
        ("id,answer\n", {}, "no answers below the header"),
        (" \n", {}, "empty"),
        ("answer\ncafé\n".encode("cp1252"), {}, "encoding: Line 2 is not UTF-8"),
        (b"answer\rnap\r\x81", {"encoding": "cp1252"}, "encoding: Line 3 cannot be read"),
        ('sep=;\nid;answer\n1;"nap\n', {}, "starts in line 3"),
        ("answer\nnap\n", {"question": "1"}, "question: No column lists several questions"),
        ("answer\nnap\n".encode("utf-16-le"), {}, "encoding: "),
        ("answer\nnap\n", {"encoding": "klingon"}, "no encoding called 'klingon'"),
        ("answer\nnap\n", {"encoding": "zip"}, "no encoding called"),
        (b"\xd0\xcf\x11\xe0old", {}, "Save it as xlsx or CSV"),
        ("answer\n" + "x" * (MAX_CHARACTERS + 1), {}, "Row 2 has 10,001 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(text, choices, message):
    assert message in refusal(text, **choices)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "latin_1", "cp850", "gb18030", "utf-16", "UTF-8-SIG"])
def test_a_named_encoding_is_used(encoding):
    assert read("answer\ncafé\n".encode(encoding), encoding=encoding).texts == ["café"]


@pytest.mark.parametrize("saved", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("chosen", [None, "cp1252"])
def test_a_byte_order_mark_settles_the_encoding(saved, chosen):
    assert read("\ufeffanswer\ncafé\n".encode(saved), encoding=chosen).texts == ["café"]


def test_a_command_is_told_its_flag(tmp_path):
    (tmp_path / "old.txt").write_bytes(b"caf\xe9")
    with pytest.raises(IdeastackError, match=r"^--encoding: "):
        read_path(tmp_path / "old.txt")


@pytest.mark.parametrize("name", ["answers.txt", ""])
def test_lines_are_taken_whole(name):
    lines = ['"Hi" she said', "red, green", "[sic]", "a\u2028b", "NA"]
    assert read(codecs.BOM_UTF8 + " \r\n\r\n".join(lines).encode(), name).texts == lines
    assert read("Paris, France\nRome, Italy\n", name).texts == ["Paris, France", "Rome, Italy"]
    assert read("1,000\n2,500\nabout 3,000\n", name).texts == ["1,000", "2,500", "about 3,000"]


@pytest.mark.parametrize("text", [as_csv(), as_csv(delimiter="\t"), SAVED["title"], json.dumps(ANSWERS)])
def test_a_table_with_no_name_is_still_one(text):
    assert read(text, "").texts == ANSWERS


@pytest.mark.parametrize("text", ["who,plans\n1,hike\n2,nap\n", "id\tanswer\tnote\n1\thike\n2\tnap\t\n"])
def test_a_piped_table_needs_no_usual_names_and_no_full_rows(text):
    assert read(text, "-").texts == ["hike", "nap"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '["nap", null, 12.0, "NA"]'),
        ("a.json", '{"answers": ["nap", NaN, 12, "NA"], "count": 4}'),
        ("a.json", '[{"n": 1, "answer": "nap"}, {"n": 2}, {"answer": 12}, {"answer": "NA", "more": [1]}]'),
        ("a.json", '[["n", "answer"], [1, "nap"], [2, null], [3, 12], [4, "NA"]]'),
        ("a.json", json.dumps([{"id": 1, "data": {"text": text}} for text in ("nap", None, 12, "NA")])),
        ("a.jsonl", '"nap"\n\nnull\n12\n"NA"\n'),
        ("a.json", '{"text": "nap"}\n{"text": ""}\n{"text": 12}\n{"text": "NA"}'),
    ],
)
def test_json_in_its_usual_shapes(name, text):
    assert read(text, name).items == ["nap", "", "12", "NA"]


def test_a_jobs_own_body_keeps_its_ids_and_prompt():
    table = read('{"prompt": "Plans?", "items": [{"id": "p7", "text": "nap"}]}', "job.json")
    assert (table.prompt, table.items) == ("Plans?", [Item(id="p7", text="nap")])
    assert read('{"text": "nap", "tags": ["a", "b"]}', "one.jsonl").items == ["nap"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"id": 1, "answer": ["a", "b"]}]', "not clear which column"),
        ('["a",]', "trailing comma at line 1"),
        ('{"a": 1}\n{"a": }\n', "at line 2"),
        ('["a", {"text": "b"}]', "mixes"),
        ('{"a": ["x"], "b": ["y"]}', "'a', 'b'"),
        ('["\\ud800"]', "not valid JSON"),
        ("[" * 100_000, "recursion limit"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_json_is_explained(text, message):
    assert message in refusal(text, "a.json")


@pytest.mark.parametrize(
    ("name", "unit", "count", "message"),
    [
        ("a.txt", "a\n", MAX_ITEMS + 1, "200,000 rows"),
        ("a.txt", "a", MAX_BYTES + 1, "32 MB"),
        ("a.csv", "a,", 10**7, "columns"),
        ("a.jsonl", "1\n", 10**7, "200,000 rows"),
        ("a.json", "[],", 10**7, "values"),
    ],
)
def test_input_past_a_limit_is_refused(name, unit, count, message):
    assert message in refusal(unit * count, name)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    answers=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\0"), max_size=12), min_size=1),
    separator=st.sampled_from(",;\t|"),
)
def test_any_answers_survive_a_csv(answers, separator):
    answers = [*answers, "nap"]
    text = as_csv([["id", "answer"], *enumerate(answers)], delimiter=separator)
    assert read(text, column="answer").texts == [answer.strip() for answer in answers]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    text=st.lists(st.sampled_from([*',;\t"\n\n[]{}:1? ', "answer", "id", "nap", "# ", "sep="])).map("".join),
    name=st.sampled_from(["", "a.csv", "a.json", "a.txt"]),
    header_rows=st.none() | st.integers(0, 3),
    column=st.sampled_from([None, "1", "answer"]),
)
def test_any_file_is_read_or_refused_in_words(text, name, header_rows, column):
    try:
        contents = read_upload(text.encode(), name, Choices(header_rows=header_rows, column=column))
        assert contents.column is None or (any(contents.items) and contents.summary)
        assert len(set(map(len, contents.preview.rows))) == 1
    except IdeastackError as error:
        assert error.field in ("file", "column", "header_rows", "question")
