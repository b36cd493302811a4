"""One file per finished repeat, in a folder named after everything that decides its result."""

import hashlib
import os
import secrets
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from models import study
from models.study.protocol import Arrays, Protocol, run_repeat


@dataclass(frozen=True)
class Job:
    """One species' repeats, as paths and settings that any worker can take."""

    data: Path
    checkpoints: Path
    protocol: Protocol

    def checkpoint(self, repeat: int) -> Path:
        return self.checkpoints / f"{repeat}.npz"


def checkpoint_folder(out: Path) -> Path:
    return out.with_name(f"{out.name}.checkpoints")


def versions() -> dict[str, str]:
    """Of the code that a repeat runs."""
    sources = sorted(Path(study.__file__).parent.glob("*.py"))
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    packages = {name: version(name) for name in ("farmrisk", "numpy", "scipy", "scikit-learn")}
    return packages | {"study_code": hashlib.sha256(text.encode()).hexdigest()[:12]}


def new_job(data: Arrays, protocol: Protocol, work: Path, out: Path) -> Job:
    """Store `data` in `work` for the workers, and find its checkpoints beside `out`."""
    digest = hashlib.sha256(repr((protocol, versions(), data["values"].shape)).encode())
    for name in sorted(data):
        digest.update(data[name].tobytes())
    name = digest.hexdigest()[:16]
    job = Job(work / f"{name}.npz", checkpoint_folder(out) / name, protocol)
    np.savez(job.data, allow_pickle=False, **data)
    for folder in (job.checkpoints.parent, job.checkpoints):
        folder.mkdir(mode=0o700, exist_ok=True)
    return job


def read(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def is_done(job: Job, repeat: int) -> bool:
    """A file that a power cut damaged counts as not done."""
    try:
        return bool(read(job.checkpoint(repeat)))
    except FileNotFoundError, BadZipFile, EOFError, ValueError, zlib.error:
        return False


def do_repeat(job: Job, repeat: int) -> None:
    """Safe to run twice at once, as Dask may when it thinks that a worker is lost."""
    result = run_repeat(read(job.data), job.protocol, repeat)
    draft = job.checkpoints / f"{secrets.token_hex(8)}.draft"
    with draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **result)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(job.checkpoint(repeat))


def discard(jobs: list[Job]) -> None:
    """Remove these jobs' checkpoints, and their folder unless it holds others."""
    for job in jobs:
        shutil.rmtree(job.checkpoints, ignore_errors=True)
        with suppress(OSError):
            job.checkpoints.parent.rmdir()
