"""Faults that users of other tools have reported, and more of the same kinds. All cases are model-written."""

import json
from pathlib import Path

import pytest

import ideastack

AN_AIM = pytest.mark.xfail(reason="A goal, not a promise", strict=False)
CASES = [
    pytest.param(
        case,
        id=f"{path.stem}:{line} {case['kind']}",
        marks=[] if case["level"] == "must" or (path.stem == "grouping" and "opposite" in case["kind"]) else [AN_AIM],
    )
    for path in sorted((Path(__file__).parents[1] / "cases").glob("grouping*.jsonl"))
    for line, case in enumerate(map(json.loads, path.read_text(encoding="utf-8").strip().split("\n")), 1)
]


@pytest.mark.parametrize("case", CASES)
def test_a_case_is_grouped_as_a_person_would(case):
    result = ideastack.group(case["answers"], prompt=case["prompt"])
    label = dict(zip(case["answers"], result.labels, strict=True))
    shown = [[item.text for item in group.items] for group in result.groups]
    found = [{label[text] for text in texts} for texts in case["together"]]
    assert all(len(labels) == 1 and -1 not in labels for labels in found), shown
    assert len(set().union(*found)) == len(found), shown
    assert all(label[text] == -1 for text in case["alone"]), shown
