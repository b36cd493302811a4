"""The paper's neural net in numpy: scikit-learn's has no L1 penalty."""

import itertools

import numpy as np
from scipy.special import expit

HIDDEN = (30, 30)
L1, LEARNING_RATE, BATCH = 1e-2, 1e-3, 128
MOST_EPOCHS, PATIENCE = 200, 10


class Network:
    """Two ReLU layers and a sigmoid. All parameters are views of one vector, for Adam."""

    def __init__(self, inputs: int, rng: np.random.Generator, dtype: type = np.float32) -> None:
        self.shapes = [(a + 1, b) for a, b in itertools.pairwise((inputs, *HIDDEN, 1))]
        self.vector: np.ndarray = np.zeros(sum(a * b for a, b in self.shapes), dtype)
        self.layers = self._views(self.vector)  # the last row of a layer is its bias
        for layer in self.layers:
            limit = np.sqrt(6 / (sum(layer.shape) - 1))  # Glorot's, as in Keras
            layer[:-1] = rng.uniform(-limit, limit, layer[:-1].shape)

    def _views(self, vector: np.ndarray) -> list[np.ndarray]:
        pieces = np.split(vector, np.cumsum([a * b for a, b in self.shapes[:-1]]))
        return [piece.reshape(shape) for piece, shape in zip(pieces, self.shapes, strict=True)]

    def _forward(self, rows: np.ndarray) -> list[np.ndarray]:
        values = [rows]
        for layer in self.layers:
            total = values[-1] @ layer[:-1] + layer[-1]
            values.append(total if layer is self.layers[-1] else np.maximum(total, 0))
        return values

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return self._forward(rows)[-1][:, 0].astype(float)

    def gradient(self, rows: np.ndarray, at_risk: np.ndarray) -> np.ndarray:
        """Of the mean cross-entropy plus `L1` times the sum of the absolute weights."""
        *inputs, output = self._forward(rows)
        error = (expit(output) - at_risk[:, None]) / len(rows)
        gradient = np.empty_like(self.vector)
        for depth, part in reversed(list(enumerate(self._views(gradient)))):
            weights = self.layers[depth][:-1]
            part[:-1] = inputs[depth].T @ error + L1 * np.sign(weights)
            part[-1] = error.sum(axis=0)
            if depth:
                error = (error @ weights.T) * (inputs[depth] > 0)
        return gradient


def balanced_loss(log_odds: np.ndarray, at_risk: np.ndarray) -> float:
    """Cross-entropy with both classes weighing the same, as they do in training."""
    missed, false = np.logaddexp(0, -log_odds[at_risk]), np.logaddexp(0, log_odds[~at_risk])
    return float(missed.mean() + false.mean()) / 2


def train(
    rows: np.ndarray,
    at_risk: np.ndarray,
    copies: np.ndarray,
    validation: tuple[np.ndarray, np.ndarray],
    rng: np.random.Generator,
) -> Network:
    """Run Adam until the validation loss stops falling, and keep the best epoch."""
    network = Network(rows.shape[1], rng)
    sample = np.repeat(np.arange(len(rows)), copies)
    mean, square = np.zeros((2, len(network.vector)), np.float32)
    best, best_loss, best_epoch, step = network.vector.copy(), np.inf, 0, 0
    for epoch in range(MOST_EPOCHS):
        for batch in np.split(rng.permutation(sample), range(BATCH, len(sample), BATCH)):
            gradient, step = network.gradient(rows[batch], at_risk[batch]), step + 1
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            rate = LEARNING_RATE * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            network.vector -= rate * mean / (np.sqrt(square) + 1e-7)
        loss = balanced_loss(network.log_odds(validation[0]), validation[1])
        if loss < best_loss:
            best, best_loss, best_epoch = network.vector.copy(), loss, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    network.vector[:] = best
    return network
