"""Train the forest and the linear part, and add them into one score."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from models.calibration import Calibration, fit_calibration, misfit
from models.encoding import Encoding
from models.examples import Examples
from models.explanation.shapley import shap_values
from models.forest import Forest, predict
from models.linear import Linear, LinearFit, Term
from models.settings import TrainingSettings
from models.training import fair_weights, grow_forest, held_out

_LINEAR_SHARES = np.array([0.4, 0.5, 0.6, 0.7, 0.8])  # once both parts have the same spread
_FARTHEST = 0.4  # from 0.5, of any training row's score


@dataclass(frozen=True)
class Trained:
    encoding: Encoding
    forest: Forest
    calibration: Calibration
    linear: Linear | None = None  # without it, the score is the forest's
    forest_weight: float = 1.0

    @property
    def base_value(self) -> float:
        return self.forest_weight * self.forest.base_value + (1 - self.forest_weight) / 2

    def score(self, matrix: np.ndarray, threads: int = 1) -> np.ndarray:
        return self.with_votes(predict(self.forest, matrix, threads), matrix)

    def with_votes(self, votes: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """The score, given the forest's."""
        weighed = self.forest_weight * votes + (1 - self.forest_weight) / 2
        return weighed + self.linear.total(matrix) if self.linear else weighed

    def shares(self, matrix: np.ndarray, threads: int = 1) -> np.ndarray:
        """SHAP values. A row plus `base_value` sums to its score."""
        shares = shap_values(self.forest, matrix, threads)
        shares *= self.forest_weight
        for feature, own in enumerate(self.linear.shares(matrix) if self.linear else ()):
            shares[:, feature] += own
        return shares


@dataclass(frozen=True)
class Fitted:
    """A trained index with what it was made from, which is not stored."""

    examples: Examples
    linear_fit: LinearFit
    blend: Trained
    forest_alone: Trained
    linear_weight: float
    held_out: np.ndarray  # the blend's score of each row, from parts that never saw its holding

    def resampled(self, copies: np.ndarray, trees: int, training: TrainingSettings) -> Trained:
        """With each visit counted that often. It ranks, but is not calibrated anew."""
        examples, trained = self.examples, self.chosen(training)
        weights = copies * fair_weights(examples, self.linear_fit.circumstances)
        forest, _ = grow_forest(examples, weights, trees, training, training.seed)
        linear = trained.linear and self.linear_fit.resampled(copies).scaled(self.linear_weight)
        return replace(trained, forest=forest, linear=linear)

    def chosen(self, training: TrainingSettings) -> Trained:
        return self.forest_alone if training.model.ranker == "forest" else self.blend


def train(
    examples: Examples, training: TrainingSettings, taught: dict[Term, float] | None = None
) -> Fitted:
    linear_fit, visits = LinearFit(examples, taught or {}), examples.visits
    weights = fair_weights(examples, linear_fit.circumstances)
    forest, unseen = grow_forest(examples, weights, training.model.trees, training, training.seed)
    votes, log_odds = held_out(forest, unseen, examples, training.threads), linear_fit.held_out()
    calibration = fit_calibration(votes[visits["row"]], visits, of_votes=True)
    alone = Trained(examples.encoding, forest, calibration)

    # A holding with many visits is in every tree's draw, and is judged by the linear part alone.
    unjudged = np.isnan(votes)
    spread = 0.0 if unjudged.all() else votes[~unjudged].std()
    ratio = (spread or 0.1) / (log_odds.std() or 1)
    lead = np.where(unjudged, ratio * log_odds, votes - 0.5)
    share = _linear_share(lead, ratio * log_odds, examples)
    lead = (1 - share) * lead + share * ratio * log_odds
    scale = _FARTHEST / max(np.abs(lead).max(), _FARTHEST)
    scores, linear_weight = 0.5 + scale * lead, float(scale * share * ratio)
    blend = replace(
        alone,
        calibration=fit_calibration(scores[visits["row"]], visits, of_votes=False),
        linear=linear_fit.linear.scaled(linear_weight),
        forest_weight=float(scale * (1 - share)),
    )
    return Fitted(examples, linear_fit, blend, alone, linear_weight, scores)


def _linear_share(forest: np.ndarray, linear: np.ndarray, examples: Examples) -> float:
    """The mean of the possible shares, each weighed by how well it foretells held-out visits."""
    rows = examples.visits["row"]
    blends = ((1 - share) * forest[rows] + share * linear[rows] for share in _LINEAR_SHARES)
    misfits = np.array([misfit(blend, examples.visits) for blend in blends])
    return float((softmax(-misfits) * _LINEAR_SHARES).sum())
