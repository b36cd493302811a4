"""What counts as one visit, and when its result is known."""

from datetime import date

import pandas as pd
import pytest

from features.inspections.labels import label_holdings
from features.inspections.measures import known_visits
from features.settings import FeatureSettings
from registries.errors import UserError
from tests.tables import extracts, holdings

TODAY = date(2025, 1, 1)
HEADER = "holding_id,species,inspected_on,violation\n"
NUMBERED = """
    holding_id,species,inspected_on,inspection_id
    A,cattle,2024-02-01,7
    B,cattle,2024-06-01,7
"""


def visits(as_of=TODAY, **tables):
    with extracts(holdings=holdings("ABCD"), **tables) as loaded:
        return known_visits(loaded, as_of)


def results(**tables):
    return [None if result is pd.NA else result for result in visits(**tables)["violation"]]


def test_the_rows_of_one_day_are_one_visit():
    [visit] = visits(
        inspections="""
            holding_id,species,inspected_on,inspection_id,violation,kind,announced,visit_id
            A,cattle,2024-02-01,7,no,follow_up,,
            A,cattle,2024-02-01,7,yes,routine,no,V1
            A,cattle,2024-02-01,,no,,,
        """,
        findings="inspection_id,category,severity\n7,water,severe\n7,light,substantial",
    ).itertuples()
    assert (visit.violation, visit.announced, visit.visit_id) == (True, False, "V1")
    assert (visit.kind, list(visit.kinds)) == ("routine", ["follow_up", "routine"])
    assert (list(visit.findings), visit.severity) == (["light", "water"], "severe")


def test_a_row_reported_later_changes_the_visit_only_from_then():
    rows = """
        holding_id,species,inspected_on,violation,reported_on
        A,cattle,2024-12-01,,2024-12-01
        A,cattle,2024-12-01,yes,2025-01-01
    """
    assert results(inspections=rows) == [None]
    assert results(inspections=rows, as_of=date(2025, 1, 2)) == [True]


def test_pending_and_never_inspected_are_no_bad_rows_and_no_labels():
    rows = "A,cattle,2024-02-01,Fail\nB,cattle,9999-12-31,\nB,,,\nC,cattle,2024-12-01,offen"
    with extracts(holdings=holdings("ABC"), inspections=HEADER + rows) as loaded:
        assert loaded.reports["inspections"].problems == ()
        assert known_visits(loaded, TODAY)["holding_id"].tolist() == ["A", "C"]
        labels = label_holdings(loaded, "cattle", (date.min, TODAY), TODAY, FeatureSettings())
    assert labels["at_risk"].to_dict() == {"A": True}


def test_an_empty_result_beside_written_passes_is_pending_despite_findings():
    assert results(
        inspections="""
            holding_id,species,inspected_on,inspection_id,violation
            A,cattle,2024-02-01,1,no
            B,cattle,2024-12-01,2,
            C,cattle,2024-12-01,3,
        """,
        findings="inspection_id,category\n3,water",
    ) == [False, None, True]


@pytest.mark.parametrize("cells", [("Pass", "FAIL", "failed"), ("0", "1", "12")])
def test_results_are_read_from_words_and_counts(cells):
    rows = [f"{farm},cattle,2024-02-01,{cell}" for farm, cell in zip("ABC", cells, strict=True)]
    assert results(inspections=HEADER + "\n".join(rows)) == [False, True, True]


@pytest.mark.parametrize("column, value", [("holding_id", "B"), ("inspected_on", "2024-06-01")])
def test_a_finding_says_which_visit_of_its_number_is_meant(column, value):
    findings = f"inspection_id,category,{column}\n7,water,{value}"
    assert results(inspections=NUMBERED, findings=findings) == [False, True]


@pytest.mark.parametrize(
    "inspections, findings, cause",
    [
        (NUMBERED, "inspection_id,category\n7,water", "whose finding"),
        (NUMBERED, "inspection_id,category", "has no rows"),
        (HEADER + "A,cattle,2024-02-01,1\nB,cattle,2024-02-01,2", None, "neither yes nor no"),
        (HEADER + "A,cattle,,yes", None, "required value is empty"),
        (HEADER + "\n".join(f"A,cattle,20{n:02}-02-01," for n in range(20)), None, "write no"),
    ],
)
def test_results_that_cannot_be_told_stop(inspections, findings, cause):
    with pytest.raises(UserError, match=cause):
        visits(inspections=inspections, **({"findings": findings} if findings else {}))
