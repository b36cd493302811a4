"""What differs between countries, as one profile each: `<code>.toml` and `<code>.sql`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class PlanRules:
    interval_years: int
    interval_years_by_type: dict[str, int]
    small_farm_units: float
    unannounced_basic_share: float
    unannounced_share: float


@dataclass(frozen=True, eq=False)
class Country:
    time_zone: str
    regions: list[str]
    bounds: dict[str, list[float]]  # "table.column" -> its low and high
    animal_codes: dict[str, str]  # species -> the pattern of its codes
    spellings: dict[str, dict[str, str]]  # in addition to those of vocabulary.toml
    plan: PlanRules
    grid: Path  # defines the macros grid_east, grid_north, grid_lat and grid_lon


def load_country(code: str) -> Country:
    path = Path(__file__).with_name(f"{code}.toml")
    profile = tomllib.loads(path.read_text(encoding="utf-8"))
    return Country(plan=PlanRules(**profile.pop("plan")), grid=path.with_suffix(".sql"), **profile)


CH = load_country("CH")
