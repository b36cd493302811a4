"""The stored formats: a JSON description with a version, beside tables or plain arrays."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from outputs.stored import migrations
from registries.errors import UserError


class Description(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings", protected_namespaces=())


@dataclass(frozen=True)
class Format:
    noun: str
    file: str
    migrations: tuple[Callable[[dict[str, Any]], None], ...] = ()  # from version 1 to 2, and so on
    version_key: str = "format_version"

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def write(self, folder: Path, description: Description) -> None:
        content = {self.version_key: self.version} | json.loads(description.model_dump_json())
        (folder / self.file).write_text(json.dumps(content, indent=1), encoding="utf-8")

    def read[D: Description](self, folder: Path, kind: type[D]) -> D:
        """In today's format, whichever it was stored in."""
        with self.damage_explained(folder):
            content = json.loads((folder / self.file).read_text(encoding="utf-8"))
            if content[self.version_key] > self.version:
                raise UserError(f"The {self.noun} in {folder} is from a newer farmrisk. Upgrade.")
            for migrate in self.migrations[content[self.version_key] - 1 :]:
                migrate(content)
            return kind.model_validate(content)

    @contextmanager
    def damage_explained(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, NotADirectoryError) as error:
            missing = Path(error.filename).name
            raise UserError(f"{folder} holds no whole {self.noun}: it has no {missing}.") from None
        except ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile:
            raise UserError(f"The {self.noun} in {folder} is damaged. Copy it again.") from None


RUN = Format("run", "manifest.json", (migrations.add_ledger_facts,))
RISK_MODEL = Format("model", "model.json", (migrations.model_2,))
BEHAVIOUR_MODEL = Format("behaviour model", "behaviour.json", version_key="format")


def file_hash(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load_arrays(path: Path, checksum: str, *also_checked: Path) -> dict[str, np.ndarray]:
    if file_hash(*also_checked, path) != checksum:
        raise ValueError("the files are not those that were stored")
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)
