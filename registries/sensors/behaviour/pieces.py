"""The samples' way out of DuckDB: by animal and time, in bounded memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from registries.database import Database, run_sql, scratch_folder
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import PIECE, Recording

MAX_PIECE_SAMPLES = 9_000_000  # 400 Hz
_BATCH = 500_000
_SQL = Path(__file__).parent


def recordings(db: Database, targets: tuple[str, ...] = ()) -> Iterator[Recording]:
    """The samples by animal and time, in pieces that do not depend on the rest of the file.

    Each piece is gathered in its own part of a file and sorted alone, which takes a fraction of
    the time of one sort that outgrows the memory.
    """
    animals, counts = run_sql(db, _SQL / "pieces.sql", piece=PIECE).fetchnumpy().values()
    if counts.max() > MAX_PIECE_SAMPLES:
        raise UserError(
            f"An animal has over {MAX_PIECE_SAMPLES:,} samples within six hours. "
            "Check the column time, or thin the recording to 400 Hz or less."
        )
    fields = {"row": "i8", "time": "i8"} | dict.fromkeys("xyz", "f4") | dict.fromkeys(targets, "i1")
    sample = np.dtype(list(fields.items()))
    with scratch_folder(db) as folder, tempfile.TemporaryFile(dir=folder) as file:
        _gather(db, file, sample, counts)
        file.seek(0)
        for animal, count in zip(animals, counts, strict=True):
            samples = np.frombuffer(file.read(count * sample.itemsize), sample)
            samples = samples.take(np.lexsort((samples["row"], samples["time"])))
            xyz = np.column_stack([samples[axis] for axis in "xyz"])
            labels = {target: samples[target].copy() for target in targets}
            yield Recording(int(animal), samples["time"].copy(), xyz, labels)


def _gather(db: Database, file: IO[bytes], sample: np.dtype, counts: np.ndarray) -> None:
    """Write the pieces one after the other, given how many samples each has."""
    filled_to = counts.cumsum() - counts
    query = (_SQL / "samples.sql").read_text(encoding="utf-8")
    for batch in db.sql(query).to_arrow_reader(_BATCH):
        piece = batch["piece"].to_numpy()
        order = np.argsort(piece, kind="stable")
        columns = [batch[name].to_numpy() for name in sample.names or ()]
        piece, samples = piece[order], np.asarray(np.rec.fromarrays(columns, sample)).take(order)
        firsts = np.flatnonzero(np.diff(piece, prepend=-1))
        for number, part in zip(piece[firsts], np.split(samples, firsts[1:]), strict=True):
            file.seek(filled_to[number] * sample.itemsize)
            file.write(part.data)
            filled_to[number] += len(part)
