"""report.html, for the authority."""

from pathlib import Path

from models.assessment import Assessment
from models.learning import SpeciesModel
from outputs.locale.translator import Translator
from outputs.pages.rendering import percent, write_page
from outputs.report import charts
from outputs.stored.names import file_name
from registries.species import species_named

RANKERS = {
    "forest": "Random forest",
    "logistic": "Logistic regression",
    "previous_violation": "Rule: previous violations",
    "longest_unvisited": "Rule: longest unvisited",
    "no_programme": "Rule: in neither BTS nor RAUS",
    "random": "Random choice",
}


def write_report(path: Path, species: list[Assessment], **context: object) -> None:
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
            f"{model.training.rows:,} usable past visits, with a violation at "
            f"{model.training.at_risk:,} holdings, are too few to train a model."
        )
    if evidence.verdict == "loses":
        return (
            f"The list for {species} follows a simple rule ({rule}) and gives no risk, because "
            "that rule clearly beat the forest in past years."
        )
    if evidence.margin is None:
        return (
            f"The history is too short to tell whether the forest's list for {species} beats a "
            "simple rule, so treat it as untested."
        )
    lifts = {row.ranker: row.within_cantons.lift_at_10.value for row in evidence.pooled}
    forest, rival = lifts["forest"], lifts[evidence.rival]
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
    if evidence.margin.within_cantons.low <= 0:
        return f"{found}; the forest beats {best} overall, but not clearly within cantons."
    return f"{found}, and the forest beats {best}."


def _charts(part: Assessment) -> dict[str, object]:
    drawn = {}
    if part.model.evidence.gains:
        drawn["backtest"] = charts.backtest_chart(part.model.evidence, RANKERS)
    if part.drivers:
        drawn["beeswarm"] = charts.beeswarm(part.drivers)
        drawn["waterfall"] = charts.waterfall(part.drivers)
        if part.drivers.patterns:
            drawn["patterns"] = charts.patterns_chart(part.drivers)
    return dict(drawn)
