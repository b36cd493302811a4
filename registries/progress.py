"""A progress bar for a step that takes a while, shown only at a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

_PATIENCE_SECONDS = 1
_LAYOUT = "  {desc} {bar:30} {n:,} of {total:,}, {remaining} left"

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """`what` names the items, and no record. The bar is wiped when they end."""
    return tqdm(
        items, what, total, leave=False, disable=None, delay=_PATIENCE_SECONDS, bar_format=_LAYOUT
    )
