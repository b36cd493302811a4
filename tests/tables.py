"""Write tiny extracts from text tables, and take features from them."""

import csv
import tempfile
import textwrap
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pandas as pd

from features.fitting.fit import apply_fit, fit_features
from features.measuring import Day
from features.settings import FeatureSettings
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.histories.history import ANYWHERE
from registries.species import CATTLE, species_named
from registries.tables import EVENTS


def write(folder, **tables):
    """A table is CSV text, or a list of rows that starts with the header."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        if isinstance(rows, str):
            rows = csv.reader(textwrap.dedent(rows).strip().splitlines())
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder


@contextmanager
def extracts(**tables):
    with (
        tempfile.TemporaryDirectory() as folder,
        open_extracts(write(Path(folder), **tables), Settings(), required=("holdings",)) as loaded,
    ):
        yield loaded


def holdings(names, species="cattle"):
    return [("holding_id", "canton", "species"), *((name, "BE", species) for name in names)]


def cattle_events(loaded):
    """Of all time, as a frame, each `kind` by its name."""
    pieces = loaded.histories["cattle"].lives(CATTLE, date.min, date.max, ANYWHERE)
    events = pd.concat(map(pd.DataFrame, pieces))
    return events.assign(kind=[EVENTS[kind] for kind in events["kind"]])


def features(as_of, species="cattle", settings=None, **tables):
    with extracts(**tables) as loaded:
        return fitted(loaded, as_of, species, settings)


def fitted(loaded, as_of, species, settings=None):
    settings = settings or FeatureSettings()
    day = date.fromisoformat(str(as_of))
    kind = loaded.traced_species(day).get(species) or species_named(species)
    snapshot = Day(loaded, day, settings).snapshot(kind)
    return apply_fit(snapshot, fit_features(snapshot, settings))
