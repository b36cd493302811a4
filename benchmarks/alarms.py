"""Health alarms: error on simulations, real calvings, and speed beside a pandas loop.

python -m benchmarks.alarms [REFERENCE_DATA]
python -m benchmarks.alarms --old CHECKOUT times only the command, beside farmrisk 0.1.0.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from benchmarks.measure import TODAY, Cost, best_of, print_costs, print_table
from features.sensors.alarms.animal_days import AnimalDays, whole_days
from models.sensors.alarms.methods import METHODS, hmm
from registries.database import connect
from registries.sensors.daily.measures import read_daily
from tests.simulators.herds import FIRST_DAY, MEASURES, Herds, simulate_herds

# The method's constants were chosen on seeds 0 to 4 of five other settings.
SEEDS = range(100, 104)
HERDS = {200: 5, 10_000: 1}  # animals, and how often their command is timed
SETTINGS = {
    "Two herds of 80, a year": Herds(160, 365, group_size=80),
    "One measure, calm management": Herds(measures=1, management=0.5, weather=0.2),
    "No change of the group at all": Herds(measures=3, management=0, weather=0),
    "Pens of 6": Herds(group_size=6, measures=3),
    "Weak illness": Herds(effect=1.5),
    "Strong illness in any direction": Herds(effect=5, random_signs=True),
    "Wild values, 15% missing": Herds(tail_degrees=3, missing=0.15),
    "Slow, correlated noise": Herds(autocorrelation=0.6, correlation=0.5),
}


def rolling_z(frame: pd.DataFrame, names: list[str], window: int) -> pd.DataFrame:
    """The usual way: a loop over the animals."""
    parts = []
    for _, animal in frame.groupby("animal_id")[names]:
        past = animal.shift().rolling(window, min_periods=5)
        parts.append((animal - past.mean()) / past.std())
    return pd.concat(parts).sort_index()


def errors(herds: Herds, seed: int, methods: list[str]) -> dict[str, float]:
    """1 - AUC of days with a true severity of 0.3 or more against well days, from day 15 on."""
    world = simulate_herds(herds, seed)
    frame, names = world.measures, list(MEASURES)[: herds.measures]
    rows = ~world.severity.between(0, 0.3, "neither") & ((frame.time - FIRST_DAY).dt.days >= 14)

    def error(score: np.ndarray) -> float:
        return 1 - roc_auc_score(world.severity[rows] > 0, np.nan_to_num(score)[rows])

    sizes = [rolling_z(frame, names, window).abs() for window in (7, 14, 28)]
    rivals = [score for z in sizes for score in (z.max(axis=1), (z**2).mean(axis=1))]
    days = AnimalDays.of(frame, frame[names])
    found = {name: error(METHODS[name](days).score) for name in methods}
    return {"best z-score": min(map(error, rivals))} | found


def calving_figures(data: Path) -> dict[str, tuple[int, int, int]]:
    """Calvings with an alarm on day -1 to +1, and false and all days outside -1 to +7."""
    folder = data / "nmsu_calving"
    with tempfile.TemporaryDirectory() as spill, connect(Path(spill)) as db:
        daily = read_daily(db, folder / "hourly.parquet", timezone="America/Denver")
    days = AnimalDays.of(daily.rows, whole_days(daily))
    calved = pd.read_csv(folder / "events.csv", dtype=str).set_index("animal_id")["day_local"]
    lag = (days.rows["time"] - pd.to_datetime(days.rows["animal_id"].map(calved))).dt.days
    near, clear = lag.between(-1, 1).to_numpy(), ~lag.between(-1, 7).to_numpy()

    def figures(score: np.ndarray, threshold: np.ndarray | float) -> tuple[int, int, int]:
        alarm = score > threshold
        counted = clear & ~np.isnan(score)
        return len(set(days.animal[alarm & near])), (alarm & clear).sum(), counted.sum()

    enough = AnimalDays.of(daily.rows, daily.means.where(daily.hours >= 18))
    simple = rolling_z(
        pd.DataFrame(enough.values, columns=days.measures).join(days.rows), ["knn2"], 7
    )
    default = hmm(days)
    others = [default.score[clear & (days.animal != animal)] for animal in range(days.animals)]
    thresholds = np.array([np.nanquantile(scores, 1 - 0.091 / 2) for scores in others])
    return {
        "knn2 z-score above 2": figures(simple["knn2"].to_numpy(), 2),
        "hmm, own threshold": figures(default.score, default.threshold),
        "hmm, threshold for 4.55% on the other 14 cows": figures(
            default.score, thresholds[days.animal]
        ),
    }


def accuracy() -> None:
    methods = [name for name in METHODS if name != "zscore"]
    print(f"| Simulated, 1 - AUC | best z-score | {' | '.join(methods)} | hmm / z-score |")
    print("|---" * (len(methods) + 3) + "|")
    for name, herds in SETTINGS.items():
        mean = pd.DataFrame([errors(herds, seed, methods) for seed in SEEDS]).mean()
        cells = " | ".join(f"{error:.3f}" for error in mean)
        print(f"| {name} | {cells} | {mean['hmm'] / mean['best z-score']:.2f} |")


def calvings(data: Path) -> None:
    print("\n| Real calvings | Found | 95% interval | False-alarm days |\n|---|---|---|---|")
    for name, (hits, false, healthy) in calving_figures(data).items():
        low, high = binomtest(hits, 15).proportion_ci()
        share = f"{false} of {healthy:,} ({false / healthy:.1%})"
        print(f"| {name} | {hits} of 15 | {low:.0%} to {high:.0%} | {share} |")


def timed_year(
    animals: int, repeats: int, checkouts: list[Path]
) -> tuple[pd.DataFrame, list[Cost]]:
    frame = simulate_herds(Herds(animals, 365, group_size=50), 100).measures
    with tempfile.TemporaryDirectory() as folder:
        frame.to_parquet(file := Path(folder, "in.parquet"))
        return frame, best_of(repeats, checkouts, "sensors", "alarms", file)


def speed() -> None:
    rows = []
    for animals, repeats in HERDS.items():
        frame, [command] = timed_year(animals, repeats, [TODAY])
        days = AnimalDays.of(frame, frame[list(MEASURES)])
        clock = [time.perf_counter()]
        hmm(days)
        clock.append(time.perf_counter())
        rolling_z(frame, list(MEASURES), 28)
        clock.append(time.perf_counter())
        seconds = (command.seconds, *np.diff(clock))
        rows.append([f"{animals:,} animals", *(f"{taken:.1f} s" for taken in seconds)])
    print()
    header = ["Whole command", "Its scoring", "pandas loop, z-score only"]
    print_table(["Simulated year, 4 measures", *header], rows)


def speed_beside(old: Path) -> None:
    print_costs(
        {
            f"Alarms for a year of {animals:,} animals": timed_year(animals, runs, [TODAY, old])[1]
            for animals, runs in HERDS.items()
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", nargs="?", type=Path, default=os.environ.get("FARMRISK_REFERENCE_DATA") or None
    )
    parser.add_argument("--old", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    if options.old:
        speed_beside(options.old)
        return
    accuracy()
    if options.data:
        calvings(options.data)
    speed()


if __name__ == "__main__":
    main()
