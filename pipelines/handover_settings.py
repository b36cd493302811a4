"""The settings that go along with a pseudonymised copy."""

import tomllib
from pathlib import Path
from typing import Any

import toml

_OF_THE_FILES = ("database", "date_format", "decimal")  # the copy is plain CSV
_OF_A_TABLE = ("coverage_", "accept_")  # beginnings of the settings that hold for the copy too


def write_handover_settings(
    source: Path | None, target: Path, kept: dict[str, list[str]]
) -> list[str]:
    """All but how to reach and read the owner's files, and their machine. Returns the names."""
    settings = tomllib.loads(source.read_text(encoding="utf-8-sig")) if source else {}
    settings.pop("machine", None)
    given = settings.pop("input", {})
    tables = {
        name: carried
        for name, own in given.pop("tables", {}).items()
        if (carried := _table_settings(own, kept.get(name, [])))
    }
    reading = {key: value for key, value in given.items() if key not in _OF_THE_FILES}
    if reading or tables:
        settings["input"] = reading | ({"tables": tables} if tables else {})
    if settings:
        target.write_text(toml.dumps(settings), encoding="utf-8")
    return list(settings)


def _table_settings(own: dict[str, Any], kept: list[str]) -> dict[str, Any]:
    carried = {key: value for key, value in own.items() if key.startswith(_OF_A_TABLE)}
    if as_text := [name for name in own.get("text_columns", ()) if name in kept]:
        carried["text_columns"] = as_text
    return carried
