"""A behaviour model on disk: one JSON file, and plain arrays for each target."""

from dataclasses import dataclass
from pathlib import Path

from models.sensors.behaviour.methods import METHODS
from models.sensors.behaviour.trees import Arrays
from outputs.stored.formats import BEHAVIOUR_MODEL, Description, file_hash, load_arrays, save_arrays
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import TARGETS


@dataclass(frozen=True)
class Classifier:
    method: str
    classes: list[str]
    held_out: dict[str, float]  # accuracy, macro_f1 and animals
    arrays: Arrays


class _Target(Description):
    method: str
    classes: list[str]
    held_out: dict[str, float]
    arrays: str  # their checksum


class _Model(Description):
    """A change in a method's arrays, or in what it sees of a window, is a change of format."""

    rate: float
    targets: dict[str, _Target]


def save_model(folder: Path, rate: float, classifiers: dict[str, Classifier]) -> None:
    folder.mkdir()
    targets = {}
    for target, classifier in classifiers.items():
        path = folder / f"{target}.npz"
        save_arrays(path, classifier.arrays)
        targets[target] = _Target.model_validate(vars(classifier) | {"arrays": file_hash(path)})
    BEHAVIOUR_MODEL.write(folder, _Model(rate=rate, targets=targets))


def load_model(folder: Path) -> tuple[float, dict[str, Classifier]]:
    """The rate and the classifiers, from a training run's folder or its `model` folder."""
    folder = folder / "model" if (folder / "model").is_dir() else folder
    stored, classifiers = BEHAVIOUR_MODEL.read(folder, _Model), {}
    with BEHAVIOUR_MODEL.damage_explained(folder):
        for target in filter(stored.targets.get, TARGETS):
            own = stored.targets[target]
            if extra := METHODS[own.method].missing_extra:
                raise UserError(f"This model uses {own.method}. Install the extra `{extra}`.")
            arrays = load_arrays(folder / f"{target}.npz", own.arrays)
            classifiers[target] = Classifier(own.method, own.classes, own.held_out, arrays)
    return stored.rate, classifiers
