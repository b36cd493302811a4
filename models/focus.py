"""What to look at: for each category, the chance that a violation includes it.

It starts from the category's recent share, and moves with the holding's own past findings and
with what is found at its kind of farm.
"""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from features.examples import Past
from features.history.declarations import HALF_LIVES
from features.snapshot import Snapshot
from models.evaluation.audit import audit_groups
from models.evaluation.metrics import Estimate, bootstrap_weights, with_interval
from models.logistic import Logistic

SHOWN = 3
LOOK_AT = [f"look_at_{place + 1}" for place in range(SHOWN)]
_MOST_CATEGORIES = 40
_LEAST_HOLDINGS = 3  # categories are free text, and a rarer one could be a note on one farm
_LEAST_VIOLATIONS = 30
_SHARES_HALF_LIFE = 1.5
_PRIOR_VISITS = 1.0  # with the usual findings, in each holding's own record
_GROUPS_SPREAD = 0.2  # in log odds


@dataclass(frozen=True)
class FocusEvidence:
    """The share of the tested years' findings that fell within three categories."""

    findings: int
    own: Estimate
    commonest: Estimate
    lead: Estimate


@dataclass(frozen=True)
class Focus:
    """Without weights, every holding gets the commonest categories."""

    weights: list[float] = field(default_factory=list)
    effects: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)  # see `_fit`
    evidence: FocusEvidence | None = None


@dataclass(frozen=True)
class _Pairs:
    """One row per holding or visit and category, the categories running fastest."""

    keys: pd.DataFrame  # holding_id, category and the holding's groups
    usual: np.ndarray  # log odds
    terms: np.ndarray


def learn_focus(past: Past, tested: list[date]) -> Focus:
    """The holdings' own categories are used only if they clearly beat the commonest."""
    years = {day: _year(past, day) for day in past.snapshots}
    hits = []
    for day in tested:
        focus = _fit([pairs for start, pairs in years.items() if start < day], day)
        if focus.weights and len((pairs := years[day]).usual):
            keys = pairs.keys[pairs.keys["unbiased"]]
            odds = {"own": _log_odds(focus, pairs), "commonest": pairs.usual}
            named = {name: _among_first(keys, o[keys.index]) for name, o in odds.items()}
            hits.append(keys.assign(**named).query("found"))
    if not hits or (found := pd.concat(hits)).empty:
        return Focus()
    # A finding outside the listed categories counts, and is missed by both.
    weights = bootstrap_weights(found["holding_id"], 0)
    findings = found["findings"] / found.groupby(["as_of", "visit"])["found"].transform("size")
    own, commonest = (
        weights[found[name]].sum(axis=0) / (weights * findings.to_numpy()[:, None]).sum(axis=0)
        for name in ("own", "commonest")
    )
    evidence = FocusEvidence(
        round(findings.sum()), *map(with_interval, (own, commonest, own - commonest))
    )
    wins = evidence.findings >= _LEAST_VIOLATIONS and evidence.lead.low > 0
    return replace(_fit(list(years.values()), past.as_of) if wins else Focus(), evidence=evidence)


def category_risks(
    focus: Focus, snapshot: Snapshot, visits: pd.DataFrame, risk: pd.Series
) -> pd.DataFrame:
    """Each holding's categories, the likeliest first. `visits` are `judged_visits`.

    Under a rule, holdings have no `risk`, and the species' rate of violations stands for it.
    """
    own = visits[visits["species"] == snapshot.species.name]
    rate = expit(own.nlargest(1, "year")["usual"].mean())
    pairs = _pairs(snapshot, visits)
    chances = expit(_log_odds(focus, pairs))
    table = pairs.keys[["holding_id", "category"]].assign(
        risk=chances * risk.fillna(rate).reindex(pairs.keys["holding_id"]).to_numpy()
    )
    table.insert(1, "species", snapshot.species.name)
    by_holding = np.arange(len(table)) // max(len(table) // len(snapshot), 1)
    return table.iloc[np.lexsort((-chances, by_holding))].astype({"category": "str"})


def first_categories(risks: pd.DataFrame) -> pd.DataFrame:
    """By holding, the columns `LOOK_AT` from `category_risks`."""
    first = risks.assign(place=risks.groupby("holding_id").cumcount()).query("place < @SHOWN")
    table = first.pivot(index="holding_id", columns="place", values="category")
    return table.reindex(columns=range(SHOWN)).set_axis(LOOK_AT, axis=1).astype("str")


def _pairs(snapshot: Snapshot, visits: pd.DataFrame, rows: np.ndarray | None = None) -> _Pairs:
    """For the snapshot's holdings, or those at `rows`, from the `visits` known on its day."""
    visits = visits[visits["categories"].notna()].reset_index(drop=True)
    own = (visits["species"] == snapshot.species.name).to_numpy()
    findings = visits[["holding_id", "categories"]].explode("categories")
    spread = findings[own[findings.index]].groupby("categories")["holding_id"].nunique()
    names = spread[spread >= _LEAST_HOLDINGS].nlargest(_MOST_CATEGORIES).index.sort_values()
    column = names.get_indexer(findings["categories"])
    found = np.zeros((len(visits), len(names)))
    found[findings.index[column >= 0], column[column >= 0]] = 1

    age = visits["years_ago"].to_numpy()
    weight = own * 0.5 ** (age / _SHARES_HALF_LIFE)
    share = ((weight[:, None] * found).sum(axis=0) + 0.1) / (weight.sum() + 0.2)
    holding = snapshot.holding_ids.get_indexer(visits["holding_id"])
    rows = np.arange(len(snapshot)) if rows is None else rows

    def record(weight: np.ndarray) -> np.ndarray:
        """Log odds of the category in the holding's shrunk mix, above the usual."""
        sums = np.zeros((len(snapshot) + 1, len(names) + 1))  # the last row takes other holdings
        np.add.at(sums, holding, weight[:, None] * np.column_stack([found, np.ones(len(found))]))
        mix = (sums[rows, :-1] + _PRIOR_VISITS * share) / (sums[rows, -1:] + _PRIOR_VISITS)
        return (logit(mix) - logit(share)).ravel()

    latest = own & ~visits.duplicated(["holding_id", "species"], keep="last").to_numpy()
    weights = [own * 0.5 ** (age / years) for years in HALF_LIVES.values()]
    weights += [latest * 1.0, ~own * 0.5 ** (age / HALF_LIVES["long"])]
    usual = np.tile(logit(share), len(rows))
    terms = np.column_stack([*map(record, weights), usual, np.ones(len(usual))])
    groups = audit_groups(snapshot).astype("str").reset_index().iloc[rows.repeat(len(names))]
    keys = groups.assign(category=np.tile(names, len(rows))).reset_index(drop=True)
    return _Pairs(keys, usual, terms.astype(np.float32))


def _year(past: Past, day: date) -> _Pairs:
    """Of the visits with findings in the 12 months from `day`."""
    visits = past.year_from(day, past.as_of).dropna(subset="categories").reset_index(drop=True)
    pairs = _pairs(past.snapshots[day], past.visits[day], visits["row"].to_numpy())
    visit = np.arange(len(visits)).repeat(len(pairs.usual) // max(len(visits), 1))
    seen = set(visits["categories"].explode().items())
    keys = pairs.keys.assign(
        as_of=day,
        visit=visit,
        found=np.array(
            [pair in seen for pair in zip(visit, pairs.keys["category"], strict=True)], bool
        ),
        **{name: visits[name].to_numpy()[visit] for name in ("unbiased", "findings", "known_on")},
    )
    return replace(pairs, keys=keys)


def _fit(years: list[_Pairs], before: date) -> Focus:
    """First the weights of the terms, then each dimension's effects by group and category."""
    if not years:
        return Focus()
    keys = pd.concat([year.keys for year in years], ignore_index=True)
    known = (keys["known_on"] < pd.Timestamp(before)).to_numpy()
    keys = keys[known]
    if len(keys.drop_duplicates(["as_of", "visit"])) < _LEAST_VIOLATIONS:
        return Focus()
    usual, terms = (
        np.concatenate([getattr(y, n) for y in years])[known] for n in ("usual", "terms")
    )
    found, count = keys["found"].to_numpy(float), terms.shape[1]
    # Until there are findings enough, a holding's own record is taken to count for half.
    mean = np.r_[np.full(count - 2, 0.5 / (count - 2)), 0, 0]
    weights = Logistic(terms, found, np.ones(len(found)), usual, mean, np.full(count, 0.3)).fit()
    odds, effects = usual + terms @ weights, {}
    for dimension in ("holding_type", "dairy", "size", "programmes", "zone", "canton"):
        if keys[dimension].nunique() > 1:
            chance = expit(odds)
            sums = keys.assign(slope=found - chance, curve=chance * (1 - chance))
            sums = sums.groupby([dimension, "category"])[["slope", "curve"]].sum()
            steps = (sums["slope"] / (sums["curve"] + _GROUPS_SPREAD**-2)).clip(-1.5, 1.5)
            effects[dimension] = {g: s.droplevel(0).to_dict() for g, s in steps.groupby(level=0)}
            odds = odds + _effect(effects[dimension], keys, dimension)
    return Focus(weights.tolist(), effects)


def _log_odds(focus: Focus, pairs: _Pairs) -> np.ndarray:
    if not focus.weights:
        return pairs.usual
    effects = (_effect(own, pairs.keys, dimension) for dimension, own in focus.effects.items())
    return pairs.usual + (pairs.terms * focus.weights).sum(axis=1) + sum(effects)


def _effect(effects: dict[str, dict[str, float]], keys: pd.DataFrame, dimension: str) -> np.ndarray:
    table = pd.DataFrame(effects, dtype=float)
    padded = np.pad(table.fillna(0).to_numpy(), (0, 1))  # what is not in the table has no effect
    return padded[_places(keys["category"], table.index), _places(keys[dimension], table.columns)]


def _places(values: pd.Series, among: pd.Index) -> np.ndarray:
    """As `get_indexer`, but each distinct value is looked up once."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return among.get_indexer(distinct)[codes]


def _among_first(keys: pd.DataFrame, odds: np.ndarray) -> pd.Series:
    by_visit = pd.Series(odds, keys.index).groupby(keys["visit"])
    return by_visit.rank(method="first", ascending=False) <= SHOWN
