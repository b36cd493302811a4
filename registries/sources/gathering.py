"""Find each table's sources: its files, or the answer to its query."""

from dataclasses import dataclass, field
from pathlib import Path

from registries.errors import UserError
from registries.settings import InputSettings, section
from registries.sources.files import file_sources, table_files
from registries.sources.source import Source
from registries.species import SHARED_TABLES
from registries.tables import TABLES
lazy from registries.sources.databases.fetching import fetch_tables


@dataclass(frozen=True)
class Sources:
    by_table: dict[str, dict[str, Source]] = field(default_factory=dict)  # but for those in doubt
    files: list[Path] = field(default_factory=list)
    query_hashes: dict[str, str] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)


def gather_sources(folder: Path, settings: InputSettings, scratch: Path) -> Sources:
    """The answers to queries are kept in `scratch`."""
    found = Sources()
    found.stops.extend(
        f"{section(name)}: there is no such table, only {', '.join(TABLES)}."
        for name in settings.tables
        if name not in TABLES
    )
    in_files = [name for name in TABLES if name not in settings.queries]
    for name in sorted(in_files, key=SHARED_TABLES.__contains__):
        try:
            paths = table_files(folder, name, settings.mapping(name))
        except UserError as error:
            found.stops.append(str(error))
            continue
        if name in SHARED_TABLES and not settings.mapping(name).files:
            paths = [path for path in paths if path not in found.files]  # pigs in transports.csv
        found.by_table[name] = file_sources(name, paths)
        found.files.extend([path for path in paths if path not in found.files])
    if settings.queries:
        if settings.queries.keys() - TABLES.keys():
            raise UserError("\n".join(found.stops))
        for name, copy in fetch_tables(settings, folder, scratch).items():
            found.by_table[name] = {f"{name} (query)": copy}
            found.query_hashes[f"{name} (query)"] = copy.content_hash
    return found
