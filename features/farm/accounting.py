"""Account for every holding: ranked, or why not."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import pyarrow as pa

from features.farm.measures import species_to_rank
from features.measuring import Day
from features.settings import FeatureSettings
from registries.database import run_sql
from registries.extracts.loaded import Extracts

NOBODY_TO_RANK = (
    "No open holding keeps any species before {}. Check --as-of, or give `holdings` a `species` "
    "column."
)


def holdings_by_fate(extracts: Extracts, as_of: date, ranked: Iterable[str]) -> dict[str, int]:
    """The numbers add up to the holdings read. One ranked for two species counts once."""
    with extracts.db.cursor() as session:
        session.register("ranked", pa.table({"holding_id": pa.array(ranked, pa.string())}))
        query = Path(__file__).with_suffix(".sql")
        found = run_sql(session, query, as_of=as_of, unranked_types=extracts.unranked_types)
        return {"Ranked": 0} | dict(found.fetchall())


def would_be_ranked(extracts: Extracts, as_of: date, settings: FeatureSettings) -> Iterator[str]:
    with Day(extracts, as_of, settings) as day:
        for species in species_to_rank(extracts, as_of):
            yield from day.holdings_to_rank(species)
