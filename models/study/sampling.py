"""One repeat's random parts, and its balanced training sample."""

from dataclasses import dataclass

import numpy as np

OVERSAMPLING = 6
FEWEST_OF_A_CLASS = 20


@dataclass(frozen=True)
class Split:
    """Row numbers of the three parts, and of the training rows that were drawn."""

    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    drawn: np.ndarray
    copies: np.ndarray  # how often each drawn row counts


def enough(at_risk: np.ndarray) -> bool:
    return bool(min(at_risk.sum(), (~at_risk).sum()) >= FEWEST_OF_A_CLASS)


def draw_split(at_risk: np.ndarray, rng: np.random.Generator) -> Split:
    """Split 70/10/20 at random, again if a part lacks a class; then balance the training part."""
    if not enough(at_risk):
        raise ValueError("Too few holdings of one class to split.")
    count = len(at_risk)
    while True:
        parts = np.split(rng.permutation(count), [round(0.7 * count), round(0.8 * count)])
        if all(0 < at_risk[part].sum() < len(part) for part in parts):
            break
    training, validation, test = parts
    cases, others = training[at_risk[training]], training[~at_risk[training]]
    # The others are in random order. Where they run out, the draw starts on them again.
    sample = np.append(np.repeat(cases, OVERSAMPLING), np.resize(others, OVERSAMPLING * len(cases)))
    drawn, copies = np.unique(sample, return_counts=True)
    return Split(training, validation, test, drawn, copies)
