"""One holding's page for its farmer. It has no script."""

from pathlib import Path

from outputs.lists.farm_list import FarmList, cautions, visit_results
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from outputs.reasons.standing import for_the_farmer, standings


def write_farmers_page(
    path: Path,
    farm_list: FarmList,
    holding: str,
    tables: list[str],
    office: str | None,
    _: Translator,
) -> None:
    """`tables` are those that the run read, and `office` is whom to ask."""
    farm_list = for_the_farmer(farm_list.of_canton_of(holding))
    visits = farm_list.visits[farm_list.visits["holding_id"] == holding]
    visits = visits.sort_values("inspected_on", ascending=False)
    columns = _.days(visits["inspected_on"]), _.terms(visits["species"]), visit_results(visits, _)
    write_page(
        path,
        "reasons/farmer.html",
        _=_,
        language=_.language,
        holding=holding,
        provenance=farm_list.provenance(_)[0],
        cautions=cautions(farm_list, _),
        standings=standings(farm_list, holding, _),
        visits=list(zip(*columns, strict=True)),
        records=_records(tables, _),
        office=office,
    )


def _records(tables: list[str], _: Translator) -> list[str]:
    """Those behind the ranking. Complaints are not among them."""
    movements = (
        "animals",
        "cattle_events",
        "cattle_stays",
        "pig_transports",
        "animal_events",
        "transports",
    )
    names = {
        ("holdings",): _("The register of holdings: type, zone and location"),
        ("inspections", "findings"): _("Results of past visits, to this farm and to others"),
        movements: _("Animals, births, deaths and movements reported to the tracing database"),
        ("farm_structure", "livestock"): _("The yearly farm census"),
        ("programmes",): _("Enrolment in welfare and other programmes"),
        ("lab_results",): _("Laboratory tests"),
        ("indicators",): _("The office's own indicators"),
    }
    return [name for sources, name in names.items() if set(sources) & set(tables)]
