"""The house style for charts, and their embedding in a page."""

import base64
import io
import warnings

import matplotlib
from cycler import cycler
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from outputs.pages.rendering import COLOURS

BLUE, ORANGE, *_, GREY = COLOURS
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))

# Decorates each function that draws, so that a caller's own charts keep their settings.
house_style = matplotlib.rc_context(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.titlesize": 10,
        "font.size": 9,
        "legend.frameon": False,
        "svg.hashsalt": "farmrisk",
        "text.parse_math": False,  # users' text stays text
    }
)


def new_figure(width: float = 7.5, height: float = 3.2) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def figure_with_margins(
    width: float, height: float, left: float, top: float, bottom: float, **gaps: float
) -> Figure:
    """In inches. For labels of known length, where finding the margins would double the work."""
    figure = Figure(figsize=(width, height))
    edges = left / width, bottom / height, 1 - 0.25 / width, 1 - top / height
    figure.subplots_adjust(*edges, **gaps)
    return figure


def label_dates(axes: Axes) -> None:
    locator = AutoDateLocator(minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))


def embed(figure: Figure, description: str) -> Markup:
    """The figure as an image element, with `description` for those who cannot see it."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a user's label in another script
        figure.savefig(buffer, format="svg", dpi=130, metadata={"Date": None})
    data = base64.b64encode(buffer.getvalue()).decode()
    return Markup('<img alt="{}" src="data:image/svg+xml;base64,{}">').format(description, data)
