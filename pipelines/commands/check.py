"""`farmrisk check`: what is wrong with the extracts."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

import click

from pipelines.commands.options import (
    NEW_PATH,
    config_option,
    date_option,
    extracts_argument,
    require_new_file,
    tell,
)
from registries.errors import UserError
lazy from features.farm.accounting import NOBODY_TO_RANK, holdings_by_fate, would_be_ranked
lazy from pipelines.database import scratch_database
lazy from pipelines.settings import load_settings
lazy from registries.extracts.loaded import Extracts
lazy from registries.extracts.loading import survey_extracts
lazy from registries.extracts.quality import assess_quality
lazy from registries.extracts.rejects import rejected_rows, write_rejects
lazy from registries.extracts.strange_codes import StrangeCodes
lazy from registries.parsing.problems import describe
lazy from registries.parsing.quoting import quote_cells, quote_header


@click.command()
@extracts_argument
@date_option("--as-of", "The day of the intended run. [default: the day after the movements end]")
@click.option(
    "--rejects", type=NEW_PATH, metavar="FILE", help="List every unused row in a new CSV."
)
@config_option
def check(extracts: Path, as_of: date | None, rejects: Path | None, config: Path | None) -> None:
    """Report what is wrong with the extracts. Exit status 2 means that a run would stop."""
    require_new_file(rejects, "--rejects")
    settings = load_settings(config, extracts)
    with scratch_database(settings) as db:
        found, stops = survey_extracts(db, extracts, settings.input, country=settings.profile)
        try:
            if as_of or found.last_days:
                as_of = found.resolve_as_of(as_of)
                found.require_whole_inspections(as_of)
        except UserError as error:
            stops.append(str(error))
        fates = {}
        if as_of and not stops:
            fates = holdings_by_fate(found, as_of, would_be_ranked(found, as_of, settings.features))
        for title, lines in _sections(found, as_of, fates):
            if lines:
                tell("\n  ".join([title, *lines]) + "\n")
        if rejects:
            write_rejects(rejected_rows(found), rejects)
    if fates and not fates["Ranked"]:
        stops.append(NOBODY_TO_RANK.format(as_of))
    if stops:
        raise UserError("\n".join(["a run would stop on these extracts.", *stops]))
    click.echo(f"The extracts are ready for a run as of {as_of}.")


def _sections(
    found: Extracts, as_of: date | None, fates: dict[str, int]
) -> Iterator[tuple[str, list[str]]]:
    quality = assess_quality(found, as_of)
    spans = {found.read_as(t): f"  {s.start} to {s.end}" for t, s in quality.coverage.items()}
    row = "{0.table:<16}{0.rows_read:>12,}{0.rows_used:>12,}{0.rows_rejected:>10,}"
    yield (
        f"{'Table':<18}{'Rows read':>12}{'Used':>12}{'Rejected':>10}  Coverage",
        [row.format(count) + spans.get(count.table, "") for count in quality.tables],
    )
    yield (
        "Coverage by species",
        [f"{part:<28}{spans[part]}" for part in found.parts if part in spans],
    )
    yield "Holdings", [f"{fate}: {count:,}" for fate, count in fates.items()]
    yield (
        "Codes taken as written; map any that mean something else in farmrisk.toml",
        list(map(_strange, quality.strange_codes)),
    )
    yield "Gaps, so what rests on these records is missing", [str(gap) for gap in quality.gaps]
    sound = [report for report in found.reports.values() if not report.stops]
    yield "Rows not used", [line for report in sound for line in describe(report.problems)]
    gaps = [f"{gap.table}.{gap.column}: {gap.share:.1%}" for gap in quality.partly_filled]
    yield "Columns partly filled", gaps
    yield "Matches", [f"{m.table} in {m.target}: {m.share:.1%}" for m in quality.matches]
    yield (
        "Thin months",
        [
            f"{table} {thin.month}: {thin.rows:,} rows, usually {thin.usual:,}"
            for table, months in quality.thin_months.items()
            for thin in months
        ],
    )
    contradictions = [f"{rule}: {count:,}" for rule, count in found.contradictions.items()]
    yield "Contradictory histories of animals", contradictions
    absent = [f"{name}: {', '.join(columns)}" for name, columns in quality.absent_columns.items()]
    yield "Absent, so their features are left out", [*quality.absent_tables, *absent]
    yield (
        "Not read; map what you need in farmrisk.toml",
        [
            *found.unread,
            *(
                f"{name}: the headers {', '.join(map(quote_header, report.unused_headers[:20]))}"
                for name, report in found.reports.items()
                if report.unused_headers
            ),
        ],
    )
    yield "Notes", quality.notes


def _strange(codes: StrangeCodes) -> str:
    values = [
        f"{quote_cells('code', [value])[0]} ({count:,} holding{'s' * (count != 1)})"
        for value, count in codes.holdings.items()
    ]
    if codes.twins:
        return f"{codes.column}: {' and '.join(values)} look like twins"
    return f"{codes.column}, unknown: {', '.join(values)}"
