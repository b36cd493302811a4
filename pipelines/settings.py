"""farmrisk.toml: every setting, with its default."""

import os
import tomllib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import psutil
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from features.settings import FeatureSettings
from models.planning.settings import PlanSettings
from models.planning.tours.settings import TourSettings
from models.settings import ModelSettings, TrainingSettings
from outputs.lists.settings import ListSettings
from registries.countries import COUNTRIES, NONE, Country, CountryCode
from registries.errors import UserError
from registries.settings import InputSettings, TableMapping


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ScheduleSettings(_Section):
    max_age_days: int | None = Field(default=None, ge=1)
    retries: int = Field(default=2, ge=0, le=20)
    retry_seconds: float = Field(default=300, ge=0)


class MachineSettings(_Section):
    memory_mb: int | None = Field(
        default=None, ge=200
    )  # for DuckDB, which spills to disk beyond it
    threads: int | None = Field(default=None, ge=1, le=1024)
    prefect_url: str | None = Field(default=None, pattern="^https?://")

    @property
    def thread_count(self) -> int:
        process = psutil.Process()
        allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else None
        return self.threads or allowed or os.cpu_count() or 1


class Settings(_Section):
    country: CountryCode | None = None  # if not given, the extracts decide
    seed: int = Field(default=0, ge=0, lt=2**31)
    input: InputSettings = InputSettings()
    features: FeatureSettings = FeatureSettings()
    model: ModelSettings = ModelSettings()
    plan: PlanSettings = PlanSettings()
    tours: TourSettings = TourSettings()
    lists: ListSettings = Field(default=ListSettings(), validate_default=True)
    machine: MachineSettings = MachineSettings()
    schedule: ScheduleSettings = ScheduleSettings()

    @model_validator(mode="before")
    @classmethod
    def _with_plan_of_no_country(cls, given: Any) -> Any:
        """Only a stated country drops the Swiss duties; a stray region code must not."""
        if isinstance(given, dict) and given.get("country") == NONE.code:
            plan = given.get("plan", {})
            return given | {"plan": asdict(NONE.plan) | plan} if isinstance(plan, dict) else given
        return given

    @field_validator("lists")
    @classmethod
    def _with_names_of_species(cls, lists: ListSettings, others: ValidationInfo) -> ListSettings:
        labels = dict(lists.labels)
        for species, declared in others.data.get("input", InputSettings()).species.items():
            for language, name in declared.names.items():
                labels[language] = {species: name} | labels.get(language, {})
        return replace(lists, labels=labels)

    @property
    def profile(self) -> Country | None:
        return COUNTRIES.get(self.country)

    @property
    def training(self) -> TrainingSettings:
        return TrainingSettings(self.features, self.model, self.seed, self.machine.thread_count)

    @property
    def own_codes(self) -> TableMapping | None:
        return self.input.mapping("inspections") if self.lists.own_codes else None

    def with_capacity(self, capacity: int | None) -> Settings:
        if capacity is None:
            return self
        return self.model_copy(update={"plan": replace(self.plan, capacity=capacity)})

    def with_queries_of(self, other: Settings) -> Settings:
        """A manifest tells which tables came from a database, but neither its URL nor the query."""
        tables = dict(self.input.tables)
        for name in self.input.queries:
            given = other.input.mapping(name)
            database = given.query and (given.database or other.input.database)
            tables[name] = replace(tables[name], database=database, query=given.query)
        return self.model_copy(update={"input": replace(self.input, tables=tables, database=None)})


def settings_file(config: Path | None, extracts: Path | None) -> Path | None:
    if config is None and extracts is not None and (extracts / "farmrisk.toml").is_file():
        return extracts / "farmrisk.toml"
    return config


def load_settings(config: Path | None, extracts: Path | None) -> Settings:
    """From `config`, else from the extracts' farmrisk.toml, else the defaults."""
    config = settings_file(config, extracts)
    if config is None:
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(config.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{config} is not TOML in UTF-8: {error}") from None
    except ValidationError as error:
        problems = [f"  {'.'.join(map(str, e['loc']))}: {_plain(e['msg'])}" for e in error.errors()]
        raise UserError("\n".join([f"{config} has wrong settings:", *problems])) from None


def _plain(message: str) -> str:
    if message.startswith(("Extra inputs", "Unexpected keyword")):
        return "there is no such setting"
    return message.removeprefix("Value error, ").replace("Input should be", "must be")
