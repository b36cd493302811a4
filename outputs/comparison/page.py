"""What another setting, capacity or week changes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from models.planning.comparison import list_changes, plan_figures, side_by_side, visit_changes
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from outputs.stored.manifest import differences
from outputs.stored.run import StoredRun

_MOST_LISTED = 3000  # visits of one kind of change


def write_comparison(path: Path, first: StoredRun, second: StoredRun) -> None:
    before, after = (run.table("scores.parquet") for run in (first, second))
    old, new = (dict(_flat(run.manifest.settings)) for run in (first, second))
    figures = plan_figures(first.ledger, before), plan_figures(second.ledger, after)
    changes = visit_changes(first.ledger, second.ledger)
    write_page(
        path,
        "comparison/page.html",
        runs=(first, second),
        settings={
            name: (old.get(name), new.get(name))
            for name in old | new
            if old.get(name) != new.get(name) and not name.startswith("machine.")
            if first.manifest.format_version == second.manifest.format_version
            or (name in old and name in new)
        },
        files=differences(first.manifest.input_hashes, second.manifest.input_hashes),
        figures=side_by_side(*figures),
        lists=list_changes(before, after),
        changes=dict(list(changes.groupby("change"))),
        most=_MOST_LISTED,
        term=Translator().term,
    )


def _flat(settings: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{within}{name}.")
        else:
            yield within + name, value
