"""What the user asked of one run."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pipelines.settings import Settings, load_settings
from registries.errors import PassingFault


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
    codebook: Path | None = None  # for overrides that have real numbers
    unattended: bool = False  # then extracts that end long before today are refused

    def read_settings(self) -> Settings:
        if self.unattended:
            self._require_mounted()  # or the defaults would stand in for its farmrisk.toml
        return load_settings(self.config, self.extracts).with_capacity(self.capacity)

    def _require_mounted(self) -> None:
        if not any(self.extracts.glob("[!.]*")) and not (self.config and self.extracts.is_dir()):
            raise PassingFault(f"{self.extracts} is missing or empty. Is its share mounted?")
        for path in filter(None, (self.config, self.overrides, self.codebook)):
            if not path.exists():
                raise PassingFault(f"{path} is missing. Is its share mounted?")
