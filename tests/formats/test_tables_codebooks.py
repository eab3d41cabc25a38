import io
import json

import openpyxl
import pytest

from ideastack_formats.items import Item
from ideastack_formats.options import MAX_EXAMPLES, MAX_SEEDS, Options, Seed
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Group, Result
from ideastack_formats.tables import Choices, read_table, write_result
from ideastack_formats.tables.codebooks import read_codebook

TEXTS = ["a long hike", "=1+1", "walk, far", "taxes", "rude", "'tis soup"]
ITEMS = [Item(id=str(at), text=text) for at, text in enumerate(TEXTS)]
RESULT = Result(
    groups=[
        Group(id="g1", name="a long hike", cohesion=None, items=[ITEMS[0], ITEMS[2]]),
        Group(id="g2", name="=1+1", cohesion=None, items=[ITEMS[1], ITEMS[5]]),
    ],
    ungrouped=[ITEMS[3]],
    hidden=[ITEMS[4]],
)
TWO_TEXTS = "likes,dislikes,group_name\nsun,rain,Weather\ntea,mud,Weather\n"


def source(header, row):
    return header + "".join(row.format(at=at, text=f'"{text}"') for at, text in enumerate([*TEXTS, "withdrawn"]))


def codes(data, name="codes.csv", hints=(), **choices):
    seeds = read_codebook(data.encode() if isinstance(data, str) else data, name, Choices(**choices), hints).seeds()
    return {seed["name"]: seed["examples"] for seed in seeds}


@pytest.mark.parametrize(("format", "suffix"), [("csv", "csv"), ("csv", "tsv"), ("xlsx", "xlsx"), ("json", "json")])
@pytest.mark.parametrize(
    ("original", "column"),
    [
        (None, None),
        (source("", "{at},{text}\n"), "2"),
        (source("Staff survey\n\nid;answer\n", "{at};{text}\n"), None),
        (source("answer,group_name,hidden\n", "{text},old,TRUE\n"), "answer"),
        (source("name,Why?,What else?\n", "Ana,no reason {at} at all,{text}\n"), "3"),
        (source('StartDate,Q1\nStart Date,Plans?\n"{""ImportId"":1}",{}\n', "2026-01-02,{text}\n"), "Q1"),
    ],
    ids=["no file", "no header", "title", "group_name_2", "two questions", "Qualtrics"],
)
def test_an_export_is_the_results_codebook(format, suffix, original, column):
    table = original and read_table(original.encode(), "in.csv", Choices(column=column))
    written = write_result(RESULT, format, table, "\t" if suffix == "tsv" else None)
    assert read_codebook(written, f"groups.{suffix}").seeds() == RESULT.codebook()


def test_the_hosts_corrections_count():
    book = openpyxl.load_workbook(io.BytesIO(write_result(RESULT, "xlsx")))
    sheet = book["Answers"]
    sheet["D2"], sheet["D3"], sheet["D4"], sheet["D5"], sheet["D6"], sheet["D7"] = (
        "Walks",
        None,
        "walks ",
        1040,
        "x",
        "",
    )
    sheet["J1"], sheet["J2"] = "my notes", "check this one"
    book.create_sheet("Pivot", 0).append(["group_name", "count"])
    book.save(file := io.BytesIO())
    assert codes(file.getvalue()) == {"Walks": ["a long hike", "walk, far"], "1040": ["taxes"]}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("Name,Text\nPay,more money\nFood,soup\npay,a raise\n", {"Pay": ["more money", "a raise"], "Food": ["soup"]}),
        ("Codes of 2026\n\ncode;example\nPay;money\n;a raise\nFood;\n", {"Pay": ["money", "a raise"], "Food": []}),
        ("code,name,example\n1,Pay,money\n2,Food,soup\n", {"Pay": ["money"], "Food": ["soup"]}),
        ("name,answer,code\nAna,money,Pay\nBen,no idea,\n", {"Pay": ["money"]}),
        ("answer,codes\nmoney,Pay\nfree soup,Pay; Food\n", {"Pay": ["money"], "Food": []}),
        ("name,description\nPay,about money\nFood,the canteen\n", {"Pay": ["about money"], "Food": ["the canteen"]}),
        ("hidden,group_name,text\nFALSE,Pay,money\nTRUE,Pay,rude\n,pay.,a raise\n", {"Pay": ["money", "a raise"]}),
        ("code\nPay\nFood\n", {"Pay": [], "Food": []}),
        ('[{"code": "Pay", "example": "money"}]', {"Pay": ["money"]}),
        ('[{"name": "Pay", "examples": ["money"]}]', {"Pay": ["money"]}),
        ('{"seed_groups": ["Food", {"name": "Pay", "examples": ["money"]}]}', {"Pay": ["money"], "Food": []}),
        ('{"result": {"groups": [{"name": "Pay", "items": [{"text": "money"}]}]}}', {"Pay": ["money"]}),
    ],
)
def test_a_plain_table_or_a_list_of_seeds_is_a_codebook(data, expected):
    assert codes(data, "codes") == expected


def test_a_hint_is_taken_where_it_fits_and_a_choice_always():
    assert (
        codes(TWO_TEXTS, hints=["Q3", "3", "DISLIKES"]) == codes(TWO_TEXTS, column="2") == {"Weather": ["rain", "mud"]}
    )


def test_the_column_that_named_the_groups_comes_before_a_hint():
    assert codes(TWO_TEXTS.replace("Weather", "rain"), hints=["likes"]) == {"rain": ["rain", "mud"]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TWO_TEXTS, "column: It is not clear which column"),
        ("name,answer\nAna,hike\nBen,soup\n", "file: No column holds the codes"),
        ("text,group_name\nhike,\n", "file: It has no groups"),
        ('{"groups": [{"items": []}]}', "file.groups.0.name"),
        ('{"groups": ', "not valid JSON"),
        ("", "empty"),
    ],
)
def test_a_refusal_names_its_cause(data, message):
    with pytest.raises(IdeastackError, match=message):
        codes(data, "codes")


def test_a_large_codebook_fits_a_job_and_other_seeds_stay():
    seeds = [{"name": f"code {at}", "examples": [f"{at} {n}" for n in range(50)]} for at in range(MAX_SEEDS + 1)]
    codebook = read_codebook(json.dumps(seeds).encode())
    options = Options(seed_groups=codebook.seeds(beside=[Seed(name="Mine"), Seed(name="CODE 7", examples=["x"])]))
    assert options.seed_names[:2] == ["Mine", "CODE 7"] and options.seeds[1].examples[:2] == ["x", "7 0"]
    assert (len(options.seeds), sum(len(seed.examples) for seed in options.seeds)) == (MAX_SEEDS, MAX_EXAMPLES)
    assert "500 largest" in codebook.summary
