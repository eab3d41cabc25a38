"""Faults that users have met, and more of the same kinds in twelve languages. All cases are model-written.

A `must` has to pass. An `aim` is expected to fail; once it passes, this suite fails until it is made a `must`.
"""

import json
from pathlib import Path

import pytest

import ideastack

# These are still required, and not met. docs/grouping.md names both kinds under "Where it fails".
UNMET = {
    "real_rooms:25": 'The encoder puts "no fuel costs" with "no emissions", and not with "saves money"',
    "grouping_languages:25": 'The encoder does not know the Norwegian "valp"',
}


def cases():
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl")):
        for line, case in enumerate(map(json.loads, path.read_text(encoding="utf-8").strip().split("\n")), 1):
            place = f"{path.stem}:{line}"
            reason = UNMET.get(place) if case["level"] == "must" else "A goal, not a promise"
            marks = [pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)] if reason else []
            yield pytest.param(case, id=f"{place} {case['kind']}", marks=marks)


@pytest.mark.parametrize("case", list(cases()))
def test_a_case_is_grouped_as_a_person_would(case):
    result = ideastack.group(case["answers"], prompt=case["prompt"])
    label = dict(zip(case["answers"], result.labels, strict=True))
    shown = {group.name: [item.text for item in group.items] for group in result.groups}
    found = [{label[text] for text in texts} for texts in case["together"]]
    assert all(len(labels) == 1 and -1 not in labels for labels in found), shown
    assert len(set().union(*found)) == len(found), shown
    for texts in case.get("apart", []):
        grouped = [label[text] for text in texts if label[text] >= 0]
        assert len(set(grouped)) == len(grouped), shown
    assert all(label[text] == -1 for text in case["alone"]), shown
    assert set(case.get("names", [])) <= shown.keys()
