import csv
import io

import httpx2
import openpyxl
import pytest

from ideastack_formats.items import MAX_BYTES

SURVEY = b"Staff survey\nid,answer\n1,pizza\n2,=1+1\n3,\n4,Pizza\n"


@pytest.fixture
def api(service):
    with httpx2.Client(base_url=service.url, timeout=90, headers={"Prefer": "wait=60"}, trust_env=False) as client:
        yield client


def upload(api, path, data, name="survey.csv", **fields):
    return api.post(path, files={"file": (name, data)}, data=fields)


def job_from(api, data, **job):
    items = upload(api, "/v1/tables", data).json()["items"]
    return f"/v1/jobs/{api.post('/v1/jobs', json={'items': items, **job}).json()['id']}"


def rows(response):
    return list(csv.reader(io.StringIO(response.raise_for_status().content.decode("utf-8-sig"))))


def test_a_file_gives_its_columns_and_items(api):
    table = upload(api, "/v1/tables", SURVEY).json()
    assert (table["columns"], table["column"]) == (["id", "answer"], 2)
    assert table["items"] == ["pizza", "=1+1", "", "Pizza"]


def test_an_unclear_file_gives_its_columns_to_choose_from(api):
    data = "likes,dislikes,id\ncafé,rain,1\nsun,mud,2\n".encode("cp1252")
    table = upload(api, "/v1/tables", data, encoding="cp1252", column="").json()
    assert (table["samples"], table["column"], table["items"]) == (["café", "rain", "1"], None, None)
    assert upload(api, "/v1/tables", data, encoding="cp1252", column="DISLIKES").json()["items"] == ["rain", "mud"]


@pytest.mark.parametrize(
    ("data", "fields", "status", "field"),
    [
        (b"caf\xe9", {}, 422, "encoding"),
        (SURVEY, {"column": "none"}, 422, "column"),
        (SURVEY, {"header_rows": "many"}, 422, "header_rows"),
        (SURVEY, {"colum": "1"}, 422, "colum"),
        (b"PK\x03\x04 and no more", {}, 422, "file"),
        (b"a" * (MAX_BYTES + 1), {}, 413, "file"),
    ],
    ids=range(6),
)
def test_a_refusal_is_a_problem_that_names_the_field(api, data, fields, status, field):
    response = upload(api, "/v1/tables", data, **fields)
    assert (response.status_code, response.json()["field"]) == (status, field)


def test_a_reply_shows_the_first_rows_and_how_they_were_read(api):
    assert upload(api, "/v1/tables", b"Staff survey\n\nid,,answer\n1,,pizza\n").json()["preview"] == {
        "rows": [["Staff survey", "", ""], ["", "", ""], ["id", "", "answer"], ["1", "", "pizza"]],
        "header_rows": 3,
        "header": [3],
        "column": 3,
        "column_order": [3, 1],
        "sheets": [],
        "sheet": None,
        "questions": [],
        "question": None,
        "is_list": False,
    }
    preview = upload(api, "/v1/tables", b"\n" * 20 + (b"x" * 300 + b"\n") * 50, "pasted.txt").json()["preview"]
    assert preview["is_list"] and preview["rows"] == [[""]] * 20 + [["x" * 200]] * 5


def test_each_question_about_a_file_comes_with_its_rows(api):
    book = openpyxl.Workbook()
    book.active.append(["Spring"])
    sheet = book.create_sheet("Autumn")
    for row in [["Who", "Asked", "Said"], *([who, asked, "pizza"] for who in "AB" for asked in ("Food?", "Drink?"))]:
        sheet.append(row)
    book.save(file := io.BytesIO())

    def reply(**fields):
        return upload(api, "/v1/tables", file.getvalue(), "book.xlsx", **fields).json()

    problem = reply()
    assert (problem["field"], problem["preview"]["rows"], problem["preview"]["sheet"]) == ("sheet", [["Spring"]], None)
    problem = reply(sheet="1")
    assert (problem["field"], problem["preview"]["header_rows"]) == ("header_rows", None)
    assert reply(sheet="1", header_rows="1")["preview"]["sheets"] == ["Sheet", "Autumn"]
    problem = reply(sheet="2", header_rows="1")
    assert (problem["field"], problem["preview"]["questions"]) == ("question", ["Food?", "Drink?"])
    table = reply(sheet="2", header_rows="1", question="2", column="3")
    assert (table["items"], table["prompt"], table["preview"]["question"]) == (["pizza", "pizza"], "Drink?", 2)


def test_the_file_is_required(api):
    assert api.post("/v1/tables", data={"column": "1"}).json()["field"] == "file"


def test_an_export_with_the_file_is_that_table_with_the_groups(api):
    job = job_from(api, SURVEY)
    api.post(f"{job}/edits", json={"groups": [{"name": "=food", "items": ["0", "3"], "selected": True}]})
    exported = rows(upload(api, f"{job}/export", SURVEY))
    assert [row[0] for row in exported] == ["Staff survey", "id", "1", "2", "3", "4"]
    assert exported[2][3:] == ["'=food", "2", "TRUE"]
    response = upload(api, f"{job}/export", SURVEY, format="xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(response.content)).active["B4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert response.headers["Content-Disposition"] == "attachment; filename=groups.xlsx"
    assert upload(api, f"{job}/export", b"answer\ntea\ncoffee\n").json()["field"] == "file"


def test_an_export_needs_no_file_and_takes_its_format_in_any_way(api):
    job = job_from(api, SURVEY)
    assert [row[:2] for row in rows(api.post(f"{job}/export"))[:2]] == [["id", "text"], ["0", "pizza"]]
    for way in ("data", "params", "json"):
        assert api.post(f"{job}/export", **{way: {"format": "json"}}).json() == api.get(job).json()["result"]
    assert api.post(f"{job}/export", data={"format": "pdf"}).json()["field"] == "format"


def test_a_summary_is_exported_as_markdown_and_by_a_column(api):
    job = job_from(api, SURVEY)
    response = upload(api, f"{job}/export", SURVEY, format="markdown", by="id")
    assert "| Share (n=3) | id: 1 (n=1) |" in response.text
    assert response.headers["Content-Type"] == "text/markdown; charset=utf-8"
    assert response.headers["Content-Disposition"] == "attachment; filename=groups.md"
    assert upload(api, f"{job}/export", SURVEY, by="id").json()["field"] == "by"
    assert api.post(f"{job}/export", data={"format": "markdown", "by": "id"}).json()["field"] == "by"


def test_an_export_is_read_as_a_codebook_that_a_job_takes(api):
    job = job_from(api, SURVEY)
    api.post(f"{job}/edits", json={"groups": [{"name": "=food", "items": ["0", "1"]}]})
    for format in "csv", "xlsx", "json":
        exported = upload(api, f"{job}/export", SURVEY, format=format).content
        options = upload(api, "/v1/codebooks", exported, f"groups.{format}").json()
        assert {seed["name"]: sorted(seed["examples"]) for seed in options["seed_groups"]}["=food"] == ["=1+1", "pizza"]
    api.post("/v1/jobs", json={"items": ["pizza"], "options": options}).raise_for_status()
    unclear = b"likes,dislikes,group_name\nsun,rain,Weather\n"
    assert upload(api, "/v1/codebooks", unclear).json()["field"] == "column"
    chosen = upload(api, "/v1/codebooks", unclear, column="2").json()
    assert chosen == {"seed_groups": [{"name": "Weather", "examples": ["rain"]}]}
    assert api.post("/v1/codebooks").json()["field"] == "file"


def test_only_a_final_result_is_exported(api):
    job = api.post("/v1/jobs", json={"closes_in": 600}, headers={"Prefer": "wait=0"}).json()
    assert api.post(f"/v1/jobs/{job['id']}/export").status_code == 409
    api.delete(f"/v1/jobs/{job['id']}")
    assert api.post(f"/v1/jobs/{job['id']}/export").status_code == 404


def test_topics_are_exported_by_review(api):
    reviews = b"review\nGreat pizza and beer\nThe pizza was cold\n"
    exported = rows(upload(api, f"{job_from(api, reviews, options={'method': 'topics'})}/export", reviews))
    assert exported[0][-1] == "topics"
    assert len(exported) == 3 and all(row[-1] for row in exported)
