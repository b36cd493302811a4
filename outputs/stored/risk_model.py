"""Store indexes as JSON and plain arrays, and refuse stored ones that are damaged."""

import hashlib
import json
import zipfile
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

import numpy as np

from features.fitting.fit import FeatureFit
from features.fitting.patterns import Patterns
from features.fitting.peers import Prior
from features.settings import FeatureSettings
from models.calibration import Calibration
from models.encoding import Encoding
from models.evaluation.evidence import Evidence
from models.forest import LEAF, Forest
from models.index import Index, Trained
from registries.errors import UserError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SpeciesModel:
    index: Index
    evidence: Evidence
    training: dict  # years, rows and at-risk holdings, for the model card


@dataclass(frozen=True)
class Model:
    as_of: date  # it has seen what was known before this day
    settings: FeatureSettings
    species: dict[str, SpeciesModel]


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir()
    arrays: dict = {}
    species = {}
    for number, (name, part) in enumerate(model.species.items()):
        index, trained = part.index, part.index.trained
        species[name] = {
            "ranker": index.ranker,
            "why": index.why,
            "fit": asdict(index.fit),
            "encoding": trained and asdict(trained.encoding),
            "calibration": trained and asdict(trained.calibration),
            "evidence": asdict(part.evidence),
            "training": part.training,
        }
        if trained:
            arrays |= {f"{number}_{key}": array for key, array in vars(trained.forest).items()}
    np.savez(folder / "forests.npz", **arrays)
    description = {
        "format_version": FORMAT_VERSION,
        "as_of": str(model.as_of),
        "settings": asdict(model.settings),
        "species": species,
    }
    (folder / "model.json").write_text(to_json(description), encoding="utf-8")
    (folder / "checksum.txt").write_text(_checksum(folder), encoding="utf-8")


def load_model(folder: Path) -> Model:
    try:
        stored = json.loads((folder / "model.json").read_text(encoding="utf-8"))
        if stored["format_version"] > FORMAT_VERSION:
            raise UserError(f"The model in {folder} is from a newer farmrisk. Upgrade to use it.")
        if (folder / "checksum.txt").read_text(encoding="utf-8") != _checksum(folder):
            raise ValueError("its files do not match their checksum")
        with np.load(folder / "forests.npz", allow_pickle=False) as arrays:
            species = {
                name: _species(
                    part,
                    {k.partition("_")[2]: arrays[k] for k in arrays if k.startswith(f"{number}_")},
                )
                for number, (name, part) in enumerate(stored["species"].items())
            }
        settings = stored["settings"] | {"groups_off": tuple(stored["settings"]["groups_off"])}
        return Model(date.fromisoformat(stored["as_of"]), FeatureSettings(**settings), species)
    except (OSError, ValueError, KeyError, TypeError, IndexError, zipfile.BadZipFile) as error:
        raise UserError(f"The model in {folder} is missing or damaged: {error}") from None


def _species(part: dict, arrays: dict[str, np.ndarray]) -> SpeciesModel:
    fit = FeatureFit(
        part["fit"]["names"],
        {name: Patterns(**fields) for name, fields in part["fit"]["patterns"].items()},
        {name: Prior(**fields) for name, fields in part["fit"]["priors"].items()},
    )
    trained = None
    if part["encoding"]:
        trained = Trained(
            Encoding(**part["encoding"]), Forest(**arrays), Calibration(**part["calibration"])
        )
        _check_trees(trained.forest, len(trained.encoding.names))
    index = Index(part["ranker"], part["why"], fit, trained)
    return SpeciesModel(index, Evidence(**part["evidence"]), part["training"])


def _check_trees(forest: Forest, features: int) -> None:
    """Compiled code walks these arrays unchecked, so no index may point outside its tree."""
    sizes = np.diff(forest.roots)
    nodes = np.arange(forest.roots[-1])
    inner = forest.right != LEAF
    sound = (
        forest.roots[0] == 0
        and (sizes > 0).all()
        and all(a.shape == nodes.shape for key, a in vars(forest).items() if key != "roots")
        and ((forest.feature >= 0) & (forest.feature < features)).all()
        and ((forest.right > nodes + 1) & (forest.right < np.repeat(forest.roots[1:], sizes)))[
            inner
        ].all()
    )
    if not sound:
        raise ValueError("its trees are malformed")


def _checksum(folder: Path) -> str:
    contents = ((folder / name).read_bytes() for name in ("model.json", "forests.npz"))
    return hashlib.sha256(b"".join(contents)).hexdigest()


def to_json(value: object) -> str:
    """Strict JSON: a missing number is null."""
    text = json.dumps(value, default=lambda v: v.item() if isinstance(v, np.generic) else str(v))
    return json.dumps(json.loads(text, parse_constant=lambda _: None), indent=1)
