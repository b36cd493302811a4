"""Who keeps a species, and the features of the yearly tables, laboratories and indicators."""

import re
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa

from features.columns import Columns
from features.farm.indicators import latest_indicators
from features.scope import Scope
from features.window import Window
from registries.database import Database, fetch_sql, run_sql, value_of
from registries.extracts.loaded import Extracts
from registries.parsing.vocabulary import fold, known_codes, species_of_code
from registries.species import WITH_OWN_TABLE, Species
from registries.tables import CATEGORIES, TABLES

_SQL = Path(__file__).parent


def species_to_rank(extracts: Extracts, as_of: date) -> list[Species]:
    """Each with the table that has its movements in these extracts."""
    traced = extracts.traced_species(as_of)
    found = run_sql(extracts.db, _SQL / "species.sql", as_of=as_of, always=list(WITH_OWN_TABLE))
    names = {name for (name,) in found.fetchall()} | traced.keys()
    names |= {n for n, kind in WITH_OWN_TABLE.items() if extracts.has(kind.movement_table or "")}
    return [traced.get(name) or extracts.settings.species_named(name) for name in sorted(names)]


def places(extracts: Extracts) -> pd.DataFrame:
    return fetch_sql(extracts.db, _SQL / "places.sql").to_pandas().set_index("holding_id")


def gather_declarations(session: Database, window: Window) -> None:
    """Create the session's table `declared`."""
    run_sql(session, _SQL / "declared_livestock.sql", **window.values)


def population(scope: Scope, keepers: pa.Table | None) -> pd.DataFrame:
    """`keepers` are the holdings that the species' movements show, if it has any."""
    nobody = pa.table({"holding": pa.array([], pa.int32())})
    scope.db.register("keepers", nobody if keepers is None else keepers)
    found = scope.fetch(
        _SQL / "population.sql",
        traced=keepers is not None,
        unranked_types=scope.extracts.unranked_types,
    )
    return found.to_pandas().set_index("holding_id")


def farm_features(scope: Scope) -> tuple[Columns, dict[str, bool]]:
    """The features, and whether each table in which no record means 0 covers the window."""
    columns, covered = Columns(), {}
    if scope.has("farm_structure"):
        columns |= scope.columns(_SQL / "structure.sql")
    if scope.has("livestock"):
        columns |= scope.columns(_SQL / "livestock_categories.sql")
        columns |= scope.columns(_SQL / "other_species.sql")
    if scope.has("programmes"):
        scope.run(_SQL / "programme_year.sql")
        covered["programmes"] = value_of(scope.db, "SELECT count(*) > 0 FROM programme_years")
        scope.run(_SQL / "programmes_joined.sql", other_categories=_other_categories(scope))
        for query in ("programmes.sql", "welfare_programmes.sql", "other_programmes.sql"):
            columns |= scope.columns(_SQL / query)
    if scope.has("indicators") and len(scope.db.table("indicators").columns) > 2:
        columns |= latest_indicators(scope)
    if scope.has("lab_results") and (diseases := list(scope.species.abortion_diseases)):
        tested = scope.over("lab_results")
        covered["lab_results"] = tested.window.years is not None
        columns |= tested.columns(_SQL / "abortion_tests.sql", diseases=diseases)
    return columns, covered


def _other_categories(scope: Scope) -> list[str]:
    """The categories of `programmes` that belong to another species, by their code or name."""
    own, column = scope.species, TABLES["livestock"].column("species")
    names = known_codes(column, scope.extracts.country)
    query = "SELECT DISTINCT category FROM programmes WHERE category IS NOT NULL AND known_on < ?"
    found = {category for (category,) in scope.db.execute(query, [scope.window.as_of]).fetchall()}
    letters = {category[0].lower() for category in own.categories if found & set(CATEGORIES)}

    def is_other(category: str) -> bool:
        if category in CATEGORIES:
            return category not in own.categories
        if not own.categories and (owner := species_of_code(category, scope.extracts.country)):
            return owner not in (own.name, "other")
        if code := re.fullmatch(
            r"([a-z]) ?\d[\d.]*", category
        ):  # lettered as the declared ones are
            return bool(letters) and code[1] not in letters
        named = {names.get(fold(word)) for word in re.findall(r"\w+", category)} - {None}
        return bool(named) and own.name not in named

    return sorted(filter(is_other, found))
