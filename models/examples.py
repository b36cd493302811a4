"""Past visits in the form that the forest and the linear part learn from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from models.encoding import Encoding, encode, fit_encoding
from models.rules import lottery
from models.tree import BINS, MISSING

FOLDS = 5


@dataclass(frozen=True)
class Examples:
    """A row is a holding at the start of a year, and may have several visits."""

    encoding: Encoding
    matrix: np.ndarray
    bins: np.ndarray  # for the forest: quantile bins
    edges: np.ndarray  # a feature's bin b holds the values up to edges[feature, b]
    holdings: np.ndarray  # a number per holding
    folds: np.ndarray  # all rows of a holding share one, whatever the species
    visits: pd.DataFrame  # row, violation, weight, strictness, as_of, unbiased


def encode_examples(frame: pd.DataFrame, visits: pd.DataFrame) -> Examples:
    """`frame` holds the model's features, indexed by holding."""
    holdings, ids = pd.factorize(frame.index)
    folds = (FOLDS * lottery(ids, "folds")).astype(int)[holdings]
    encoding = fit_encoding(frame.iloc[visits["row"].unique()])
    matrix = encode(frame, encoding)
    return Examples(encoding, matrix, *_bin(matrix), holdings, folds, visits)


def _bin(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    columns = matrix.T.copy()
    edges = np.full((len(columns), BINS), np.inf, np.float32)
    bins = np.zeros(columns.shape, np.uint8)
    for column, own_edges, own_bins in zip(columns, edges, bins, strict=True):
        missing = np.isnan(column)
        ordered = np.sort(column[~missing])
        cuts = ordered[:-1][ordered[:-1] < ordered[1:]]
        if len(cuts) >= BINS:
            cuts = np.unique(ordered[np.arange(1, BINS) * len(ordered) // BINS])
        own_edges[: len(cuts)] = cuts
        own_bins[:] = (column > cuts[:, None]).sum(axis=0, dtype=np.uint8)
        own_bins[missing] = MISSING
    return np.ascontiguousarray(bins.T), edges
