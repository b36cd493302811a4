"""The page and its chart."""

from datetime import date
from pathlib import Path

import numpy as np
from markupsafe import Markup

from models.assessment import Assessment
from models.planning.outlook import Curve, Outlook
from models.planning.summary import CantonPlan, Outcomes
from outputs.locale.translator import Translator
from outputs.pages.charts import BLUE, GREY, embed, house_style, new_figure
from outputs.pages.rendering import write_page
from outputs.summary import answers
from registries.extracts.quality import Quality


def write_summary(
    path: Path,
    species: list[Assessment],
    plan: CantonPlan,
    outlook: Outlook,
    outcomes: Outcomes,
    dayless: int,
    quality: Quality,
    fates: dict[str, int],
    as_of: date,
    synthetic: bool,
    _: Translator,
) -> None:
    species = sorted(species, key=lambda part: -part.holdings)
    write_page(
        path,
        "summary/page.html",
        _=_,
        language=_.language,
        as_of=as_of,
        synthetic=synthetic,
        plan=plan,
        dayless=dayless,
        years=outlook.years,
        trust=[*(answers.trust(part, _) for part in species), answers.in_practice(outcomes, _)],
        gain=answers.gain(outlook, plan, species, _),
        capacity=answers.other_capacities(outlook.curve, _),
        chart=outlook.curve and _chart(outlook.curve, _),
        fairness=answers.fairness(species, _),
        data=answers.data_faults(quality, fates, _),
    )


@house_style
def _chart(curve: Curve, _: Translator) -> Markup:
    count = min(max(3 * (curve.planned - curve.owed), curve.planned // 2, 10), len(curve.by_list))
    visits, figure = curve.owed + np.arange(count), new_figure(7, 2.3)
    axes = figure.subplots()
    axes.plot(visits, curve.by_list[:count], color=BLUE, label=_("Additional visits from the list"))
    axes.plot(visits, curve.by_lot[:count], "--", color=GREY, label=_("All of them by lot"))
    axes.axvline(curve.planned, color=GREY, linewidth=0.8)
    axes.annotate(" " + _("This plan"), (curve.planned, 0.04), xycoords=("data", "axes fraction"))
    axes.set(xlabel=_("Visits a year, from those that are owed"), ylabel=_("Violations expected"))
    axes.set_ylim(bottom=0)
    axes.legend(loc="lower right")
    return embed(figure, _("Violations expected"))
