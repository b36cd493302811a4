"""Each holding's main reasons, with its value and that of similar farms."""

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.fitting.peers import peer_groups
from features.snapshot import Snapshot
from models.index import Ranking

RAISING, LOWERING = 5, 3
_SHARED = 5


def main_reasons(ranking: Ranking, snapshot: Snapshot) -> pd.DataFrame:
    """One row per holding and reason: those that raise its score most, then those that lower it.

    A numeric feature has `value` and the peers' median in `peer_value`; a category has `category`
    and the peers' commonest in `peer_category`.
    """
    names = ranking.explained.columns
    shares = ranking.explanations[names].to_numpy()
    rows, columns = _strongest(shares, names)
    groups = peer_groups(snapshot.holding_type, snapshot.size_band)
    numbers = ranking.explained.select_dtypes("number")
    texts = ranking.explained.drop(columns=numbers.columns)

    def own_and_peers(frame: pd.DataFrame, typical: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        column = frame.columns.get_indexer(names)[columns]
        here = column >= 0
        own, peers = np.full((2, len(rows)), np.nan if frame is numbers else None)
        own[here] = frame.to_numpy()[rows[here], column[here]]
        here &= groups[rows] >= 0
        peers[here] = typical.to_numpy()[
            typical.index.get_indexer(groups[rows[here]]), column[here]
        ]
        return own, peers

    value, peer_value = own_and_peers(numbers, numbers.groupby(groups).median())
    commonest = texts.groupby(groups).agg(_commonest) if texts.shape[1] else texts
    category, peer_category = own_and_peers(texts, commonest)
    return pd.DataFrame(
        {
            "holding_id": snapshot.holding_ids[rows],
            "feature": names[columns],
            "contribution": shares[rows, columns],
            "value": value,
            "peer_value": peer_value,
            "category": pd.array(category, "str"),
            "peer_category": pd.array(peer_category, "str"),
        }
    )


def group_totals(explanations: pd.DataFrame) -> pd.DataFrame:
    """SHAP values added up by feature group."""
    members: dict[str, list[str]] = {}
    for name in explanations.columns.drop("base_value"):
        members.setdefault(describe(name).group, []).append(name)
    totals = {group: explanations[names].to_numpy().sum(axis=1) for group, names in members.items()}
    return pd.DataFrame(totals, explanations.index)


def _strongest(shares: np.ndarray, names: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """At most one feature per group and direction: five percentiles of a delay are one reason."""
    topics, _ = pd.factorize(np.array([describe(name).topic for name in names]))
    members = [np.flatnonzero(topics == topic) for topic in range(topics.max(initial=-1) + 1)]
    if not members:
        return topics, topics
    rows, columns = [], []
    for sign, count in ((1, RAISING), (-1, LOWERING)):
        leaders = np.column_stack([own[(sign * shares[:, own]).argmax(axis=1)] for own in members])
        strength = sign * np.take_along_axis(shares, leaders, 1)
        best = np.argsort(-strength, axis=1, kind="stable")[:, :count]
        row, place = np.nonzero(np.take_along_axis(strength, best, 1) > 0)
        rows.append(row)
        columns.append(leaders[row, best[row, place]])
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(columns)[order]


def _commonest(values: pd.Series) -> str | None:
    """A text that few farms share is their own, and no one else's to read."""
    modes = values.mode()
    return modes.iloc[0] if len(modes) and (values == modes.iloc[0]).sum() >= _SHARED else None
