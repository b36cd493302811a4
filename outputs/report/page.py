"""report.html, for the authority."""

from dataclasses import dataclass
from pathlib import Path

from models.explanation.drivers import Drivers
from outputs.locale.translator import Translator
from outputs.pages.rendering import percent, write_page
from outputs.report import charts as report_charts
from outputs.stored.names import file_name
from outputs.stored.risk_model import SpeciesModel
from registries.species import species_named

RANKERS = {
    "forest": "Random forest",
    "logistic": "Logistic regression",
    "previous_violation": "Rule: previous violations",
    "longest_unvisited": "Rule: longest unvisited",
    "no_programme": "Rule: in neither BTS nor RAUS",
    "random": "Random choice",
}


@dataclass(frozen=True)
class SpeciesReport:
    name: str
    holdings: int
    model: SpeciesModel
    drivers: Drivers | None
    audit: list[dict]
    dairy: dict | None
    stability: dict | None
    partial: bool  # the extract lacks onward movements
    drifted: list[dict]


def write_report(path: Path, species: list[SpeciesReport], **context: object) -> None:
    species = sorted(species, key=lambda part: -part.holdings)
    write_page(
        path,
        "report/report.html",
        species=species,
        headlines={part.name: headline(part.name, part.model) for part in species},
        charts={part.name: _charts(part) for part in species},
        rankers=RANKERS,
        term=Translator().term,
        file_name=file_name,
        species_named=species_named,
        **context,
    )


def headline(species: str, model: SpeciesModel) -> str:
    """The result in one plain sentence."""
    index, evidence = model.index, model.evidence
    rule = Translator().term(evidence.rival)
    if index.why == "few_violations":
        return (
            f"The list for {species} follows a simple rule ({rule}) and gives no risk, because "
            f"{model.training['rows']:,} usable past visits, with a violation at "
            f"{model.training['at_risk']:,} holdings, are too few to train a model."
        )
    if evidence.verdict == "loses":
        return (
            f"The list for {species} follows a simple rule ({rule}) and gives no risk, because "
            "that rule clearly beat the forest in past years."
        )
    if evidence.verdict == "too_short":
        return (
            f"The history is too short to tell whether the forest's list for {species} beats a "
            "simple rule, so treat it as untested."
        )
    pooled = {row["ranker"]: row for row in evidence.pooled}
    forest, rival = (
        pooled[name]["lift_at_10_within_cantons"] for name in ("forest", evidence.rival)
    )
    years = (
        f"{len(evidence.years)} past years" if len(evidence.years) > 1 else "the one year tested"
    )
    found = (
        f"In {years}, the top tenth of each canton's list for {species} held "
        f"{percent(forest / 10, 0)} of the violations found, {forest:.1f} times a random choice"
    )
    best = f"the best simple rule ({rule}, {rival:.1f} times)"
    if evidence.verdict == "ties":
        return f"{found}, but the forest does not clearly beat {best}."
    if evidence.margin["auc_within_cantons_low"] <= 0:
        return f"{found}; the forest beats {best} overall, but not clearly within cantons."
    return f"{found}, and the forest beats {best}."


def _charts(part: SpeciesReport) -> dict[str, object]:
    charts = {}
    if part.model.evidence.gains:
        charts["backtest"] = report_charts.backtest_chart(part.model.evidence, RANKERS)
    if part.drivers:
        charts["beeswarm"] = report_charts.beeswarm(part.drivers)
        charts["waterfall"] = report_charts.waterfall(part.drivers)
        if part.drivers.patterns:
            charts["patterns"] = report_charts.patterns_chart(part.drivers)
    return dict(charts)
