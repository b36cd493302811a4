"""The baseline: farmrisk's features as a capable analyst would compute them in pandas.

It reads with the pyarrow engine, works on integer keys and categoricals, and has no loop over
farms. In its favour, it checks little and leaves out the contact chains.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from tslearn.clustering import TimeSeriesKMeans

QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]
OPENING = ["birth", "arrival", "import"]
CODES = ("event", "reason", "sex", "breed", "breed_type", "species", "category", "programme")


def read(folder: Path, name: str, as_of: pd.Timestamp) -> pd.DataFrame:
    header = pd.read_csv(folder / f"{name}.csv", nrows=0).columns
    kinds = {c: "category" for c in header if c in CODES}
    kinds |= {c: "datetime64[s]" for c in header if c.endswith(("_on", "_date"))}
    table = pd.read_csv(folder / f"{name}.csv", engine="pyarrow", dtype_backend="pyarrow")
    for column in table:
        kind = kinds.get(column, "float" if table[column].dtype.kind in "if" else None)
        kind = "Int64" if column.endswith("_id") and kind == "float" else kind
        table[column] = table[column].astype(
            kind or ("str" if table[column].dtype.kind == "U" else "boolean")
        )
    known = next((c for c in ("notified_on", "reported_on", "observed_on") if c in table), None)
    if known:
        return table[~(table[known] >= as_of)]
    return table[table["year"] < as_of.year] if "year" in table else table


def wide(series: pd.Series | pd.DataFrame, prefix: str) -> pd.DataFrame:
    frame = series.unstack(list(range(1, series.index.nlevels)))
    return frame.set_axis([f"{prefix}_{column}" for column in frame.columns], axis=1)


def cluster(monthly: pd.DataFrame) -> pd.Series:
    values = monthly.div(monthly.max(axis=1), axis=0).fillna(0).to_numpy()[:, :, None]
    means = TimeSeriesKMeans(5, max_iter=20, random_state=0).fit(values[:: len(values) // 600 + 1])
    return pd.Series(means.predict(values).astype(str), monthly.index)


def partners(moves: pd.DataFrame) -> list[pd.Series]:
    return [
        moves.groupby("destination_id")["origin_id"].nunique().rename("suppliers"),
        moves.groupby("origin_id")["destination_id"].nunique().rename("buyers"),
    ]


def herd_class(stays: pd.DataFrame, day: pd.Timestamp) -> np.ndarray:
    age = (day - stays["born_on"]).dt.days
    young = np.where(stays["female"], 1, 4) + (age <= 365) + (age <= 160).astype(int)
    return np.where(stays["cow_since"] <= day, 0, young)


def cattle_features(folder: Path, as_of: pd.Timestamp, start: pd.Timestamp) -> list:
    animals, events = read(folder, "animals", as_of), read(folder, "cattle_events", as_of)
    numbers = pd.Index(animals["animal_id"])
    events["animal"] = numbers.get_indexer(events.pop("animal_id"))
    events = events.astype({"holding_id": int})
    dams = numbers.get_indexer(animals["dam_id"])
    calved = animals["born_on"].groupby(dams).min().reindex(animals.index)
    animals["female"] = animals["sex"] == "female"
    adult = animals["born_on"] + pd.Timedelta(days=1096)
    animals["cow_since"] = calved.where(calved < adult, adult).where(animals["female"])
    animals["named"] = animals["name"].str.fullmatch(r"\D{2,}")

    turn = (
        events["event"]
        .map({"birth": 0, "departure": 1, "day_stay": 1.5, "arrival": 2})
        .astype(float)
        .fillna(3)
    )
    events = events.iloc[np.lexsort((turn, events["event_date"], events["animal"]))]
    previous = events["holding_id"].shift().where(events["animal"].diff() == 0)
    late = (events["event"] == "departure") & (previous != events["holding_id"]) & previous.notna()
    ordered = events.loc[~late, ["animal", "holding_id", "event_date"]]
    same = ordered["animal"].diff(-1) == 0
    events["until"] = ordered["event_date"].shift(-1).where(same).fillna(as_of)
    events["until"] = events["until"].fillna(events["event_date"])
    events["origin_id"] = ordered["holding_id"].shift().where(same.shift(fill_value=False))
    events = events[events["until"] >= start]
    events = events.join(animals[["born_on", "female", "cow_since"]], on="animal")

    stays = events[events["event"].isin(OPENING)]
    by_farm, last_year = stays["holding_id"], as_of - pd.DateOffset(years=1)
    years, last_years = (
        (stays["until"] - stays["event_date"].clip(lower=day))
        .dt.days.clip(lower=0)
        .groupby(by_farm)
        .sum()
        / 365.25
        for day in (start, last_year)
    )
    herd = stays[stays["until"] == as_of].join(
        animals[["breed", "breed_type", "named"]], on="animal"
    )
    herd = herd.assign(age=(as_of - herd["born_on"]).dt.days, kind=herd_class(herd, as_of))
    classes = herd.groupby(["holding_id", "kind"])["age"]
    parts = [
        years.rename("animal_years"),
        (last_years / (years - last_years)).rename("herd_size_change"),
        herd.groupby("holding_id").agg(
            head_count=("age", "size"),
            age=("age", "mean"),
            breeds=("breed", "nunique"),
            named=("named", "mean"),
        ),
        wide(classes.size(), "count"),
        wide(classes.mean(), "age"),
        pd.crosstab(herd["holding_id"], herd["breed_type"], normalize="index"),
    ]
    census = {}
    for back in range(12, -1, -1):
        day = as_of - pd.DateOffset(months=back) - pd.Timedelta(days=1)
        present = stays[(stays["event_date"] <= day) & (stays["until"] > day)]
        census[back] = present.groupby(["holding_id", herd_class(present, day)]).size()
    monthly = pd.DataFrame(census).fillna(0)
    parts.append(cluster(monthly.groupby(level=0).sum()).rename("dynamics"))
    parts += [
        cluster(rows.droplevel(1)).rename(f"dynamics_{k}") for k, rows in monthly.groupby(level=1)
    ]

    events = events[events["event_date"] >= start]
    events = events.assign(
        age=(events["event_date"] - events["born_on"]).dt.days,
        delay=(events["notified_on"] - events["event_date"]).dt.days,
        cow=events["cow_since"] <= events["event_date"],
        last=events["event_date"] >= last_year,
    )
    events["heifer"] = events["female"] & ~events["cow"] & (events["age"] > 365)
    events["late"] = events["delay"] > np.where(events["event"] == "birth", 30, 5)
    by_type = events.groupby(["holding_id", "event"])
    counts = by_type.size().unstack(fill_value=0)
    departures = events[events["event"] == "departure"]
    old = departures[departures["event_date"] <= as_of - pd.Timedelta(days=30)]
    moves = events[
        (events["event_date"] >= as_of - pd.Timedelta(days=91)) & events["origin_id"].notna()
    ]
    moves = moves[moves["origin_id"] != moves["holding_id"]].astype({"origin_id": int})
    return [
        *parts,
        counts.add_suffix("_count"),
        wide(by_type[["cow", "heifer", "last", "late"]].mean(), "share"),
        wide(by_type[["age", "delay"]].quantile(QUANTILES), "quantile"),
        wide(departures.groupby("holding_id")["reason"].value_counts(normalize=True), "reason"),
        (100 * counts["death"] / years).rename("deaths_per_100_animal_years"),
        (counts["stillbirth"] / (counts["birth"] + counts["stillbirth"])).rename(
            "stillbirth_share"
        ),
        (old["until"] == as_of).groupby(old["holding_id"]).mean().rename("lost_share"),
        *partners(moves.rename(columns={"holding_id": "destination_id"})),
    ]


def pig_features(
    folder: Path, as_of: pd.Timestamp, start: pd.Timestamp, farms: pd.DataFrame
) -> list:
    loads = read(folder, "pig_transports", as_of)
    loads = loads[(loads["event_date"] >= start) & ~(loads["cancelled_on"] < as_of)]
    loads = loads.merge(read(folder, "travel_times", as_of), how="left")
    a, b = (
        farms.reindex(loads[end]).set_axis(loads.index) for end in ("origin_id", "destination_id")
    )
    loads["km"] = loads["km"].fillna(
        1.35e-3 * np.hypot(a["east"] - b["east"], a["north"] - b["north"])
    )
    loads["minutes"] = loads["minutes"].fillna(loads["km"] * 1.2)
    loads["slaughter"] = b["holding_type"] == "abattoir"
    loads["delay"] = (loads["notified_on"] - loads["event_date"]).dt.days
    loads["month"] = (as_of - loads["event_date"]).dt.days // 30
    parts = [
        wide(loads.groupby("destination_id")["delay"].quantile(QUANTILES), "delay"),
        wide(
            loads.groupby(["origin_id", "slaughter"])[["km", "minutes"]].quantile(QUANTILES), "way"
        ),
        loads.groupby("origin_id")["slaughter"].mean(),
        *partners(loads[loads["event_date"] >= as_of - pd.Timedelta(days=91)]),
    ]
    for end in ("origin_id", "destination_id"):
        parts.append(loads.groupby(end)["head_count"].agg(["sum", "size", "mean"]).add_prefix(end))
        monthly = loads[loads["month"] < 12].groupby([end, "month"])["head_count"].sum()
        parts.append(cluster(monthly.unstack(fill_value=0)).rename(f"dynamics_{end}"))
    return parts


def general_features(folder: Path, as_of: pd.Timestamp, start: pd.Timestamp) -> list:
    def latest(name: str) -> pd.DataFrame:
        table = read(folder, name, as_of)
        return table[table["year"] == table.groupby("holding_id")["year"].transform("max")]

    stock, programmes = latest("livestock"), latest("programmes")
    tests = read(folder, "lab_results", as_of).query("sampled_on >= @start")
    visits = read(folder, "inspections", as_of)
    findings = read(folder, "findings", as_of).merge(visits[["inspection_id", "holding_id"]])
    by_visit = visits.assign(ago=(as_of - visits["inspected_on"]).dt.days).groupby("holding_id")
    indicators = read(folder, "indicators", as_of).sort_values("observed_on")
    return [
        latest("farm_structure").set_index("holding_id").drop(columns="year"),
        wide(
            stock.groupby(["holding_id", "species", "category"], dropna=False)["head_count"].sum(),
            "stock",
        ),
        wide(
            programmes.groupby(["holding_id", "programme", "category"], dropna=False).size(), "in"
        ),
        wide(tests.groupby(["holding_id", "disease", "result"]).size(), "tests"),
        wide(findings.groupby(["holding_id", "category"]).size(), "findings"),
        by_visit.agg(visits=("ago", "size"), ago=("ago", "min"), violations=("violation", "mean")),
        indicators.groupby("holding_id").last().drop(columns="observed_on"),
    ]


def write_features(folder: Path, as_of: pd.Timestamp, out: Path) -> None:
    start = as_of - pd.DateOffset(years=3)
    farms = read(folder, "holdings", as_of).set_index("holding_id")
    general = [farms[["canton", "holding_type", "zone"]], *general_features(folder, as_of, start)]
    moved = {
        "cattle": cattle_features(folder, as_of, start),
        "pigs": pig_features(folder, as_of, start, farms),
    }
    for species, parts in moved.items():
        keepers = parts[0].index.union(parts[1].index).intersection(farms.index)
        table = pd.concat([part.reindex(keepers) for part in general + parts], axis=1)
        table.rename(columns=str).to_parquet(out / f"{species}.parquet")


if __name__ == "__main__":
    write_features(Path(sys.argv[1]), pd.Timestamp(sys.argv[2]), Path(sys.argv[3]))
