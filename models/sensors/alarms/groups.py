"""Sums and medians over the groups of one day's animals.

They are needed for every day, and on so few rows pandas takes ten times as long.
"""

import numpy as np


class Groups:
    """From animals x measures to groups x measures."""

    def __init__(self, group: np.ndarray, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.cells = (group[:, None] * shape[1] + np.arange(shape[1])).ravel()

    def sums(self, values: np.ndarray) -> np.ndarray:
        sums = np.bincount(self.cells, values.ravel(), self.shape[0] * self.shape[1])
        return sums.reshape(self.shape)

    def medians(self, values: np.ndarray) -> np.ndarray:
        """Missing where a group has no value."""
        known = ~np.isnan(values)
        cells, values = self.cells[known.ravel()], values[known]
        order = np.argsort(values)
        ranks = np.sort(cells[order] * len(order) + np.arange(len(order))) % len(order)
        by_cell = values[order][ranks]  # each cell's values, rising
        counts = np.bincount(cells, minlength=self.shape[0] * self.shape[1])
        filled = counts > 0
        first, count = (counts.cumsum() - counts)[filled], counts[filled]
        medians = np.full(len(counts), np.nan)
        medians[filled] = (by_cell[first + (count - 1) // 2] + by_cell[first + count // 2]) / 2
        return medians.reshape(self.shape)
