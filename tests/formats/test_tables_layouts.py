"""Files as people have them: each is read rightly or asked about, and never misread."""

import json
from pathlib import Path

import pytest

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables import Choices, read_table

FILES = Path(__file__).with_name("files")
EXPECTED = json.loads((FILES / "expected.json").read_text())
CURES = {
    "title-then-question.xlsx": {"header_rows": 2},
    "names-and-answers-without-header.tsv": {"header_rows": 0},
    "a-row-for-each-question.csv": {"question": "what should change?"},
}
WISHES = ["more group work", "working in teams", "longer breaks", "less homework", "fewer tests", "a later start"]
NAMES = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.endswith(".zip")])
def test_a_sample_file_gives_its_answers(name):
    data, flags = (FILES / name).read_bytes(), EXPECTED[name]["flags"]
    choices = {"column": flags[1]} if flags else {}
    if cure := CURES.get(name):
        with pytest.raises(IdeastackError) as caught:
            read_table(data, name, Choices(**choices))
        assert EXPECTED[name]["may_ask"] and caught.value.field in cure
    assert read_table(data, name, Choices(**choices, **cure or {})).texts == EXPECTED[name]["answers"]


def test_a_zip_is_to_be_unpacked():
    with pytest.raises(IdeastackError, match=r"zip archive.*Unpack it"):
        read_table((FILES / "zipped.csv.zip").read_bytes(), "zipped.csv.zip")


def survey(top, row, first=None, wishes=WISHES):
    """The lines `top`, then a `row` for each wish, which is the last cell. The first respondent may have their own."""
    cells = [
        {"n": at + 1, "name": name, "team": ["HR", "IT"][at % 2], "age": 20 + at, "tick": ["", "Art"][at % 2]}
        for at, name in enumerate(NAMES)
    ]
    patterns = [row if first is None else first, *[row] * 5]
    lines = [pattern.format(**each) + wish for pattern, each, wish in zip(patterns, cells, wishes, strict=True)]
    return "\n".join([*([top] if top else []), *lines]) + "\n"


PLAIN = [
    ("Name,Team,Wish", "{name},{team},"),
    ("Team,Wish", "{team},"),
    ("Who,Answer", "{name},"),
    ("Kid,Class,Comment", "{name},7a,"),
    ("Abteilung,Wunsch", "{team},"),
    ("Abteilung,Was soll sich ändern?", "{team},"),
    ("Wer,Alter,Wunsch", "{name},{age},"),
    ("Wer,Klasse,Wunsch", "{name},7a,"),
    ("Nr.,Wunsch", "{n},"),
    ("Participant,Wish", "Participant {n},"),
    ("Student,Wish", "Student {n},"),
    ("Klasse,Art,Wunsch", "7a,{tick},"),
    ("Abteilung,2023,2024,Wunsch", "{team},{n},{age},"),
    ("2023,2024,Comment", "{n},{age},"),
    ("Name,1,2,3,Wish", "{name},{n},2,4,"),
    ("Name,2026-01-05,2026-01-12,Wish", "{name},{n},2,"),
    ("Zeitstempel,1,2,Wunsch", "14.03.2025 10:15:0{n},{n},2,"),
    ("Horodateur,Que changer ?", "14/03/2025 10:15:0{n},"),
    ("タイムスタンプ,何を変えたいですか", "2025/03/14 10:15:0{n} 午前 GMT+9,"),
    ("타임스탬프,바꾸고 싶은 것", "2025. 3. 14 오전 10:15:0{n},"),
    ("时间戳记,想改变什么", "2025/03/14 上午10:15:0{n},"),
    ("طابع زمني,ماذا تغير", "2025/03/14 10:15:0{n} ص غرينتش+3,"),
    ("Id,Hora de inicio,Correo electrónico,Nombre,Deseo", "{n},3/14/25 10:15:0{n},anonymous,,"),
    ("ID de l'envoi,Collecteur,Début,Souhait\n,,,Réponse ouverte", "11{n},42,2025-03-14 10:15:0{n},"),
    ("Staff survey\nName,Wish", "{name},"),
    ("Staff survey\nWer,Alter,Wunsch", "{name},{age},"),
    ("Staff survey,Spring 2024\nName,Team,Wish", "{name},{team},"),
    ("Responses\nExported 14 March\n\nName,Team,Wish", "{name},{team},"),
    ("Date,2025-03-14\nAuthor,HR\nName,Team,Wish", "{name},{team},"),
    (",Staff survey,\nName,Team,Wish", "{name},{team},"),
    ("Name,Wish\n", "{name},"),
    ("Name,Age,Wish", "{name},{age},", "Ana,Prefer not to say,"),
    ("Name,Age,Wish", "{name},{age},", ",,"),
    ("Name,Team,Wish", "{name},{team},", "Anonymous,Legal,"),
    ("Wer,Alter,Jahre,Wunsch", "{name},{age},{n},", "Ana,Keine Angabe,Unter eins,"),
    ("Age,Wish", "{age},", "Prefer not to say,"),
    ("Timestamp,Age,Years,Wish", "2025-03-14,{age},{n},", "2025-03-14,Old,Many,"),
    ("", "{n},"),
    ("", "{team},"),
    ("", "P{n},{team},"),
    ("", "{n},{age},", "1,Prefer not to say,"),
    ("", "2025/03/14 10:15:0{n} p. m. CET,"),
]
UNCLEAR = [
    ("", "{name},"),
    ("", "{name},{team},"),
    ("", "{name},{name}@example.org,"),
    ("", "{name},{age},"),
    ("", "{name},{team},", "Ana,Legal,"),
    ("", "{name},{age},", "Ana,Prefer not to say,"),
    ("", "{team},{age},{n},", "IT,Prefer not to say,Less than one,"),
    ("Who,What", "{name},"),
    ("Who,What\n", "{name},"),
    ("Wer,1,2,Wunsch", "{name},{n},2,"),
    ("1,2,Wunsch", "{n},2,"),
    ("0,1", "{n},"),
    ("Responses\nWer,Wunsch", "{name},"),
    ("Responses,,Spring\nWer,Gruppe,Wunsch", "{name},{team},"),
    ("Staff survey,Spring 2024\nid,answer", "{n},"),
    ("Owner,HR\nTerm,Spring\n\nid,answer", "{n},"),
    ("Staff survey,Spring\nName,Wish", "{name},"),
    ("Date,2025-03-14\nAuthor,HR\n\nWer,Wunsch", "{name},"),
    ("Umfrage,Frühling,Schule\nWer,Alter,Wunsch", "{name},{age},"),
    ("ID,Q1\n,Any plans?", "{n},"),
    ("ID,Q1\nNumber,Tell us your plans", "{n},"),
    ("Name,Q1\nYour name,Any plans?", "{name},"),
    ("Age,Wish\n(years),", "{age},"),
    ("Staff survey\nWhat should change?", ""),
    ("Responses\nWhat should change?", ""),
    ("Wish", ""),
    ("", ""),
]


def read(text, **choices):
    column = str(text.splitlines()[-1].count(",") + 1)
    return read_table(text.encode(), "survey.csv", Choices(column=column, **choices)).texts


@pytest.mark.parametrize("layout", PLAIN, ids=str)
def test_an_ordinary_table_needs_no_question(layout):
    assert read(survey(*layout)) == WISHES


@pytest.mark.parametrize("layout", UNCLEAR, ids=str)
def test_an_unclear_header_is_asked_about_and_the_reply_settles_it(layout):
    with pytest.raises(IdeastackError, match=r"^header_rows: It is not clear which row is the header: row 1 "):
        read(survey(*layout))
    assert read(survey(*layout), header_rows=len(layout[0].splitlines())) == WISHES


@pytest.mark.parametrize("first", ["why is it so cold?", "NA", "42", "time", "feedback"])
@pytest.mark.parametrize("layout", [layout for layout in PLAIN + UNCLEAR if layout[1]], ids=str)
def test_an_odd_first_answer_misleads_no_rule(layout, first):
    wishes = [first, *WISHES[1:]]
    try:
        assert read(survey(*layout, wishes=wishes)) == wishes
    except IdeastackError as error:
        assert error.field == "header_rows"


@pytest.mark.parametrize(
    "text",
    ["Student,more pay\nParent,tea", "Ana,ideas\nBen,tea", "Ana,Why is it so cold?\nBen,Tea", ",hike\n2,tea\n3,nap"],
)
def test_a_first_respondent_who_sounds_like_a_header_is_asked_about(text):
    with pytest.raises(IdeastackError, match="which row is the header"):
        read(text)


ASKED = [("What should change?", "nap"), ("Rate the day", "4"), ("What should change?", "hike"), ("Rate the day", "5")]


@pytest.mark.parametrize(
    "text",
    [
        "id,question,answer\n" + "".join(f"{at // 2},{q},{a}\n" for at, (q, a) in enumerate(ASKED)),
        "Nr;Thema;Eingabe\n" + "".join(f"{at // 2};{q};{a}\n" for at, (q, a) in enumerate(ASKED)),
        "question_id,question_text,value\n" + "".join(f"Q{at % 2},{q},{a}\n" for at, (q, a) in enumerate(ASKED)),
        "".join(f"P{at // 2},{q},{a}\n" for at, (q, a) in enumerate(ASKED)),
        "Question,Answer\nWhat should change?,nap\n,hike\nRate the day,4\n,5\n",
    ],
    ids=["named", "by its question marks", "with ids", "no header", "merged cells"],
)
def test_a_row_for_each_question_is_never_one_room(text):
    def table(**choices):
        return read_table(text.encode(), "long.csv", Choices(**choices))

    with pytest.raises(IdeastackError, match=r"^question: .* 1 'What should change\?', 2 'Rate the day'"):
        table()
    assert table(question="1").texts == table(question="WHAT should change?").texts == ["nap", "hike"]
    assert (len(table(question="2").item_rows), table(question="2").prompt) == (2, "Rate the day")
    assert len(table(question="0").item_rows) == 4


def test_questions_with_no_name_show_by_each_respondent_having_each_once():
    data = b"respondent,field,response\n1,Best,nap\n1,Worst,tea\n2,Best,run\n2,Worst,cake\n"
    with pytest.raises(IdeastackError, match="1 'Best', 2 'Worst'"):
        read_table(data, "long.csv")
    assert read_table(data, "long.csv", Choices(question="worst")).texts == ["tea", "cake"]


def test_questions_that_are_the_answers_or_that_never_recur_are_one_room():
    assert (
        len(read_table(b"name,question\nA,Why?\nB,Why?\nC,How?\nD,How?\n", "asked.csv", Choices(column="2")).texts) == 4
    )
    assert len(read_table(b"Why?\nWhy?\nHow?\nHow?\n", "asked.txt").texts) == 4
    assert read_table(b"question,answer\nWhy?,nap\nHow?,hike\n", "faq.csv").texts == ["nap", "hike"]


@pytest.mark.parametrize(
    "lines",
    [
        ["hike", "pizza\tand beer", "nap"],
        ["name\tdate", "hike", "nap"],
        ["pizza\tand beer"],
        ["pizza\tand beer", "nap"],
        ['"Free" lunch', '"unclosed', "nap"],
        ['"nap"', '"hike"'],
        ['a 12" pizza', "tea\tcake", '"why not', "nap"],
        ["time, money", "sleep, food", "tea, cake"],
        ["ideas,more time", "tea,cake", "nap"],
        ["red,green", "tea,cake", "sun,sea"],
        ["\thike", "\tnap"],
    ],
    ids=str,
)
def test_a_paste_is_lines(lines):
    table = read_table("\n".join(lines).encode(), "pasted.txt")
    assert table.is_list and table.texts == [line.strip() for line in lines]


@pytest.mark.parametrize(
    "text",
    [
        'Name\tWish\r\nAna\t"two\nlines"\r\nBen\tnap\r\n',
        '1\t"two\nlines"\n2\tnap',
        'Answer\n"two\nlines"\nnap',
        'Zeit,Wunsch\n2025-03-14,"two\nlines"\n2025-03-15,nap',
    ],
)
def test_copied_cells_are_a_table(text):
    table = read_table(text.encode(), "pasted.txt")
    assert not table.is_list and table.texts == ["two\nlines", "nap"]
