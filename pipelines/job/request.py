"""What the user asked of one run."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pipelines.settings import Settings, load_settings


@dataclass(frozen=True)
class Request:
    extracts: Path
    out: Path
    config: Path | None = None
    capacity: int | None = None
    as_of: date | None = None
    plan_from: date | None = None
    model: Path | None = None
    previous: Path | None = None
    overrides: Path | None = None
    unattended: bool = False  # then extracts that end long before today are refused

    def read_settings(self) -> Settings:
        return load_settings(self.config, self.extracts).with_capacity(self.capacity)
