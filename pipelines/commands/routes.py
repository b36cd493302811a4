"""`farmrisk routes`: real driving times for transports and for inspectors."""

from pathlib import Path

import click

from pipelines.commands.options import FILE, config_option, extracts_argument, say
from registries.errors import UserError
lazy from pipelines.folders import work_folder
lazy from pipelines.loading import open_extracts
lazy from pipelines.settings import load_settings
lazy from registries.fieldwork.tables import CAR_TIMES
lazy from registries.progress import with_progress
lazy from registries.routes.cars import find_car_times, new_drives
lazy from registries.routes.graph import build_router, require_valhalla
lazy from registries.routes.lorries import find_routes, new_pairs
lazy from registries.routes.saving import save_rows
lazy from registries.tables import TRAVEL_TIMES


@click.command()
@extracts_argument
@click.option("--map", "road_map", type=FILE, required=True, help="An OpenStreetMap .osm.pbf file.")
@config_option
def routes(extracts: Path, road_map: Path, config: Path | None) -> None:
    """Add lorry routes to travel_times, and inspectors' drives to car_times, offline."""
    settings = load_settings(config, extracts)
    for name in settings.input.tables.keys() & {TRAVEL_TIMES.name, CAR_TIMES.name}:
        raise UserError(
            f"`routes` writes {name} in farmrisk's own layout. Remove [input.tables.{name}] from "
            "the settings."
        )
    require_valhalla()
    with open_extracts(extracts, settings, ("holdings",)) as found:
        if not found.has("holdings", "lat"):
            raise UserError("`routes` needs east and north, or lat and lon, in holdings.")
        pairs, drives = new_pairs(found), new_drives(found)
    wanted = len(pairs) + sum(len(ends) for _, ends in drives)
    if not wanted:
        click.echo("No transport and no inspector's drive with coordinates lacks a travel time.")
        return
    say(f"Reading the map for {wanted:,} new pairs")
    with work_folder() as work:
        router = build_router(road_map, work, settings.machine.thread_count)
        by_lorry = list(find_routes(router, with_progress(pairs, "Lorries")))
        by_car = list(find_car_times(router, with_progress(drives, "Cars")))
    for table, rows in ((TRAVEL_TIMES, by_lorry), (CAR_TIMES, by_car)):
        if rows:
            click.echo(f"Added {len(rows):,} routes to {save_rows(extracts, table, rows)}.")
    if missed := wanted - len(by_lorry) - len(by_car):
        click.echo(f"{missed:,} pairs lie off the map or have no route. They stay estimated.")
