"""The collar paper's branched 1-D CNN and its two baselines. Needs the extra `cnn`."""

import threading

import numpy as np
import torch
from torch import nn

from models.sensors.behaviour.trees import Arrays

_FILTERS, _BATCH, _EPOCHS = 8, 64, 10
_LEAST_STEPS, _MOST_STEPS = 100, 400
_SEEDING = threading.Lock()  # initial weights come from one generator that all threads share


def _convolution(inputs: int, outputs: int, width: int = 5) -> nn.Module:
    layers = nn.Conv1d(inputs, outputs, width, padding="same"), nn.BatchNorm1d(outputs), nn.Tanh()
    return nn.Sequential(*layers)


class Branches(nn.Module):
    """One branch for each pair of axes, one for all three, and one that each axis shares."""

    SUBSETS = ((0, 1), (0, 2), (1, 2), (0, 1, 2))
    OUTPUTS = (len(SUBSETS) + 3) * _FILTERS

    def __init__(self) -> None:
        super().__init__()
        self.subsets = nn.ModuleList(_convolution(len(axes), _FILTERS) for axes in self.SUBSETS)
        self.shared = _convolution(1, _FILTERS)

    def forward(self, samples: torch.Tensor) -> torch.Tensor:
        count, _, length = samples.shape
        single = self.shared(samples.reshape(-1, 1, length)).reshape(count, -1, length)
        branches = zip(self.subsets, self.SUBSETS, strict=True)
        return torch.cat([single, *(layer(samples[:, list(axes)]) for layer, axes in branches)], 1)


def _network(kind: str, length: int, classes: int) -> nn.Module:
    torch.set_num_threads(1)
    with _SEEDING:
        torch.manual_seed(0)
        if kind == "mlp":
            hidden = nn.Linear(3 * length, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh()
            return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(64, classes))
        return nn.Sequential(
            Branches() if kind == "branched_cnn" else _convolution(3, Branches.OUTPUTS),
            nn.MaxPool1d(2),
            _convolution(Branches.OUTPUTS, 24, 3),
            nn.MaxPool1d(2),
            _convolution(24, 24, 3),
            nn.Flatten(),
            nn.Linear(24 * (length // 4), classes),
        )


def fit_network(kind: str, samples: np.ndarray, labels: np.ndarray) -> Arrays:
    """Adam on cross-entropy, with batches that draw every class equally often."""
    counts = np.bincount(labels)
    model = {
        "centre": samples.mean(axis=(0, 2))[:, None],
        "scale": samples.std(axis=(0, 2))[:, None] + 1e-6,
        "outputs": np.array(len(counts)),
    }
    inputs, answers = _standardised(model, samples), torch.from_numpy(labels.astype(np.int64))
    network = _network(kind, samples.shape[2], len(counts))
    steps = min(max(_EPOCHS * len(labels) // _BATCH, _LEAST_STEPS), _MOST_STEPS)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    chance = 1 / (counts[labels] * len(counts))
    for batch in np.random.default_rng(0).choice(len(labels), (steps, _BATCH), p=chance):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs[batch]), answers[batch]).backward()
        optimiser.step()
        schedule.step()
    return model | {f"net.{name}": value.numpy() for name, value in network.state_dict().items()}


def network_scores(kind: str, model: Arrays, samples: np.ndarray) -> np.ndarray:
    network = _network(kind, samples.shape[2], int(model["outputs"])).eval()
    network.load_state_dict(
        {name: torch.tensor(model[f"net.{name}"]) for name in network.state_dict()}
    )
    with torch.inference_mode():
        batches = _standardised(model, samples).split(256)
        return torch.cat([network(batch) for batch in batches]).numpy()


def _standardised(model: Arrays, samples: np.ndarray) -> torch.Tensor:
    return torch.from_numpy((samples - model["centre"]) / model["scale"])
