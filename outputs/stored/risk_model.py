"""Store indexes as JSON and plain arrays, and refuse stored ones that are damaged."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from features.fitting.fit import FeatureFit
from features.settings import FeatureSettings
from models.blend import Trained
from models.calibration import Calibration
from models.encoding import Encoding
from models.evaluation.evidence import Evidence
from models.focus import Focus
from models.forest import LEAF, Forest
from models.index import Index, Why
from models.learning import Model, SpeciesModel, TrainedOn
from models.linear import Linear
from outputs.stored.formats import RISK_MODEL, Description, file_hash, load_arrays, save_arrays

_FORESTS, _CHECKSUM = "forests.npz", "checksum.txt"


class _Species(Description):
    ranker: str
    why: Why
    fit: FeatureFit
    encoding: Encoding | None
    calibration: Calibration | None
    forest_weight: float | None  # None where the score is the forest's alone
    rule_feature: str | None
    teacher: str | None
    evidence: Evidence
    training: TrainedOn
    focus: Focus


class _Model(Description):
    as_of: date
    settings: FeatureSettings
    species: dict[str, _Species]


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    arrays, species = dict[str, np.ndarray](), {}
    for number, (name, part) in enumerate(model.species.items()):
        index, trained = part.index, part.index.trained
        species[name] = _Species(
            ranker=index.ranker,
            why=index.why,
            fit=index.fit,
            encoding=trained.encoding if trained else None,
            calibration=trained.calibration if trained else None,
            forest_weight=trained.forest_weight if trained and trained.linear else None,
            rule_feature=index.rule_feature,
            teacher=index.teacher,
            focus=part.focus,
            evidence=part.evidence,
            training=part.training,
        )
        if trained:
            own = trained.forest._asdict() | (trained.linear._asdict() if trained.linear else {})
            arrays |= {f"{number}_{key}": array for key, array in own.items()}
    save_arrays(folder / _FORESTS, arrays)
    RISK_MODEL.write(folder, _Model(as_of=model.as_of, settings=model.settings, species=species))
    checksum = file_hash(folder / RISK_MODEL.file, folder / _FORESTS)
    (folder / _CHECKSUM).write_text(checksum, encoding="utf-8")


def load_model(folder: Path) -> Model:
    stored, species = RISK_MODEL.read(folder, _Model), {}
    with RISK_MODEL.damage_explained(folder):
        checksum = (folder / _CHECKSUM).read_text(encoding="utf-8")
        arrays = load_arrays(folder / _FORESTS, checksum, folder / RISK_MODEL.file)
        for number, (name, part) in enumerate(stored.species.items()):
            trained = None
            if part.encoding and part.calibration:
                forest = Forest(*(arrays[f"{number}_{key}"] for key in Forest._fields))
                _check_trees(forest, len(part.encoding.names))
                trained = Trained(part.encoding, forest, part.calibration)
            if trained and part.forest_weight is not None:
                linear = Linear(*(arrays[f"{number}_{key}"] for key in Linear._fields))
                if linear.knots.shape != linear.effects.shape or not linear.knots.size:
                    raise ValueError("its linear part is malformed")
                trained = replace(trained, linear=linear, forest_weight=part.forest_weight)
            index = Index(part.ranker, part.why, part.fit, trained, part.rule_feature, part.teacher)
            species[name] = SpeciesModel(index, part.evidence, part.training, part.focus)
    return Model(stored.as_of, stored.settings, species)


def _check_trees(forest: Forest, features: int) -> None:
    """Compiled code walks these arrays unchecked, so no index may point outside its tree."""
    sizes = np.diff(forest.roots)
    nodes = np.arange(forest.roots[-1])
    inner = forest.right != LEAF
    within_tree = (forest.right > nodes + 1) & (forest.right < np.repeat(forest.roots[1:], sizes))
    sound = (
        forest.roots[0] == 0
        and (sizes > 0).all()
        and all(by_node.shape == nodes.shape for by_node in forest[1:])
        and ((forest.feature >= 0) & (forest.feature < features)).all()
        and within_tree[inner].all()
        and _are_whole(inner, forest.roots)
    )
    if not sound:
        raise ValueError("its trees are malformed")


def _are_whole(inner: np.ndarray, roots: np.ndarray) -> bool:
    """Depth first, a tree ends with the first leaf that leaves no branch open."""
    open_branches = np.where(inner, 1, -1).cumsum() + np.arange(1, len(roots)).repeat(
        np.diff(roots)
    )
    return np.array_equal(np.flatnonzero(open_branches <= 0) + 1, roots[1:])
