"""report.html, for the authority."""

from pathlib import Path

from models.assessment import Assessment
from models.evaluation.metrics import Estimate
from models.learning import SpeciesModel
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from outputs.report import charts
from outputs.stored.names import file_name
from registries.species import species_named

RANKERS = {
    "index": "Index",
    "forest": "Forest alone",
    "logistic": "Linear part alone",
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
    """The result in plain words, all of it by one measure: the AUC within cantons."""
    index, evidence = model.index, model.evidence
    rule = Translator().term(evidence.rival)
    causes = {
        "few_violations": f"{model.training.rows:,} usable past visits, with a violation at "
        f"{model.training.at_risk:,} holdings, are too few to train a model",
        "rule_won": "that rule clearly beat the model in past years",
    }
    sentences = []
    if cause := causes.get(index.why):
        sentences.append(
            f"The list for {species} follows a simple rule ({rule}) and gives no risk, "
            f"because {cause}."
        )
    subject = "that rule" if cause else f"the list for {species}"
    if model.standing == "untested":
        untested = f"The history is too short to test {subject}, so treat it as untested."
        return " ".join([*sentences, untested])
    count = len(evidence.years)
    alike = "canton and inspector" if evidence.by_inspector else "canton"
    sentences.append(
        f"In {f'{count} past years' if count > 1 else 'the one year tested'}, {subject} put a farm "
        f"with a violation above one without, of the same {alike}, in "
        f"{_pairs(evidence.auc_of(index.ranker))} of cases, where chance gives 50%."
    )
    best = f"the best simple rule ({rule}), at {_pairs(evidence.auc_of(evidence.rival))}"
    if model.standing == "worse":
        sentences.append("That is worse than chance, so this list chooses no visits.")
    elif model.standing == "unclear":
        sentences.append("That is not clearly better than chance.")
    elif evidence.margin and not cause:
        wins = evidence.verdict == "wins" and evidence.margin.within_cantons.low > 0
        sentences.append(f"It {'beats' if wins else 'does not clearly beat'} {best}.")
    return " ".join(sentences)


def _pairs(auc: Estimate) -> str:
    return f"{auc.value:.1%} (95% interval {auc.low:.1%} to {auc.high:.1%})"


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
