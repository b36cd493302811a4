"""Score past years' visits with what was known before them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from features.examples import PastYear, examples_before
from features.fitting.fit import apply_fit
from models.encoding import encode
from models.evaluation.audit import audit_groups
from models.forest import predict
from models.index import FOREST, prepare_examples, train
from models.rules import RULES, lottery, rivals
from models.settings import TrainingSettings
from models.training import Examples

RANKERS = (FOREST, "logistic", *RULES, "random")


def backtest(years: list[PastYear], training: TrainingSettings) -> pd.DataFrame:
    """One row per tested year and visited holding: its outcome, groups and each ranker's score.

    The forest and the logistic regression are missing in a year with too little to learn from.
    """
    tested = years[::-1][: training.model.backtest_years]
    # Two years at a time: while one is prepared in Python, the other's trees grow.
    with threadpool_limits(1), ThreadPoolExecutor(min(training.threads, 2)) as pool:
        trials = list(pool.map(lambda year: _trial(year, years, training), tested))
    return pd.concat(trials[::-1]).reset_index() if trials else pd.DataFrame()


def _trial(year: PastYear, years: list[PastYear], training: TrainingSettings) -> pd.DataFrame:
    snapshot = year.snapshot
    trial = audit_groups(snapshot).assign(
        as_of=year.as_of,
        at_risk=year.labels[max(year.labels)],
        random=lottery(snapshot.holding_ids, training.seed, year.as_of),
        **rivals(snapshot, training.features),
    )
    if prepared := prepare_examples(*examples_before(years, year.as_of), training):
        fit, examples = prepared
        trained = train(examples, training)
        matrix = encode(apply_fit(snapshot, fit), trained.encoding)
        trial[FOREST] = predict(trained.forest, matrix, training.threads)
        trial["risk"] = trained.calibration.risk(trial[FOREST].to_numpy())
        trial["logistic"] = _logistic_scores(examples, matrix)
    return trial


def _logistic_scores(examples: Examples, matrix: np.ndarray) -> np.ndarray:
    """A fair linear rival: standardised, outliers clipped, missing at the mean, well penalised."""
    mean, spread = np.nanmean(examples.matrix, axis=0), np.nanstd(examples.matrix, axis=0) + 1e-9

    def scaled(rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.clip((rows - mean) / spread, -3, 3), copy=False)

    model = LogisticRegression(C=0.003, max_iter=1000).fit(
        scaled(examples.matrix), examples.at_risk
    )
    return model.decision_function(scaled(matrix))
