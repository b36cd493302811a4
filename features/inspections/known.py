"""Make visits of the rows of `inspections` that were known before a day."""

from datetime import date
from pathlib import Path

from registries.database import Database, run_sql
from registries.extracts.loaded import Extracts

# The kind that a trip with several purposes goes by. A suspicion biases whatever else was done.
_PRECEDENCE = ["suspicion", "routine", "random", "risk", "follow_up", "other"]


def gather_visits(session: Database, extracts: Extracts, before: date) -> None:
    """Create the session's table `visits`."""
    gaps = [gap for table in ("inspections", "findings") for gap in extracts.gaps(table, before)]
    run_sql(
        session,
        Path(__file__).with_suffix(".sql"),
        before=before,
        gaps=[vars(gap) for gap in gaps],
        kinds_by_precedence=_PRECEDENCE,
        with_findings=extracts.has("findings"),
    )
