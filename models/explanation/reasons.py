"""Each holding's main reasons: a topic's whole part in its score, told by one telling fact."""

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.fitting.peers import peer_groups
from features.snapshot import Snapshot
from models.index import Ranking

RAISING, LOWERING = 8, 4
LEAST_POINTS = 0.003  # of the score from 0 to 1
SPEAKS_IF_MISSING = ("days_since_violation", "days_since_visit")  # there has been none
_SHARED = 5
_NOTABLE = 0.2  # standard deviations from similar farms
_VISIBLE = {"count": 1, "share": 0.002, "days": 0.5, "own": 0, "flag": 1}  # else 0.1, once rounded


def topic_points(explanations: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Each topic's SHAP total less its mean, and where a holding starts. They add up to its score.

    So a usual farm has no points. The canton moves no farm within its list, and is in the start.
    """
    members: dict[str, list[str]] = {}
    for name in explanations.columns.difference(["base_value", "canton"], sort=False):
        members.setdefault(describe(name).topic, []).append(name)
    sums = {topic: explanations[names].to_numpy().sum(axis=1) for topic, names in members.items()}
    totals = pd.DataFrame(sums, explanations.index)
    start = explanations["base_value"] + explanations.get("canton", 0) + totals.mean().sum()
    return totals - totals.mean(), start


def main_reasons(ranking: Ranking, totals: pd.DataFrame, snapshot: Snapshot) -> pd.DataFrame:
    """One row per holding and topic: those that raise its score most, then those that lower it.

    A numeric feature has `value` and the peers' median in `peer_value`; a category has `category`
    and the peers' commonest in `peer_category`. A topic in which nothing stands out has no row.
    """
    facts, groups = ranking.explained, peer_groups(snapshot.holding_type, snapshot.size_band)
    numbers = facts.select_dtypes("number")
    texts = facts.drop(columns=numbers.columns)
    commonest = texts.groupby(groups).agg(_commonest) if texts.shape[1] else texts
    typical = numbers.groupby(groups).median().join(commonest).drop(index=-1, errors="ignore")
    peers = typical.reindex(groups).set_axis(facts.index)
    by_rule = ranking.scores["risk"].isna().all()

    chosen, strongest = np.full(totals.shape, -1), np.zeros(totals.shape)
    for column, name in enumerate(facts):
        topic = totals.columns.get_loc(describe(name).topic)
        way, shares = np.sign(totals.iloc[:, topic].to_numpy()), ranking.explanations[name]
        strength = (
            way
            * (shares - shares.mean()).to_numpy()
            * _tells(facts[name], peers[name], shares, way)
        )
        better = by_rule | (strength > strongest[:, topic])
        chosen[better, topic], strongest[better, topic] = column, strength[better]
    points = np.where(chosen >= 0, totals.to_numpy(), 0)
    rows, topics = (
        (np.arange(len(facts)), np.zeros(len(facts), int)) if by_rule else _largest(points)
    )
    names = facts.columns[chosen[rows, topics]]

    def cells(frame: pd.DataFrame, of: pd.DataFrame, kind: type) -> np.ndarray:
        values: np.ndarray = np.full(len(rows), None).astype(kind)
        at = of.columns.get_indexer(names)
        values[at >= 0] = frame[of.columns].to_numpy(kind)[rows[at >= 0], at[at >= 0]]
        return values

    return pd.DataFrame(
        {
            "holding_id": snapshot.holding_ids[rows],
            "feature": names,
            "contribution": points[rows, topics],
            "value": cells(facts, numbers, float),
            "peer_value": cells(peers, numbers, float),
            "category": pd.array(cells(facts, texts, object), "str"),
            "peer_category": pd.array(cells(peers, texts, object), "str"),
        }
    )


def _tells(own: pd.Series, peers: pd.Series, shares: pd.Series, way: np.ndarray) -> np.ndarray:
    """Whether a farm differs from similar ones, and in the direction that its points suggest."""
    if own.dtype == "str":
        return (own.notna() & (own != peers)).to_numpy()
    values, known = own.to_numpy(float), own.notna().to_numpy()
    if known.sum() < 2:
        return known
    usual = np.where(peers.isna(), np.median(values[known]), peers.to_numpy(float))
    trend = np.sign(np.dot(values[known] - values[known].mean(), shares.to_numpy()[known]))
    least = max(_NOTABLE * values[known].std(), _VISIBLE.get(describe(str(own.name)).unit, 0.1))
    return np.where(known, (values - usual) * trend * way >= least, own.name in SPEAKS_IF_MISSING)


def _largest(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, topics = [], []
    for sign, count in ((1, RAISING), (-1, LOWERING)):
        best = np.argsort(-sign * points, axis=1, kind="stable")[:, :count]
        row, place = np.nonzero(sign * np.take_along_axis(points, best, 1) >= LEAST_POINTS)
        rows.append(row)
        topics.append(best[row, place])
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(topics)[order]


def _commonest(values: pd.Series) -> str | None:
    """A text that few farms share is their own, and no one else's to read."""
    modes = values.mode()
    return modes.iloc[0] if len(modes) and (values == modes.iloc[0]).sum() >= _SHARED else None
