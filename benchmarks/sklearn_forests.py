"""Copy scikit-learn's trees, so that our scores and SHAP values can be set against others'."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from models.forest import LEAF, Forest
from models.sensors.behaviour.trees import float32_thresholds


def from_trees(trees: Sequence[Any]) -> Forest:
    """Copy scikit-learn's `tree_` objects."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees)])

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    right = joined("children_right")
    return Forest(
        roots,
        np.where(right < 0, LEAF, right + np.repeat(roots[:-1], np.diff(roots))).astype(np.int32),
        np.maximum(joined("feature"), 0).astype(np.int32),
        float32_thresholds(joined("threshold")),
        joined("missing_go_to_left").astype(bool),
        joined("value")[:, 0, 1].copy(),
        joined("weighted_n_node_samples"),
    )
