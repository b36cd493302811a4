"""`farmrisk routes`: real driving times for pig transports."""

import sys
from pathlib import Path

import click

from pipelines.commands.options import FILE, config_option, extracts_argument, say
from registries.errors import UserError


@click.command()
@extracts_argument
@click.option("--map", "road_map", type=FILE, required=True, help="An OpenStreetMap .osm.pbf file.")
@config_option
def routes(extracts: Path, road_map: Path, config: Path | None) -> None:
    """Add lorry routes for new pairs of holdings to travel_times, offline."""
    from pipelines.folders import work_folder
    from pipelines.loading import open_extracts
    from pipelines.settings import load_settings
    from registries.routes.lorries import build_router, find_routes, new_pairs, save_routes

    settings = load_settings(config, extracts)
    if "travel_times" in settings.input.tables:
        raise UserError(
            "`routes` writes travel_times in farmrisk's own layout. Remove "
            "[input.tables.travel_times] from the settings."
        )
    with open_extracts(extracts, settings, ("holdings", "pig_transports")) as found:
        if not found.has("holdings", "lat"):
            raise UserError("`routes` needs east and north, or lat and lon, in holdings.")
        pairs = new_pairs(found)
    if not pairs:
        click.echo("Every pair of holdings with coordinates has a travel time already.")
        return
    say(f"Reading the map for {len(pairs):,} new pairs")
    with work_folder() as work:
        router = build_router(road_map, work, settings.machine.thread_count)
        with click.progressbar(pairs, label="Routing", file=sys.stderr) as bar:
            rows = list(find_routes(router, bar))
    if rows:
        click.echo(f"Added {len(rows):,} routes to {save_routes(extracts, rows)}.")
    if missed := len(pairs) - len(rows):
        click.echo(f"{missed:,} pairs lie off the map or have no lorry route. They stay estimated.")
