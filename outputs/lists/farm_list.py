"""What a canton's files are made from, and that put into words."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from models.planning.ledger import OPEN_STATES
from models.planning.tours.settings import TourSettings
from outputs.locale.translator import Translator
from registries.checks.gaps import Gap
from registries.settings import TableMapping

TABLES = ("farms", "reasons", "visits", "plan", "duties", "contacts")


@dataclass(frozen=True)
class FarmList:
    as_of: date
    plan_from: date
    synthetic: bool
    why: dict[str, str]  # species -> why it has its ranker
    farms: pd.DataFrame  # one row per holding and species
    reasons: pd.DataFrame
    visits: pd.DataFrame  # past ones
    plan: pd.DataFrame
    duties: pd.DataFrame
    gaps: tuple[Gap, ...] = ()
    contacts: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["holding_id"]))
    tours: TourSettings = field(default_factory=TourSettings)
    own_codes: TableMapping | None = None  # for visits.csv

    def provenance(self, _: Translator) -> list[str]:
        synthetic = [_("Synthetic data: these farms do not exist.")] * self.synthetic
        return [_("As of {day}", day=_.day(self.as_of)), *synthetic]

    def contacts_by_holding(self) -> dict[str, list[tuple[str, str]]]:
        contacts = defaultdict(list)
        for name, values in self.contacts.set_index("holding_id").items():
            known = values.dropna()
            for holding, value in zip(known.index.tolist(), known.tolist(), strict=True):
                contacts[holding].append((name, value))
        return dict(contacts)

    def with_contacts(self, table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """`table` and the contacts of the holdings in `rows`, which is in the same order."""
        contacts = self.contacts.set_index("holding_id").reindex(rows["holding_id"])
        taken = {name: f"{name} (contact)" for name in table}
        return table.join(contacts.set_axis(table.index).rename(columns=taken))

    def by_canton(self) -> dict[str, FarmList]:
        """Each part names its own canton's holdings only."""
        placed = pd.concat(
            f[["holding_id", "canton"]] for f in (self.farms, self.plan, self.duties)
        )
        canton_of = placed.dropna().drop_duplicates("holding_id").set_index("holding_id")["canton"]
        frames = {name: getattr(self, name) for name in TABLES}
        rows = {
            name: frame.groupby(canton_of.reindex(frame["holding_id"]).to_numpy()).indices
            for name, frame in frames.items()
        }
        return {
            canton: replace(self, **{n: frames[n].iloc[rows[n].get(canton, [])] for n in TABLES})
            for canton in sorted(canton_of.unique())
        }

    def of_canton_of(self, holding: str) -> FarmList:
        """With the lists that the holding is on."""
        own = self.farms[self.farms["holding_id"] == holding]
        return replace(self, farms=self.farms.merge(own[["canton", "species"]]))

    @property
    def open_duties(self) -> pd.DataFrame:
        is_open = self.duties["state"].isin(OPEN_STATES)
        return self.duties[is_open].sort_values(["due_on", "holding_id"])

    def renamed(self, numbers: dict[str, str]) -> FarmList:
        """With other numbers for its holdings and inspectors."""

        def real(frame: pd.DataFrame) -> pd.DataFrame:
            names = frame.columns.intersection(["holding_id", "inspector_id"])
            return frame.assign(
                **{n: frame[n].map(numbers).astype("str").fillna(frame[n]) for n in names}
            )

        changed: dict[str, Any] = {name: real(getattr(self, name)) for name in TABLES}
        return replace(self, **changed)


def thin_notes(farms: pd.DataFrame, _: Translator) -> pd.Series:
    """Where a farm's data is thin."""
    notes = {
        "thin_herd": _("Few animals or movements on record, so its rates are uncertain."),
        "thin_age": _("Opened less than a year ago."),
        "thin_census": _("No recent farm census."),
        "thin_visits": _("No past visit on record."),
    }
    flags = farms[list(notes)].to_numpy(bool).tolist()
    return pd.Series([" ".join(compress(notes.values(), row)) for row in flags], farms.index, "str")


def ties(farms: pd.DataFrame) -> pd.Series:
    """Whether a farm shares its score with another of its list, so that a lottery placed it."""
    return farms.duplicated(["canton", "species", "score"], keep=False)


def visit_results(visits: pd.DataFrame, _: Translator) -> pd.Series:
    results = np.full(len(visits), _("no violation"), object)
    results[visits["violation"].isna().to_numpy()] = _("result not known")
    found = visits["violation"].to_numpy(bool, na_value=False)
    results[found] = [
        _("violation") + (": " + ", ".join(map(_.term, findings)) if len(findings) else "")
        for findings in visits.loc[found, "findings"]
    ]
    return pd.Series(results, visits.index, "str")


def complaint_text(received_on: date, note: str | None, _: Translator) -> str:
    heading = _("Complaint of {day}", day=_.day(received_on))
    return f"{heading}." if pd.isna(note) else f"{heading}: {note}"


def cautions(farm_list: FarmList, _: Translator) -> list[str]:
    """What every list must say about itself."""
    notes = []
    if farm_list.synthetic:
        notes.append(_("Synthetic data: these farms do not exist."))
    missing = _(
        "The table {table} has a gap from {start} to {end}. What rests on these records counts as "
        "missing, so this list is less reliable."
    )
    notes += [
        missing.format(table=gap.table, start=_.day(gap.start), end=_.day(gap.end))
        for gap in farm_list.gaps
        if any(map(gap.concerns, farm_list.farms["canton"].unique()))
    ]
    explanations = {
        "few_violations": _(
            "The list for {species} follows a simple rule ({rule}) and gives no risk: "
            "there are too few violations to train a model."
        ),
        "rule_won": _(
            "The list for {species} follows a simple rule ({rule}) and gives no risk: "
            "that rule did better than the model in past years."
        ),
    }
    for species, ranker in farm_list.farms.groupby("species")["ranker"].first().items():
        if explanation := explanations.get(farm_list.why[species]):
            notes.append(explanation.format(species=_.term(species), rule=_.term(ranker)))
    doubts = {
        "untested": _(
            "The list for {species} is untested: the history is too short to tell whether it is "
            "better than chance."
        ),
        "unclear": _(
            "In past years, the list for {species} did not do clearly better than chance."
        ),
        "worse": _(
            "In past years, the list for {species} did worse than chance, so it chooses no visits."
        ),
    }
    for species, standing in farm_list.farms.groupby("species")["standing"].first().items():
        if doubt := doubts.get(standing):
            notes.append(doubt.format(species=_.term(species)))
    return notes


def disclaimer(_: Translator) -> str:
    return _(
        "Risk is the estimated chance that a routine visit within 12 months finds a violation. "
        "The reasons are statistical associations. They show neither a cause nor any wrongdoing."
    )
