"""Learn alarms from recorded events."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from features.sensors.alarms.animal_days import AnimalDays, day_numbers
from models.sensors.alarms.baseline import Scores
from models.sensors.alarms.events import Labels

REFIT_DAYS = 28
FEWEST_EVENTS = 5
MOST_HEALTHY_DAYS = 20_000  # a fit draws this many
THRESHOLD = float(np.log(2))  # an even chance


def supervised_inputs(days: AnimalDays, default: Scores) -> np.ndarray:
    """Each measure's rise and fall, today and over three records, and the default's score."""
    z = pd.DataFrame(np.arcsinh(np.nan_to_num(default.deviation)))
    earlier = z.groupby(days.animal)
    recent = (z + earlier.shift(1, fill_value=0) + earlier.shift(2, fill_value=0)) / 3
    signed = np.hstack([z, recent])
    score = np.log(np.nan_to_num(default.score) + 0.001) / 3
    return np.column_stack([signed.clip(0), (-signed).clip(0), score.astype(np.float32)])


def fit_supervised(inputs: np.ndarray, sick: np.ndarray, healthy: np.ndarray) -> LogisticRegression:
    """A logistic model of the days in an event's window against healthy days."""
    positives, negatives = np.flatnonzero(sick), np.flatnonzero(healthy)
    step = -(-len(negatives) // MOST_HEALTHY_DAYS)
    rows = np.r_[positives, negatives[::step]]
    model = LogisticRegression(alpha=1 / 0.3, max_iter=500)
    model.fit(inputs[rows].astype(float), sick[rows])
    model.intercept_ -= np.log(step)  # undo the thinning
    return model


def supervised_score(model: LogisticRegression, inputs: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, inputs @ model.coef_[0].astype(np.float32) + model.intercept_[0])


def supervised(days: AnimalDays, default: Scores, labels: Labels) -> Scores:
    """Refitted every four weeks on days whose label was known by then; unjudged until it can be."""
    inputs, score = supervised_inputs(days, default), np.full(len(days.day), np.nan)
    recorded = day_numbers(labels.events["time"])
    for start in np.unique(days.day // REFIT_DAYS) * REFIT_DAYS:
        known = days.day < start + labels.lags[0]
        enough = (recorded + labels.lags[-1] < start).sum() >= FEWEST_EVENTS
        if enough and (labels.sick & known).any() and (labels.healthy & known).any():
            model = fit_supervised(inputs, labels.sick & known, labels.healthy & known)
            span = slice(*np.searchsorted(days.day, [start, start + REFIT_DAYS]))
            score[span] = supervised_score(model, inputs[span])
    return Scores(np.where(np.isnan(default.score), np.nan, score), THRESHOLD, default.deviation)
