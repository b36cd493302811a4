"""Grow a forest in which every tree sees its own balanced draw of visits."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from models.examples import BINS, Examples
from models.forest import LEAF, Forest, from_trees, predict
from models.settings import TrainingSettings

_LARGEST_DRAW = 1000  # visits of each class per tree; the forest as a whole still sees all
# A list is ranked within the canton, so the canton may shift its farms only all alike.
_NOT_FOR_TREES = ("canton",)


def fair_weights(examples: Examples, circumstances: np.ndarray) -> np.ndarray:
    """A strict inspector's violations weigh less, and their clean visits more.

    That divides a visit's odds by exactly what its `circumstances` multiplied them by.
    """
    against = np.where(examples.visits["violation"], -circumstances, circumstances)
    return examples.visits["weight"].to_numpy() * expit(against)


def grow_forest(
    examples: Examples, weights: np.ndarray, trees: int, training: TrainingSettings, seed: int
) -> tuple[Forest, np.ndarray]:
    """The forest on `bins`, and for each tree and holding whether the tree saw none of its rows."""
    found, row = examples.visits["violation"].to_numpy(bool), examples.visits["row"].to_numpy()
    classes = [(np.flatnonzero(own), weights[own].cumsum()) for own in (found, ~found)]
    size = min(found.sum(), (~found).sum(), _LARGEST_DRAW)
    leaf_size = max(1, min(training.model.leaf_size, size // 10))  # few violations need splits too
    hidden = np.isin(examples.encoding.names, _NOT_FOR_TREES)
    unseen = np.ones((trees, examples.holdings.max() + 1), bool)

    def grow(number: int) -> Any:
        random = np.random.default_rng([seed, number])
        draws = [
            own[np.searchsorted(ends, ends[-1] * random.random(size))] for own, ends in classes
        ]
        visits, copies = np.unique(np.concatenate(draws), return_counts=True)
        bins = np.asfortranarray(examples.bins[row[visits]])
        bins[:, hidden] = 0
        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_features="sqrt",
            min_samples_leaf=leaf_size,
            random_state=random.integers(2**31),
        )
        with config_context(skip_parameter_validation=True):
            tree.fit(bins, found[visits], copies)
        unseen[number, examples.holdings[row[visits]]] = False
        return tree.tree_

    with ThreadPoolExecutor(training.threads) as workers:
        return from_trees(list(workers.map(grow, range(trees)))), unseen


def held_out(forest: Forest, unseen: np.ndarray, examples: Examples, threads: int) -> np.ndarray:
    """Each row's score from the trees that saw no row of its holding. Missing if all did."""
    return predict(forest, examples.bins, threads, usable=unseen[:, examples.holdings])


def on_raw_values(forest: Forest, examples: Examples) -> Forest:
    bins = np.clip(forest.threshold, 0, BINS - 1).astype(int)
    edges = examples.edges[forest.feature, bins]
    return forest._replace(threshold=np.where(forest.right == LEAF, 0, edges))
