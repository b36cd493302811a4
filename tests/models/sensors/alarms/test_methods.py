import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.alarms import errors
from features.sensors.alarms.animal_days import AnimalDays
from models.sensors.alarms.events import label_days
from models.sensors.alarms.methods import METHODS, fixed, group_alarms, hmm, zscore
from models.sensors.alarms.supervised import supervised
from tests.simulators.herds import FIRST_DAY, MEASURES, Herds, simulate_herds

ADJUSTED = ["hmm", "kalman", "cusum", "smoother", "quantiles"]


def noise(days=70, animals=20, seed=0):
    """Days x animals: each animal's own level, and noise of standard deviation 1."""
    rng = np.random.default_rng(seed)
    return rng.normal(100, 10, animals) + rng.normal(size=(days, animals))


def herd(group=None, **measures):
    day, animal = np.indices(next(iter(measures.values())).shape).reshape(2, -1)
    rows = pd.DataFrame({"animal_id": animal, "time": FIRST_DAY + pd.to_timedelta(day, "D")})
    if group is not None:
        rows["group"] = group.ravel()
    return AnimalDays.of(rows, pd.DataFrame({k: v.ravel() for k, v in measures.items()}))


def alarms(days, method="hmm"):
    scores = METHODS[method](days)
    return (scores.score > scores.threshold).reshape(-1, days.animals)


@settings(max_examples=6)
@given(st.integers(0, 999), st.integers(3, 75))
def test_cutting_off_the_future_changes_no_score(seed, cut):
    world = simulate_herds(Herds(16, 80, group_size=8, episodes_per_year=15), seed)
    end = FIRST_DAY + pd.Timedelta(days=cut)
    # An animal and a group that only appear later must not matter either.
    frame = world.measures[(world.measures.animal_id > "cow00002") | (world.measures.time >= end)]
    frame = frame.assign(group=frame.group.where(frame.animal_id > "cow00002", "a new pen"))
    past = frame[frame.time < end]
    whole, part = (AnimalDays.of(one, one[list(MEASURES)]) for one in (frame, past))
    scores = {name: (method(part), method(whole)) for name, method in METHODS.items()}
    for name, (early, late) in scores.items():
        np.testing.assert_allclose(early.score, late.score[: len(past)], rtol=1e-9, err_msg=name)
    earlier, later = map(group_alarms, (part, whole), scores["hmm"], strict=True)
    assert list(earlier.time) == list(later.time[later.time < end])


@pytest.mark.parametrize("cut", [55, 66, 90])
def test_the_supervised_model_learns_from_earlier_events_only(cut):
    world = simulate_herds(Herds(30, 110, episodes_per_year=12), 1)

    def scores(end):
        frame, events = (one[one.time < end] for one in (world.measures, world.events))
        days = AnimalDays.of(frame, frame[list(MEASURES)])
        default = hmm(days)
        return supervised(days, default, label_days(days, ~np.isnan(default.score), events, 3, 1))

    part, whole = (scores(FIRST_DAY + pd.Timedelta(days=end)).score for end in (cut, 999))
    assert np.isfinite(part).any()
    np.testing.assert_allclose(part, whole[: len(part)], rtol=1e-5)


@pytest.mark.parametrize("method", ADJUSTED)
def test_a_long_illness_stays_out_of_the_baseline(method):
    values = noise()
    values[35:53, 0] -= 9
    alarm = alarms(herd(x=values), method)[:, 0]
    assert alarm[35:53].all()
    assert alarm[56:].sum() <= 1


def test_a_lasting_change_becomes_the_new_normal():
    values = noise()
    values[20:, 0] += 9
    alarm = alarms(herd(x=values))[:, 0]
    assert list(np.flatnonzero(alarm)) == list(range(20, 41))


@pytest.mark.parametrize("length", [1, 4, 30])
def test_a_change_of_the_whole_group_raises_one_group_alarm(length):
    values, group = noise(animals=40), np.tile(np.arange(40) // 20, (70, 1))
    values[40 : 40 + length, :20] -= 6
    values[40, 3] -= 8
    days = herd(group, x=values)
    [found] = group_alarms(days, hmm(days)).itertuples()
    assert (found.group, (found.time - FIRST_DAY).days, found.measure) == (0, 40, "x")
    assert found.deviation < 0
    assert list(np.flatnonzero(alarms(days)[40])) == [3]


@pytest.mark.parametrize("sick", [10, 20, 30])
def test_an_outbreak_names_the_sick_and_not_the_well(sick):
    values = noise(animals=50)
    values[40:45, :sick] -= 6
    alarm = alarms(herd(x=values))[40:50]
    assert alarm[:5, :sick].mean() > 0.9
    assert alarm[:, sick:].sum() + alarm[5:].sum() <= 2


def test_a_change_in_proportion_to_each_animals_level_is_one_group_alarm():
    values = noise(animals=50)
    values[40:] *= 0.6
    days = herd(x=values)
    assert len(group_alarms(days, hmm(days))) == 1
    assert alarms(days)[40:].sum() <= 5


def test_a_skewed_measure_does_not_flood_the_list():
    values = np.random.default_rng(0).lognormal(0, 0.8, (120, 50))
    assert alarms(herd(x=values))[30:].mean() < 0.025


def test_a_move_to_another_group_is_no_alarm():
    values, group = noise(), np.tile(np.arange(20) // 10, (70, 1))
    values[:, 10:] += 40
    values[40:, 0] += 40  # takes on her new group's level
    group[40:, :2] = 1  # while her neighbour keeps her own
    assert not alarms(herd(group, x=values))[40:, :2].any()


@pytest.mark.parametrize("day", [0, 2, 30])
def test_one_wild_value_does_not_deafen_the_model(day):
    values = noise()
    values[day, 0] = -442_576
    values[45, :2] -= 8
    alarm = alarms(herd(x=values))
    assert alarm[45, :2].all()
    assert alarm.sum() <= 7


def test_counters_constants_and_copies_raise_no_alarm():
    values = noise()
    counter = values.cumsum(axis=0)
    counter[50:, 0] -= counter[49, 0]  # a reset
    plain = alarms(herd(x=values))
    cluttered = alarms(herd(x=values, same=2 * values, counter=counter, parity=values * 0 + 2))
    assert not cluttered[50:, 0].any()
    assert cluttered.sum() <= plain.sum() + 3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("animals", [1, 6])
def test_the_first_change_of_a_constant_is_an_alarm(method, animals):
    values = np.full((30, animals), 12.0)
    values[20, 0] = 8
    alarm = alarms(herd(x=values), method)
    assert alarm[20, 0]
    assert not alarm[:20].any() and not alarm[:, 1:].any()


def test_weak_days_that_agree_add_up():
    values = noise(animals=400)
    values[40:44, :20] -= 2.5
    days = herd(x=values)
    carried, single_day = alarms(days), alarms(days, "kalman")
    assert carried[43, :20].sum() > 2 * single_day[43, :20].sum()
    assert carried[:, 20:].sum() < single_day[:, 20:].sum()


def test_fixed_limits():
    scores = fixed(herd(x=np.array([[37.9], [38.6], [39.4], [39.6]])), {"x": (38, 39.5)})
    assert list(scores.score > scores.threshold) == [True, False, False, True]


def test_the_yardstick_is_the_plain_rolling_z_score():
    values = pd.DataFrame(noise())
    past = values.shift().rolling(28, min_periods=5)
    expected = ((values - past.mean()) / past.std()).abs().to_numpy().ravel()
    np.testing.assert_allclose(zscore(herd(x=values.to_numpy())).score, expected, atol=1e-8)


def test_the_default_halves_the_error_of_the_best_rolling_z_score():
    error = errors(Herds(animals=100, days=150), 77, ["hmm"])
    assert error["hmm"] < error["best z-score"] / 2
