"""A behaviour model on disk: one JSON file, and plain arrays for each target."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.sensors.behaviour.methods import METHODS
from models.sensors.behaviour.trees import Arrays
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import TARGETS

FORMAT = 1  # raise it when a view or a method's arrays change
_INDEX = "behaviour.json"


@dataclass(frozen=True)
class Classifier:
    method: str
    classes: list[str]
    held_out: dict[str, float]  # accuracy, macro_f1 and animals
    arrays: Arrays


def save_model(folder: Path, rate: float, classifiers: dict[str, Classifier]) -> None:
    folder.mkdir()
    targets = {}
    for target, classifier in classifiers.items():
        path = folder / f"{target}.npz"
        np.savez_compressed(path, allow_pickle=False, **classifier.arrays)
        targets[target] = vars(classifier) | {"arrays": _digest(path)}
    index = {"format": FORMAT, "rate": rate, "targets": targets}
    (folder / _INDEX).write_text(json.dumps(index, indent=2), encoding="utf-8")


def load_model(folder: Path) -> tuple[float, dict[str, Classifier]]:
    """The rate and the classifiers, from a training run's folder or its `model` folder."""
    inner = folder if (folder / _INDEX).exists() else folder / "model"
    if not (inner / _INDEX).exists():
        raise UserError(f"{folder} holds no behaviour model. Name the --out of a training run.")
    try:
        index = json.loads((inner / _INDEX).read_text(encoding="utf-8"))
        if index["format"] != FORMAT:
            raise UserError(f"The model in {folder} is from another version. Train it again.")
        stored = index["targets"]
        return float(index["rate"]), {t: _load(inner, t, stored[t]) for t in TARGETS if t in stored}
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise UserError(f"The model in {folder} is damaged. Copy or train it again.") from error


def _load(folder: Path, target: str, entry: dict) -> Classifier:
    path = folder / f"{target}.npz"
    if _digest(path) != entry["arrays"]:
        raise ValueError("the arrays are not those that were stored")
    if extra := METHODS[entry["method"]].missing_extra:
        raise UserError(f"This model uses {entry['method']}. Install the extra `{extra}`.")
    with np.load(path, allow_pickle=False) as arrays:
        return Classifier(entry["method"], entry["classes"], entry["held_out"], dict(arrays))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
