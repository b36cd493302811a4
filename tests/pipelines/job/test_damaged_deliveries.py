"""A damaged delivery gives the clean result, missing values with a notice, or a named stop."""

import re
import shutil
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from features.catalogue import describe
from features.declaration import MOVEMENTS
from features.history import declarations as history
from features.inspections.measures import known_visits
from pipelines.job.inputs import snapshots_at
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.checks.gaps import Gap
from registries.errors import UserError
from registries.extracts.quality import assess_quality
from registries.tables import TABLES
from tests.running import simulated

AS_OF = date(2023, 1, 1)
# These set a farm's records against what is usual among all known ones, which any gap moves.
AGAINST_ALL_FARMS = {feature.label for feature in history.FEATURES}


@dataclass(frozen=True)
class Outcome:
    features: dict[str, pd.DataFrame]
    results: pd.Series
    gaps: list[Gap]


def outcome(folder):
    with open_extracts(folder, Settings()) as extracts:
        extracts.resolve_as_of(AS_OF)
        extracts.require_whole_inspections(AS_OF)
        visits = known_visits(extracts, AS_OF).set_index(["holding_id", "species", "inspected_on"])
        return Outcome(
            {name: own.features for name, own in snapshots_at(extracts, AS_OF, Settings()).items()},
            visits["violation"],
            assess_quality(extracts, AS_OF).gaps,
        )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    shape = {"holdings": 500, "cantons": 2, "years": 4, "herd_scale": 0.2, "violation_rate": 0.3}
    folder = simulated(tmp_path_factory.mktemp("clean") / "extracts", seed=5, **shape)
    return folder, outcome(folder)


@dataclass(frozen=True)
class Delivery:
    folder: object
    random: np.random.Generator

    def read(self, table):
        return pd.read_csv(self.folder / f"{table}.csv", dtype=str, keep_default_na=False)

    def write(self, table, rows):
        rows.to_csv(self.folder / f"{table}.csv", index=False)

    def in_one_canton(self, holdings):
        cantons = self.read("holdings").set_index("holding_id")["canton"]
        return holdings.map(cantons) == self.random.choice(sorted(set(cantons)))


def without_years(table, years):
    def damage(delivery):
        rows, declared = delivery.read(table), TABLES[table]
        lost = rows[declared.dated_by or "year"].str[:4].isin(years)
        lost &= delivery.in_one_canton(rows[declared.holding_columns[-1]])
        delivery.write(table, rows[~lost])
        if "animal_id" in rows:  # other cantons' buyers cannot know what these animals' lives lack
            holders = rows.loc[rows["animal_id"].isin(rows.loc[lost, "animal_id"]), "holding_id"]
            return set(holders) - set(rows.loc[lost, "holding_id"])
        return None

    return damage


def control_points(delivery):
    rows = delivery.read("inspections")
    passed = rows.assign(violation="Pass")
    delivery.write("inspections", pd.concat([passed, rows, passed]).sample(frac=1, random_state=1))


def exported_twice(delivery):
    rows = delivery.read("inspections")
    delivery.write(
        "inspections", pd.concat([rows, rows.sample(frac=0.5, random_state=delivery.random)])
    )


def counts_and_never_inspected(delivery):
    rows = delivery.read("inspections")
    failed = rows["violation"].str.lower().isin(["1", "true"])
    rows["violation"] = failed * delivery.random.integers(1, 6, len(rows))
    never = delivery.read("holdings")[["holding_id"]].assign(inspected_on="1900-01-01")
    delivery.write("inspections", pd.concat([rows, never]))


def reused_numbers(delivery):
    for table in ("inspections", "findings"):
        rows = delivery.read(table)
        delivery.write(table, rows.assign(inspection_id=rows["inspection_id"].str[-2:]))


def findings_of_some_years(*years):
    def damage(delivery):
        visits, findings = delivery.read("inspections"), delivery.read("findings")
        kept = visits.loc[visits["inspected_on"].str[:4].isin(years), "inspection_id"]
        delivery.write("inspections", visits.drop(columns="violation"))
        delivery.write("findings", findings[findings["inspection_id"].isin(kept)])

    return damage


def cut(table):
    def damage(delivery):
        path = delivery.folder / f"{table}.csv"
        lines = path.read_text().splitlines(keepends=True)
        last = delivery.random.integers(len(lines) // 2, len(lines))
        within = delivery.random.integers(1, lines[last].rindex(","))
        path.write_text("".join(lines[:last]) + lines[last][:within])

    return damage


def future_dates(delivery):
    for table in ("inspections", "cattle_events", "pig_transports"):
        rows = delivery.read(table)
        ahead = rows.sample(1, random_state=delivery.random)
        delivery.write(
            table, pd.concat([rows, ahead.assign(**{TABLES[table].dated_by: "2092-06-01"})])
        )


def zeros_lost(table, share):
    def damage(delivery):
        for path in delivery.folder.glob("*.csv"):
            rows = delivery.read(path.stem)
            padded = (path.stem != table) | (delivery.random.random(len(rows)) > share)
            for column in rows.columns.intersection(TABLES[path.stem].holding_columns):
                digits = rows[column].str.replace(r"\D", "", regex=True).str.lstrip("0")
                rows[column] = digits.mask(padded & (digits != ""), "0" + digits)
            delivery.write(path.stem, rows)

    return damage


def totals(delivery):
    for table in ("holdings", "inspections", "livestock", "farm_structure", "pig_transports"):
        rows = delivery.read(table)
        label = delivery.random.choice(["Total", "Summe", "Grand Total"])
        total = pd.DataFrame([[label, len(rows)]], columns=rows.columns[:2])
        delivery.write(table, pd.concat([rows, total]))


def dates_as(form):
    def damage(delivery):
        for table, column in [("inspections", "inspected_on"), ("pig_transports", "event_date")]:
            rows = delivery.read(table)
            delivery.write(table, rows.assign(**{column: form(pd.to_datetime(rows[column]))}))

    return damage


def in_utc(days):
    midnight = days.dt.tz_localize("Europe/Zurich")
    return midnight.dt.tz_convert("UTC").dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def in_a_workbook(edit, **options):
    def damage(delivery):
        rows = delivery.read("inspections").sort_values("kind", ignore_index=True)
        (delivery.folder / "inspections.csv").unlink()
        with xlsxwriter.Workbook(delivery.folder / "inspections.xlsx", options) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([rows.columns, *rows.to_numpy()]):
                sheet.write_row(number, 0, row)
            edit(book, sheet, rows, delivery.random)

    return damage


def error_cells(book, sheet, rows, random):
    for row in random.choice(len(rows), len(rows) // 20):
        sheet.write_formula(row + 1, rows.columns.get_loc("violation"), "=1/0", None, "#DIV/0!")


def merged_cells(book, sheet, rows, random):
    column = rows.columns.get_loc("kind")
    for kind, own in rows.groupby("kind").groups.items():
        if len(own) > 1:
            sheet.merge_range(own[0] + 1, column, own[-1] + 1, column, kind, book.add_format())


def days_from_1904(book, sheet, rows, random):
    days = (pd.to_datetime(rows["inspected_on"]) - pd.Timestamp("1904-01-01")).dt.days
    sheet.write_column(1, rows.columns.get_loc("inspected_on"), days)


def second_sheet(book, sheet, rows, random):
    book.add_worksheet().write_row(0, 0, rows.columns[::-1])


def abroad(delivery):
    rows = delivery.read("holdings")
    rows.loc[delivery.random.random(len(rows)) < 0.3, "holding_type"] = "12"
    delivery.write("holdings", rows.assign(canton="Provincie " + rows["canton"]))


DAMAGES = {
    **{
        f"{table} lacks {' and '.join(years)} in a canton": (without_years(table, years), None)
        for table, years in [
            ("programmes", ["2022"]),
            ("programmes", ["2021"]),
            ("livestock", ["2022"]),
            ("farm_structure", ["2021", "2022"]),
            ("cattle_events", ["2022"]),
            ("cattle_events", ["2020"]),
            ("pig_transports", ["2022"]),
            ("indicators", ["2022"]),
        ]
    },
    "a canton's last visits": (without_years("inspections", ["2022"]), "inspections has a gap"),
    "control points": (control_points, None),
    "exported twice": (exported_twice, None),
    "counts and never inspected": (counts_and_never_inspected, None),
    "reused numbers": (reused_numbers, "whose finding"),
    "no findings": (findings_of_some_years(), "findings: it has no rows"),
    "findings end early": (findings_of_some_years("2019", "2020"), None),
    **{f"{table} is cut": (cut(table), "cut off") for table in ("holdings", "cattle_events")},
    "future dates": (future_dates, None),
    "zeros lost in holdings": (zeros_lost("holdings", 1), "leading zeros"),
    "zeros lost in some visits": (zeros_lost("inspections", 0.05), "leading zeros"),
    "totals": (totals, None),
    "two-digit years": (dates_as(lambda days: days.dt.strftime("%d.%m.%y")), None),
    "times in UTC": (dates_as(in_utc), None),
    "error cells": (in_a_workbook(error_cells), "#DIV/0!"),
    "merged cells": (in_a_workbook(merged_cells), None),
    "days from 1904": (in_a_workbook(days_from_1904, date_1904=True), None),
    "a second sheet": (in_a_workbook(second_sheet), "could each be the table"),
    "another country": (abroad, "Whose codes"),
}


QUICK = [(name, 0) for name in list(DAMAGES)[::4]]
TRIALS = [(name, seed) for name in DAMAGES for seed in (0, 1) if (name, seed) not in QUICK]


@pytest.mark.parametrize(
    ("name", "seed"), [*QUICK, *(pytest.param(*trial, marks=pytest.mark.slow) for trial in TRIALS)]
)
def test_no_damage_gives_a_silent_wrong_result(world, tmp_path, name, seed):
    source, clean = world
    damage, cause = DAMAGES[name]
    folder = shutil.copytree(source, tmp_path / "extracts")
    traded_with = damage(Delivery(folder, np.random.default_rng([seed, *name.encode()])))
    try:
        found = outcome(folder)
    except UserError as stop:
        assert cause and re.search(cause, str(stop)), str(stop)
        return
    assert not clean.gaps
    assert found.results.index.equals(clean.results.index)
    assert (found.results == clean.results).all()  # or not known
    assert found.gaps or not found.results.isna().any()
    for species, features in found.features.items():
        assert found.gaps or features.index.equals(clean.features[species].index)
        right, given = clean.features[species].align(features, join="inner", axis=0)
        for column in right:
            values = given.get(column, pd.Series(np.nan, given.index))
            sound = (values == right[column]) | (values.isna() & right[column].isna())
            sound |= values.isna() & bool(found.gaps)
            if describe(column).table == MOVEMENTS:
                sound |= given.index.isin(traded_with or ())
            if found.results.isna().any() and re.match("(other_)?violation", column):
                continue  # these rest on the years whose results are known
            if found.gaps and describe(column).label in AGAINST_ALL_FARMS:
                continue
            assert sound.all(), column
