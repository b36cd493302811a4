"""Grow a forest in which every tree sees its own balanced draw."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from models.encoding import Encoding, encode, fit_encoding
from models.forest import LEAF, Forest, from_trees
from models.settings import TrainingSettings

_BINS = 16
_LARGEST_DRAW = 1000  # rows of each class per tree; the forest as a whole still sees all


@dataclass(frozen=True)
class Examples:
    encoding: Encoding
    matrix: np.ndarray
    bins: np.ndarray  # the matrix in quantile bins, which sort faster than raw values
    edges: np.ndarray  # a feature's bin b holds the values up to edges[feature, b]
    at_risk: np.ndarray
    holdings: np.ndarray  # a number per holding, which may have a row for each year


def encode_examples(frame: pd.DataFrame, at_risk: np.ndarray) -> Examples:
    """`frame` holds the model's features, indexed by holding."""
    encoding = fit_encoding(frame, at_risk)
    matrix = encode(frame, encoding)
    return Examples(encoding, matrix, *_bin(matrix), at_risk, pd.factorize(frame.index)[0])


def grow_forest(
    examples: Examples,
    trees: int,
    training: TrainingSettings,
    seed: int,
    repeats: np.ndarray | int = 1,
) -> tuple[Forest, np.ndarray]:
    """The forest, and for each tree and row whether the tree saw no row of that holding.

    `repeats` says how often each row is in the pool that the trees draw from.
    """
    at_risk, holdings = examples.at_risk, examples.holdings
    pool = np.repeat(np.arange(len(at_risk)), repeats)
    classes = pool[at_risk[pool]], pool[~at_risk[pool]]
    size = min(*map(len, classes), _LARGEST_DRAW)
    leaf_size = max(
        1, min(training.model.leaf_size, size // 10)
    )  # few violations still need splits
    unseen = np.empty((trees, len(at_risk)), bool)

    def grow(number: int) -> Any:
        random = np.random.default_rng([seed, number])
        draw = np.concatenate([random.choice(rows, size) for rows in classes])
        rows, copies = np.unique(draw, return_counts=True)
        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_features="sqrt",
            min_samples_leaf=leaf_size,
            random_state=random.integers(2**31),
        )
        with config_context(skip_parameter_validation=True):
            tree.fit(np.asfortranarray(examples.bins[rows]), at_risk[rows], copies)
        seen = np.zeros(holdings.max() + 1, bool)
        seen[holdings[rows]] = True
        unseen[number] = ~seen[holdings]
        return tree.tree_

    with ThreadPoolExecutor(training.threads) as workers:
        forest = from_trees(list(workers.map(grow, range(trees))))
    bins = np.clip(forest.threshold, 0, _BINS - 1).astype(int)
    threshold = np.where(forest.right == LEAF, 0, examples.edges[forest.feature, bins])
    return forest._replace(threshold=threshold), unseen


def _bin(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    columns = matrix.T.copy()
    edges = np.full((len(columns), _BINS), np.inf, np.float32)
    for column, own_edges in zip(columns, edges, strict=True):
        missing = np.isnan(column)
        ordered = np.sort(column[~missing])
        cuts = np.unique(ordered)[:-1]
        if len(cuts) >= _BINS:
            cuts = np.unique(ordered[np.arange(1, _BINS) * len(ordered) // _BINS])
        own_edges[: len(cuts)] = cuts
        column[:] = np.where(missing, np.nan, np.searchsorted(cuts, column))
    return np.ascontiguousarray(columns.T), edges
