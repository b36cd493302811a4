"""Render a template to one self-contained HTML file."""

from pathlib import Path

import jinja2
import pandas as pd

MISSING = "–"
# Okabe and Ito's colour-blind safe palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00", "#6B7280")


def number(value: float | None, digits: int = 0) -> str:
    """1234.5 as 1,234; a missing value as a dash."""
    return MISSING if pd.isna(value) else f"{value:,.{digits}f}"


def percent(value: float | None, digits: int = 1) -> str:
    """0.123 as 12.3%; a missing value as a dash."""
    return MISSING if pd.isna(value) else f"{value:,.{digits}%}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("outputs", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(number=number, percent=percent)
TEMPLATES.globals["colours"] = COLOURS
TEMPLATES.tests["known"] = pd.notna


def write_page(path: Path, template: str, **context: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TEMPLATES.get_template(template).render(**context), encoding="utf-8")
