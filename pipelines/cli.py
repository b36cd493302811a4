"""The `farmrisk` command: its subcommands and its exit status."""

import atexit
import gc
import os
import signal
import sys

import click

from pipelines.caches import writable_caches
from pipelines.commands.alarms import alarms
from pipelines.commands.behaviour import behaviour
from pipelines.commands.check import check
from pipelines.commands.describe import describe_run
from pipelines.commands.finished import compare, explain, reveal, verify
from pipelines.commands.init import init
from pipelines.commands.options import may_show_records, say
from pipelines.commands.patterns import patterns
from pipelines.commands.pseudonymise import pseudonymise
from pipelines.commands.routes import routes
from pipelines.commands.run import demo, features, run
from pipelines.commands.schedule import schedule
from pipelines.commands.simulate import simulate
from pipelines.commands.statistics import statistics
from pipelines.commands.study import study
from pipelines.failures import without_message
from registries.errors import UserError

RARE_COLLECTIONS = 200_000, 20, 100  # imports otherwise spend a sixth of their time on garbage


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="farmrisk")
def farmrisk() -> None:
    """Explained priority lists and yearly plans for animal welfare inspections."""


@farmrisk.group()
def sensors() -> None:
    """Behaviour, health alarms and herd patterns from sensors."""


for command in (
    demo,
    run,
    features,
    explain,
    compare,
    statistics,
    verify,
    schedule,
    study,
    simulate,
):
    farmrisk.add_command(command)
for command in (check, init, pseudonymise, reveal, routes, describe_run):
    farmrisk.add_command(command)
sensors.add_command(behaviour)
sensors.add_command(alarms)
sensors.add_command(patterns)


def main() -> None:
    os.umask(0o077)
    gc.set_threshold(*RARE_COLLECTIONS)
    atexit.register(gc.freeze)  # which spares a last search for garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        with writable_caches():
            farmrisk()
    except (UserError, OSError) as error:
        say(f"farmrisk: {error}")
        sys.exit(2)
    except MemoryError:
        say("farmrisk: the job ran out of memory. Free some, or set machine.threads = 1.")
        sys.exit(2)
    except Exception as error:
        if may_show_records(sys.stderr):
            raise
        say(without_message(error))
        sys.exit(1)
