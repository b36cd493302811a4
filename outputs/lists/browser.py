"""The pages that draw themselves in the browser: a canton's list, and one holding's page."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from models.planning.ledger import GROUNDS
from outputs.lists.farm_list import FarmList, cautions, disclaimer
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from registries.species import Species, species_named

_CHARTS = {"singly": "line", "in_batches": "bar"}  # of head counts, and of animals moved


def write_browser_page(
    path: Path,
    template: str,
    farm_list: FarmList,
    farms: pd.DataFrame,
    reasons: pd.DataFrame,
    _: Translator,
) -> None:
    groups = farms.filter(regex="^group_")
    visits = farms[["holding_id", "species"]].reset_index(names="row").merge(farm_list.visits)
    data = {
        "locale": "en-GB" if _.language == "en" else _.language,
        "asOf": str(farm_list.as_of),
        "grounds": {ground: _.term(ground) for ground in GROUNDS},
        "groupNames": [_.group(name.removeprefix("group_")) for name in groups],
        "id": farms["holding_id"].tolist(),
        "rank": farms["canton_rank"].tolist(),
        "of": farms["canton_size"].tolist(),
        "risk": _scaled(farms["risk"]),
        "score": _scaled(farms["score"]),
        "base": _scaled(farms["base_value"]),
        "lat": _scaled(farms["lat"]),
        "lon": _scaled(farms["lon"]),
        "groups": _scaled(groups.fillna(0)),
        "months": farms.filter(regex="^month_").fillna(-1).to_numpy(int)[:, ::-1].tolist(),
        "texts": {
            "riskText": _shared(
                _.values(farms["risk"], pd.Series("share", farms.index)).where(
                    farms["risk"].notna()
                )
            ),
            "species": _shared(_.terms(farms["species"])),
            "monthsTitle": _shared(_by_species(farms, lambda kind: _(kind.monthly_title))),
            "monthsChart": _shared(_by_species(farms, lambda kind: _CHARTS.get(kind.moves))),
            "type": _shared(_.terms(farms["holding_type"])),
            "ground": _shared(farms["ground"]),
            "announced": _shared(
                farms["announced"].map({True: _("announced"), False: _("unannounced")})
            ),
            "due": _shared(_.days(farms["due_on"])),
            "completed": _shared(_.days(farms["completed_on"])),
            "note": _shared(farms["note"]),
            "label": _shared(reasons["label"]),
            "own": _shared(reasons["own"]),
            "peers": _shared(reasons["peers"]),
            "visitDay": _shared(_.days(visits["inspected_on"])),
            "visitKind": _shared(_.terms(visits["kind"])),
            "visitResult": _shared(visit_results(visits, _)),
        },
        "contribution": _scaled(reasons["contribution"]),
        "firstReason": np.searchsorted(reasons["row"], range(len(farms) + 1)).tolist(),
        "firstVisit": np.searchsorted(visits["row"], range(len(farms) + 1)).tolist(),
    }
    write_page(
        path,
        template,
        _=_,
        language=_.language,
        farm_list=farm_list,
        farms=farms,
        cautions=cautions(farm_list, _),
        disclaimer=disclaimer(_),
        data=data,
        chart_library=Markup((files("outputs") / "vendor" / "chart.umd.min.js").read_text("utf-8")),
    )


def visit_results(visits: pd.DataFrame, _: Translator) -> pd.Series:
    results = np.full(len(visits), _("no violation"), object)
    results[visits["violation"].isna().to_numpy()] = _("result not known")
    found = visits["violation"].to_numpy(bool, na_value=False)
    results[found] = [
        _("violation") + (": " + ", ".join(map(_.term, findings)) if len(findings) else "")
        for findings in visits.loc[found, "findings"]
    ]
    return pd.Series(results, visits.index, "str")


def _by_species(farms: pd.DataFrame, text: Callable[[Species], str | None]) -> pd.Series:
    return farms["species"].map({n: text(species_named(n)) for n in farms["species"].unique()})


def _scaled(values: pd.Series | pd.DataFrame) -> list:
    """In ten-thousandths, which are short to write. Missing is null."""
    scaled = np.round(values.to_numpy(float) * 10_000)
    missing = np.isnan(scaled)
    whole = np.nan_to_num(scaled).astype(int)
    if missing.any():
        whole = whole.astype(object)
        whole[missing] = None
    return whole.tolist()


def _shared(texts: pd.Series) -> dict[str, list]:
    """Each distinct text once, and a position in them for each row; -1 is none."""
    codes, distinct = pd.factorize(texts)
    return {"at": codes.tolist(), "distinct": distinct.tolist()}
