"""What differs between countries, as one profile each: `<code>.toml` and `<code>.sql`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

CountryCode = Literal["CH", "none"]


@dataclass(frozen=True)
class PlanRules:
    interval_years: int
    interval_years_by_type: dict[str, int]
    small_farm_units: float
    unannounced_basic_share: float
    unannounced_share: float


@dataclass(frozen=True, eq=False)
class Country:
    code: CountryCode
    time_zone: str
    plan: PlanRules
    grid: Path  # defines the macros grid_east, grid_north, grid_lat and grid_lon
    regions: dict[str, str] = field(default_factory=dict)  # code -> names
    guests: list[str] = field(default_factory=list)
    extent: list[float] = field(default_factory=list)
    bounds: dict[str, list[float]] = field(default_factory=dict)  # "table.column" -> low and high
    animal_codes: dict[str, str] = field(default_factory=dict)  # species -> its codes' pattern
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)  # beyond vocabulary.toml
    is_guess: bool = False  # the settings name no country, and the extracts show none


def load_country(code: CountryCode) -> Country:
    path = Path(__file__).with_name(f"{code}.toml")
    profile = tomllib.loads(path.read_text(encoding="utf-8"))
    plan = PlanRules(**profile.pop("plan"))
    return Country(code, plan=plan, grid=path.with_suffix(".sql"), **profile)


CH, NONE = load_country("CH"), load_country("none")
COUNTRIES: dict[str | None, Country] = {country.code: country for country in (CH, NONE)}
