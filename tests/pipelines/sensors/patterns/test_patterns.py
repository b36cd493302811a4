import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score, mutual_info_score

from models.sensors.patterns.clusters import associations, entropies, mutual_information, ward
from pipelines.commands.patterns import patterns
from registries.errors import UserError
from tests.simulators.stalls import simulate_crowded_stalls

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
TABLES = ("animals", "days", "factors", "models")


@pytest.fixture
def run(tmp_path):
    def run(frame, *arguments, measure="lying"):
        frame.to_parquet(tmp_path / "measures.parquet")
        words = [tmp_path / "measures.parquet", "--measure", measure, "--out", tmp_path / "out"]
        words = [str(word) for word in (*words, *arguments)]
        assert CliRunner().invoke(patterns, words, catch_exceptions=False).exit_code == 0
        return [pd.read_parquet(tmp_path / "out" / f"{name}.parquet") for name in TABLES]

    return run


@pytest.mark.parametrize("recorded", [1, 0.75])
def test_cows_and_heifers_swap_lying_times_on_rainy_days(run, recorded):
    frame = simulate_crowded_stalls(seed=4).sample(frac=recorded, random_state=0)
    animals, days, factors, models = run(frame)
    for table, key, factor in ((animals, "animal_id", "parity"), (days, "time", "weather")):
        truth = frame.groupby(key)[factor].first()[table[key]]
        assert adjusted_rand_score(truth, table["cluster"]) == 1
    assert list(factors["factor"]) == ["parity", "weather"]
    assert (factors["p_value"] < 0.001).all() and factors["share"].tolist() == pytest.approx([1, 1])
    explained = models.set_index("model")["r_squared"]
    assert explained["parity × day"] < 0.3 < 0.65 < explained["parity × weather"]
    assert explained.iloc[0] == pytest.approx(explained["parity × weather"])


def test_factors_from_files_and_an_animal_with_too_few_days(run, tmp_path):
    frame = simulate_crowded_stalls(30, 40)
    by_animal = frame.groupby("animal_id")[["parity"]].first().assign(weight=np.arange(30) + 0.5)
    by_animal[2:].to_csv(tmp_path / "cows.csv")
    frame.groupby("time")["weather"].first().to_csv(tmp_path / "weather.csv")
    files = ("--factors", tmp_path / "cows.csv", "--factors", tmp_path / "weather.csv")
    animals, _, factors, _ = run(frame[["animal_id", "time", "lying"]][35:], *files)
    assert list(animals["animal_id"][animals["cluster"].isna()]) == ["cow00000"]
    assert list(factors["factor"]) == ["parity", "weight", "weather"]
    assert list(factors["p_value"] < 0.01) == [True, False, True]


def test_a_constant_measure_has_one_cluster_and_no_entropy(run):
    animals, days, _, _ = run(simulate_crowded_stalls(8, 8).assign(lying=0.5))
    assert set(animals["cluster"]) == set(days["cluster"]) == {1}
    assert set(animals["entropy"]) == {0}


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_number_of_clusters_comes_from_the_data(count):
    rng = np.random.default_rng(count)
    truth = np.arange(60) % count
    values = rng.normal(size=(count, 40))[truth] + rng.normal(size=(60, 40))
    assert adjusted_rand_score(truth, ward(values, values).labels) == 1


def test_entropy_by_hand():
    by_animal, by_day = entropies(pd.DataFrame([[1, 3, 5, 7], [2, 2, 6, 6], [4, 4, 8, 8.0]]))
    assert list(by_animal) == pytest.approx([2, 1, 1])
    assert by_day[0] == pytest.approx(entropy([2, 1], base=2))
    mostly_ones = pd.DataFrame([[0, 1, 1, 1], [1, 1, 1, 1.0]])
    assert list(entropies(mostly_ones)[0]) == pytest.approx([entropy([1, 3], base=2), 0])


def test_mutual_information_agrees_with_scikit_learn():
    a, b = np.random.default_rng(0).integers(0, [[3], [5]], (2, 50))
    assert mutual_information(a, b) == pytest.approx(mutual_info_score(a, b) / np.log(2))


def test_rotation_is_not_impressed_by_two_seasons_that_overlap():
    day = np.arange(100)
    [row] = associations(day // 50, pd.DataFrame({"season": day < 35}), in_time=True)
    assert row.p_value < 0.001 and row.p_rotated > 0.1


def test_plain_messages(run, monkeypatch):
    frame = simulate_crowded_stalls(6, 6)
    with pytest.raises(UserError, match=r"no numeric column parity\. It has: lying"):
        run(frame, measure="parity")
    with pytest.raises(UserError, match="there are 2 over 6"):
        run(frame[:12])
    monkeypatch.setitem(sys.modules, "statsmodels", None)
    with pytest.raises(UserError, match="extra `sensors`"):
        run(frame)


def test_the_bovheat_reference(run, reference_data):
    folder = reference_data / "bovheat"
    reference = pd.read_csv(folder / "cow_by_day_activity.csv", index_col=0)
    expected = ward(reference.to_numpy(float), reference.to_numpy(float))
    assert expected.linkage[-3:, 2] == pytest.approx([1590.032, 2992.915, 4095.218], abs=1e-3)

    stream = pd.read_parquet(folder / "two_hourly.parquet")
    animals, days, _, _ = run(stream, "--complete", measure="raw_activity")
    found = animals.dropna().set_index("animal_id")["cluster"]
    assert list(found.value_counts()) == [34, 30, 1]
    assert list(found[reference.index]) == list(expected.labels)
    assert list(days.dropna()["time"].astype(str)) == list(reference.columns)
