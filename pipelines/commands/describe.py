"""What `farmrisk.open_run` needs to know of a run, whichever format it was stored in."""

import base64
import json
from pathlib import Path

import click
lazy import pandas as pd

from pipelines.commands.options import FOLDER
lazy from features.catalogue import describe
lazy from models.planning.views import obligations_of
lazy from outputs.stored.run import StoredRun, species_file


@click.command(hidden=True)
@click.argument("run", type=FOLDER)
def describe_run(run: Path) -> None:
    stored, species = StoredRun.open(run), {}
    for name in stored.manifest.species:
        files = {part: species_file(part, name) for part in ("features", "explanations")}
        explained = stored.table(files["explanations"]).columns.drop(["holding_id", "base_value"])
        species[name] = files | {"labels": {column: describe(column).text for column in explained}}
    migrated = {
        name: base64.b64encode(frame.to_parquet(index=False)).decode()
        for name, frame in _in_todays_form(stored).items()
    }
    manifest = stored.manifest.model_dump(mode="json")
    click.echo(json.dumps({"manifest": manifest, "species": species, "migrated": migrated}))


def _in_todays_form(stored: StoredRun) -> dict[str, pd.DataFrame]:
    """The public tables that an older format lacks, or has in another form."""
    if stored.manifest.format_version > 1:
        return {}
    farm_list = stored.farm_list()
    focus = {"holding_id": "str", "species": "str", "category": "str", "risk": "float64"}
    return {
        "plan.parquet": farm_list.plan,
        "obligations.parquet": obligations_of(farm_list.duties),
        "focus.parquet": pd.DataFrame(columns=list(focus)).astype(focus),
    }
