"""Window statistics beside seglearn and tsflex, and 100 synthetic cow-days through the command.

With --old, only the command is timed, beside that checkout of farmrisk 0.1.0.
"""

import argparse
import tempfile
import timeit
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.measure import TODAY, best_of, farmrisk, print_costs
from features.sensors.behaviour.window_statistics import flank_statistics
from features.sensors.behaviour.windows import cut_windows
from registries.sensors.behaviour.accelerations import Recording
from tests.simulators.accelerations import simulate_accelerations

BEHAVIOUR = ("sensors", "behaviour")


def _rms(windows):
    return np.sqrt(np.mean(windows**2, axis=1))


# Vectorised over all windows, which is the fastest way to use either library.
STATISTICS = {
    "avg": lambda w: w.mean(axis=1),
    "sd": lambda w: w.std(axis=1, ddof=1),
    "zc": lambda w: np.diff(w > w.mean(axis=1, keepdims=True), axis=1).sum(axis=1),
    "p2p": lambda w: np.ptp(w, axis=1),
    "rms": _rms,
    "kur": lambda w: stats.kurtosis(w, axis=1),
    "skw": lambda w: stats.skew(w, axis=1),
    "cf": lambda w: np.abs(w).max(axis=1) / _rms(w),
    "vrms": lambda w: np.sqrt((w.cumsum(axis=1) ** 2).sum(axis=1) / (w.shape[1] + 1)),
}


def with_magnitude(xyz):
    return np.c_[xyz, np.linalg.norm(xyz.astype(float), axis=1)]


def by_seglearn(xyz):
    from seglearn.transform import FeatureRep, sliding_tensor

    np.row_stack = np.vstack  # seglearn calls it by a name that NumPy has dropped
    windows = sliding_tensor(with_magnitude(xyz), 40, 13)
    values = FeatureRep(STATISTICS).fit_transform(windows, None)
    return values.reshape(-1, 9, 4).transpose(0, 2, 1).reshape(-1, 36)


def by_tsflex(xyz):
    from tsflex.features import FeatureCollection, FuncWrapper, MultipleFeatureDescriptors

    functions = [
        FuncWrapper(f, output_names=name, vectorized=True) for name, f in STATISTICS.items()
    ]
    features = FeatureCollection(MultipleFeatureDescriptors(functions, list("xyzm"), 40, 13))
    frame = pd.DataFrame(with_magnitude(xyz), columns=list("xyzm"))
    values = features.calculate(frame, return_df=True, n_jobs=0)
    return values[[f"{axis}__{name}__w=40" for axis in "xyzm" for name in STATISTICS]].to_numpy()


def by_farmrisk(xyz):
    return flank_statistics(cut_windows(Recording(0, np.arange(len(xyz)) * 200_000, xyz, {}), 5))


def compare_statistics():
    xyz = simulate_accelerations(1, hours=24)[list("xyz")].to_numpy(np.float32)
    print("| 36 statistics of one cow-day, one core | Seconds | Times ours | Values that agree |")
    print("|---|--:|--:|--:|")
    ours, seconds = by_farmrisk(xyz), {}
    for compute in (by_farmrisk, by_seglearn, by_tsflex):
        agree = np.isclose(compute(xyz), ours, rtol=1e-4, atol=1e-5).mean()
        taken = seconds[compute] = min(timeit.repeat(lambda f=compute: f(xyz), number=1, repeat=5))
        ratio = taken / seconds[by_farmrisk]
        print(f"| {compute.__name__[3:]} | {taken:.3f} | {ratio:.1f} | {agree:.2%} |")


def time_command(folder, days, kinds, checkouts):
    """All classify with one model, which the oldest trains."""
    labelled, model = folder / "labelled.parquet", folder / "trained"
    simulate_accelerations(6, hours=1.5).to_parquet(labelled)
    training = farmrisk(
        *BEHAVIOUR, labelled, "--out", model, "--methods", "context", checkout=checkouts[-1]
    )
    costs = {"Test and train `context`, 9 hours": [training]} if checkouts == [TODAY] else {}
    best_of(1, checkouts, *BEHAVIOUR, labelled, "--model", model)  # compiles what is not yet
    herd = duckdb.from_df(simulate_accelerations(10, hours=24, seed=1))
    for kind in kinds:
        file = folder / f"herd.{kind}"
        repeated = herd.query(
            "herd",
            "SELECT animal_id, time + to_days(day::INTEGER) AS time, x, y, z "
            f"FROM herd, range({days}) AS days(day)",
        )
        getattr(repeated, f"write_{kind}")(str(file))
        title = f"Classify {10 * days} cow-days at 5 Hz, {kind}"
        costs[title] = best_of(1, checkouts, *BEHAVIOUR, file, "--model", model)
        file.unlink()
    print_costs(costs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=10, help="for each of 10 cows")
    parser.add_argument(
        "--kinds", nargs="+", choices=["parquet", "csv"], default=["parquet", "csv"]
    )
    parser.add_argument("--old", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    checkouts = [TODAY, options.old] if options.old else [TODAY]
    if not options.old:
        compare_statistics()
        print()
    with tempfile.TemporaryDirectory() as folder:
        time_command(Path(folder), options.days, options.kinds, checkouts)


if __name__ == "__main__":
    main()
