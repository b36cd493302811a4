"""Render a template to one self-contained HTML file."""

import math
from pathlib import Path

import jinja2

MISSING = "–"


def _missing(value: object) -> bool:
    return not isinstance(value, int | float) or math.isnan(value)


def number(value: float | None, digits: int = 0) -> str:
    """1234.5 as 1,234; a missing value as a dash."""
    value = value.item() if hasattr(value, "item") else value  # type: ignore[union-attr]
    return MISSING if _missing(value) else f"{value:,.{digits}f}"


def percent(value: float | None, digits: int = 1) -> str:
    """0.123 as 12.3%; a missing value as a dash."""
    text = number(None if value is None else value * 100, digits)
    return text if text == MISSING else f"{text}%"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("outputs", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(number=number, percent=percent)


def write_page(path: Path, template: str, **context: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TEMPLATES.get_template(template).render(**context), encoding="utf-8")
