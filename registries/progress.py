"""Work through items behind a progress bar, which is shown only at a terminal."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

_PATIENCE_SECONDS = 1
_LAYOUT = "  {desc} {bar:30} {n:,} of {total:,}, {remaining} left"


def with_progress[Item](
    items: Iterable[Item], what: str, total: int | None = None
) -> Iterable[Item]:
    """`what` names the items, and no record. The bar is wiped when they end."""
    return tqdm(
        items, what, total, leave=False, disable=None, delay=_PATIENCE_SECONDS, bar_format=_LAYOUT
    )


def in_threads[Item, Done](
    count: int, work: Callable[[Item], Done], items: Sequence[Item], what: str
) -> list[Done]:
    """The results come in the order of the items."""
    with ThreadPoolExecutor(count) as pool:
        return list(with_progress(pool.map(work, items), what, len(items)))
