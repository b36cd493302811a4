"""The main job on a world with sheep and poultry."""

from datetime import date

import pandas as pd
import pytest
from click.testing import CliRunner

from pipelines.cli import farmrisk
from pipelines.job.recompute import recompute_scores
from registries.sources.files import is_synthetic
from tests.running import run_job, simulated

pytestmark = pytest.mark.slow

DAY = date(2024, 6, 1)
FLOCKS = "sheep", "poultry"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flocks")
    choices = {"herd_scale": 0.3, "violation_rate": 0.3, "only_cattle_and_pigs": False}
    extracts = simulated(folder / "extracts", holdings=900, **choices)
    return extracts, run_job(extracts, folder / "run", {"lists": {"language": "de"}}, as_of=DAY)


def features(folder, species):
    return pd.read_parquet(folder / "features" / f"{species}.parquet").set_index("holding_id")


def command(*arguments):
    result = CliRunner().invoke(farmrisk, list(map(str, arguments)), env={"FARMRISK_KEY": "k" * 16})
    assert result.exit_code == 0, result.output


def test_each_species_is_ranked_on_its_movements_and_named_in_the_cantons_language(world):
    extracts, run = world
    for species, own in zip(FLOCKS, ("count_of_adult_females", "animals_in_per_year"), strict=True):
        assert features(run, species)[own].max() > 5
    sheets = (run / "sheets" / "BE" / "visits.html").read_text(encoding="utf-8")
    assert all(word in sheets for word in ("Schafe", "Geflügel", "ausgewachsen, weiblich"))
    assert recompute_scores(run, extracts).endswith("follow from these extracts.")


def test_later_records_change_no_feature(world, tmp_path):
    extracts, _ = world
    (cut := tmp_path / "cut").mkdir()
    for path in extracts.glob("*.csv"):
        rows = pd.read_csv(path, dtype=str)
        if path.stem in ("animal_events", "transports"):
            rows = rows[rows["notified_on"] < str(DAY)]
        rows.sample(frac=1, random_state=0).to_csv(cut / path.name, index=False)
    for name, folder in (("whole", extracts), ("part", cut)):
        command("features", folder, "--as-of", DAY, "--out", tmp_path / name)
    for species in FLOCKS:
        assert features(tmp_path / "whole", species).equals(features(tmp_path / "part", species))


def test_a_pseudonymised_copy_has_the_same_flocks_and_no_ear_tag(world, tmp_path):
    extracts, run = world
    command("pseudonymise", extracts, "--out", tmp_path / "copy", "--codebook", tmp_path / "b.csv")
    assert "CH1000" not in (tmp_path / "copy" / "animal_events.csv").read_text()
    assert is_synthetic(tmp_path / "copy")
    command("features", tmp_path / "copy", "--as-of", DAY, "--out", tmp_path / "out")
    for species, name in zip(
        FLOCKS, ("count_of_adult_females", "animals_in_per_year"), strict=True
    ):
        copied, real = (features(own, species)[name].dropna() for own in (tmp_path / "out", run))
        assert sorted(copied) == sorted(real)
