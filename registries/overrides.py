"""The planner's own additions to a plan, and removals from it."""

from pathlib import Path
from typing import Any

from registries.database import Database
from registries.parsing.reading import read_table
from registries.schema import Column, Table

_ACTIONS = ("add", "remove", "restore", "unannounce")
OVERRIDES = Table(
    "overrides",
    "One row per holding on which the office has decided.",
    (
        Column("holding_id", "id", "The holding.", required=True),
        Column("action", "code", "What to do.", required=True, codes=_ACTIONS),
        Column("reason", "text", "Why. The run records it.", required=True),
    ),
    key=("holding_id",),
    spares_no_row=True,  # each is somebody's decision
)


def read_overrides(db: Database, path: Path | None) -> Any:
    """An Arrow table."""
    read_table(db, OVERRIDES, [path] if path else [])
    return db.sql("SELECT COLUMNS(*)::VARCHAR FROM overrides ORDER BY ALL").to_arrow_table()
