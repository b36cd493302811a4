"""What the user asked of one run."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pipelines.settings import Settings


@dataclass(frozen=True)
class Request:
    extracts: Path
    out: Path
    settings: Settings
    as_of: date | None = None
    plan_from: date | None = None
    model: Path | None = None
    previous: Path | None = None
    overrides: Path | None = None
    today: date | None = None  # if given, extracts that end long before it are refused
