"""Grow a forest in which every tree sees its own balanced draw of visits."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.special import expit

from models.examples import Examples
from models.forest import LEAF, Forest, predict
from models.settings import TrainingSettings
from models.tree import grow_tree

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
    """The forest, and for each tree and holding whether the tree saw none of its rows."""
    found, row = examples.visits["violation"].to_numpy(bool), examples.visits["row"].to_numpy()
    classes = [(np.flatnonzero(own), weights[own].cumsum()) for own in (found, ~found)]
    size = min(found.sum(), (~found).sum(), _LARGEST_DRAW)
    leaf_size = max(1, min(training.model.leaf_size, size // 10))  # few violations need splits too
    bins = examples.bins * ~np.isin(examples.encoding.names, _NOT_FOR_TREES)
    tried = math.isqrt(bins.shape[1])
    unseen = np.ones((trees, examples.holdings.max() + 1), bool)

    def grow(number: int) -> np.ndarray:
        random = np.random.default_rng([seed, number])
        draws = [
            own[np.searchsorted(ends, ends[-1] * np.sort(random.random(size)))]
            for own, ends in classes
        ]
        visits, copies = np.unique(np.concatenate(draws), return_counts=True)
        unseen[number, examples.holdings[row[visits]]] = False
        drawn = bins[row[visits]], copies, copies * found[visits]
        return grow_tree(*drawn, leaf_size, tried, int(random.integers(2**31)))

    with ThreadPoolExecutor(training.threads) as workers:
        return _joined(list(workers.map(grow, range(trees))), examples.edges), unseen


def _joined(trees: list[np.ndarray], edges: np.ndarray) -> Forest:
    roots, nodes = np.cumsum([0, *map(len, trees)]), np.concatenate(trees)
    leaves = nodes["right"] == LEAF
    return Forest(
        roots,
        np.where(leaves, LEAF, nodes["right"] + roots[:-1].repeat(np.diff(roots))).astype(np.int32),
        nodes["feature"].copy(),
        np.where(leaves, 0, edges[nodes["feature"], nodes["last_bin"]]),
        nodes["missing_left"].copy(),
        nodes["found"] / nodes["cover"],
        nodes["cover"].astype(float),
    )


def held_out(forest: Forest, unseen: np.ndarray, examples: Examples, threads: int) -> np.ndarray:
    """Each row's score from the trees that saw no row of its holding. Missing if all did."""
    return predict(forest, examples.matrix, threads, usable=unseen[:, examples.holdings])
