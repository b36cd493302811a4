"""`run` and `check`, with the options of the commands."""

from dataclasses import dataclass
from datetime import date, datetime

from farmrisk._command import StrPath, call
from farmrisk._run import Run, open_run


def run(
    extracts: StrPath,
    out: StrPath | None = None,
    *,
    as_of: date | str | None = None,
    capacity: int | None = None,
    plan_from: date | str | None = None,
    overrides: StrPath | None = None,
    codebook: StrPath | None = None,
    model: StrPath | None = None,
    previous: StrPath | None = None,
    config: StrPath | None = None,
    quiet: bool = False,
) -> Run:
    """Rank and explain every holding, and plan the year's visits, as `farmrisk run` does.

    Args:
        extracts: The folder of extracts.
        out: A new or empty folder. By default, one named by the date and time.
        as_of: Use what was known before this day. By default, the day after the movements end.
        capacity: Visits in the plan year. By default, what the inspectors' days hold.
        plan_from: The first day of the plan year. By default, the as-of date.
        overrides: A table of holdings to add to the plan or remove from it.
        codebook: From `farmrisk pseudonymise`, for overrides that give real farm numbers.
        model: An earlier run, or its folder, whose model does the scoring.
        previous: An earlier run, or its folder, whose plan this one follows on from.
        config: The settings. By default, `farmrisk.toml` among the extracts.
        quiet: Print neither the steps nor the result.

    Raises:
        UserError: For bad input. Nothing is then written.
    """
    out = out or f"farmrisk-run-{datetime.now():%Y%m%d-%H%M%S}"
    result = call(
        "run",
        extracts,
        show_progress=not quiet,
        out=out,
        as_of=as_of,
        capacity=capacity,
        plan_from=plan_from,
        overrides=overrides,
        codebook=codebook,
        model=model,
        previous=previous,
        config=config,
    )
    if not quiet:
        print(result, end="")
    return open_run(out)


@dataclass(frozen=True)
class Check:
    """What `farmrisk check` says about extracts that are ready for a run."""

    report: str

    def __repr__(self) -> str:
        return self.report


def check(
    extracts: StrPath,
    *,
    as_of: date | str | None = None,
    rejects: StrPath | None = None,
    config: StrPath | None = None,
) -> Check:
    """Report what is wrong with the extracts. `rejects` names a new CSV file for the unused rows.

    Raises:
        UserError: If a run would stop, with every reason, and with the report as its note.
    """
    return Check(call("check", extracts, as_of=as_of, rejects=rejects, config=config).rstrip())
