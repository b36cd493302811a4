"""The page, and the tables that its scripts read."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from models.planning.ledger import GROUNDS
from models.planning.urgency import candidates
from outputs.lists.farm_list import FarmList, cautions, disclaimer, thin_notes, ties, visit_results
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from registries.species import species_named

_VISIT = ["visit_id", "ground", "species", "announced", "due_on", "completed_on", "month"]
_VISIT += ["scheduled_on", "inspector_id", "stop"]
_DUTY = "ground", "species", "arose_on", "due_on", "state", "visit_id", "note"


def write_planners_page(
    path: Path, canton: str, farm_list: FarmList, reasons: pd.DataFrame, _: Translator
) -> None:
    """`reasons` are `worded`."""
    farms, plan, duties = farm_list.farms, farm_list.plan, farm_list.open_duties
    unranked = pd.concat([plan["holding_id"], duties["holding_id"]])
    holdings = pd.Index([*candidates(farms).index, *unranked]).unique()  # in the order of the list
    contacts = farm_list.contacts.set_index("holding_id").reindex(holdings)
    about = farms.drop_duplicates("holding_id").set_index("holding_id").reindex(holdings)
    herds = farms.assign(tied=ties(farms)).sort_values("risk", ascending=False, kind="stable")
    herds = herds.iloc[holdings.get_indexer(herds["holding_id"]).argsort(kind="stable")]
    keys = ["holding_id", "species"]
    herd_of = pd.MultiIndex.from_frame(herds[keys]).get_indexer(
        pd.MultiIndex.from_frame(reasons[keys])
    )
    past = farm_list.visits.sort_values("inspected_on", ascending=False, kind="stable")

    def by_farm(rows: pd.DataFrame, **columns: pd.Series) -> dict:
        return _table(columns, holdings.get_indexer(rows["holding_id"]), len(holdings))

    kinds = {name: species_named(name) for name in farms["species"].unique()}
    data = {
        "asOf": str(farm_list.as_of),
        "fixedWeeks": farm_list.tours.fixed_weeks,
        "planFrom": str(farm_list.plan_from),
        "canton": canton,
        "locale": "en-GB" if _.language == "en" else f"{_.language}-CH",
        "decimal": _.points(0)[1],
        "grounds": {ground: _.term(ground) for ground in GROUNDS},
        "species": {
            name: _.term(name) for name in {*kinds, *plan["species"].dropna(), *past["species"]}
        },
        "monthlyTitles": {name: _(kind.monthly_title) for name, kind in kinds.items()},
        "farms": _columns(
            id=holdings.to_series(),
            type=_.terms(about["holding_type"]),
            lat=about["lat"].round(5),
            lon=about["lon"].round(5),
        ),
        "contacts": [[name, _column(values)] for name, values in contacts.items()],
        "herds": by_farm(
            herds,
            **{name: herds[name] for name in ("species", "canton_rank", "canton_size", "tied")},
            risk=herds["risk"].round(4),
            start=(100 * herds["base_value"]).round(1),
            score=(100 * herds["score"]).round(1),
            note=thin_notes(herds, _),
            months=_months(herds),
        ),
        "reasons": _table(
            {name: reasons[name] for name in ("topic", "pattern", "own", "peers")}
            | {"points": (100 * reasons["contribution"]).round(1)},
            herd_of,
            len(herds),
        ),
        "visits": by_farm(
            plan,
            **{name: plan[name] for name in _VISIT},
            remark=plan["remark"].map(_, na_action="ignore"),
        ),
        "duties": by_farm(
            duties,
            **{name: duties[name] for name in _DUTY},
            severity=_.terms(duties["severity"]),
            reason=duties["reason"].map(_, na_action="ignore"),
        ),
        "past": by_farm(
            past,
            day=past["inspected_on"],
            species=past["species"],
            kind=_.terms(past["kind"]),
            result=visit_results(past, _),
        ),
    }
    write_page(
        path,
        "lists/planner/page.html",
        _=_,
        language=_.language,
        canton=canton,
        farm_list=farm_list,
        cautions=cautions(farm_list, _),
        disclaimer=disclaimer(_),
        inspectors={name: name for name in sorted(plan["inspector_id"].dropna().unique())},
        data=data,
        vendored=_vendored,
    )


@cache
def _vendored(name: str) -> Markup:
    return Markup((files("outputs") / "vendor" / name).read_text("utf-8"))


def _months(herds: pd.DataFrame) -> pd.Series:
    """The oldest first, as text, which a browser takes in faster than lists."""
    counts = herds.filter(regex="^month_").fillna(-1).to_numpy(int)[:, ::-1]
    return pd.Series(
        [" ".join(map(str, row)) if max(row, default=-1) >= 0 else None for row in counts.tolist()]
    )


def _table(columns: dict[str, pd.Series], owners: np.ndarray, count: int) -> dict:
    """Rows in the order of their owners. `first` has where the rows of each owner begin."""
    order = np.flatnonzero(owners >= 0)
    order = order[owners[order].argsort(kind="stable")]
    first = np.searchsorted(owners[order], range(count + 1)).tolist()
    return _columns(**{name: values.iloc[order] for name, values in columns.items()}) | {
        "first": first
    }


def _columns(**columns: pd.Series) -> dict:
    return {"columns": {name: _column(values) for name, values in columns.items()}}


def _column(values: pd.Series) -> dict[str, list]:
    """Each distinct value once, and a position in them for each row; -1 is none."""
    at, distinct = pd.factorize(values)
    dated = isinstance(distinct, pd.DatetimeIndex)
    return {
        "at": at.tolist(),
        "distinct": (distinct.strftime("%Y-%m-%d") if dated else distinct).tolist(),
    }
