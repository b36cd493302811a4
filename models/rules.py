"""The simple rules that an index must beat, and the seeded order that breaks ties."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.settings import FeatureSettings
from features.snapshot import Snapshot


@dataclass(frozen=True)
class Rule:
    feature: str  # that it ranks by, and shows as the reason
    only_with: tuple[str, ...] = ()  # features that the settings must allow


RULES = {
    "previous_violation": Rule("violation_rate"),
    "longest_unvisited": Rule("days_since_visit"),
    "no_programme": Rule("in_raus", ("in_bts", "in_raus")),
}
DEFAULT_RULE = "previous_violation"

_SCORES: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "violation_rate": lambda farms: farms["violation_rate"].fillna(
        farms["violation_rate"].median()
    ),
    "days_since_visit": lambda farms: (1 - 365 / (365 + farms["days_since_visit"])).fillna(1),
    "in_raus": lambda farms: 1 - farms[["in_bts", "in_raus"]].max(axis=1),
    "violation_share": lambda farms: farms["violation_share"],  # in models of format 1
}


def rule_score(snapshot: Snapshot, feature: str) -> np.ndarray:
    """From 0 to 1."""
    return _SCORES[feature](snapshot.features).fillna(0).to_numpy(float)


def rivals(snapshot: Snapshot, settings: FeatureSettings) -> dict[str, np.ndarray]:
    """The scores of the rules that may take over the list."""
    return {
        name: rule_score(snapshot, rule.feature)
        for name, rule in RULES.items()
        if rule.feature in snapshot.features
        and all(settings.allows(describe(feature)) for feature in rule.only_with)
    }


def lottery(holding_ids: Collection[str], *salt: object) -> np.ndarray:
    """A number in [0, 1) that depends only on the identifier and the salt."""
    prefix, ids = "|".join(map(str, salt)), np.asarray(holding_ids, object)
    digests = (blake2b(f"{prefix}|{id_}".encode(), digest_size=8).digest() for id_ in ids)
    return (np.frombuffer(b"".join(digests), ">u8") >> 11) / 2**53
