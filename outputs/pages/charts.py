"""The house style for charts, and their embedding in a page."""

import base64
import io

import matplotlib
from cycler import cycler
from markupsafe import Markup
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind safe palette.
BLUE, ORANGE, GREEN, PINK, SKY, AMBER, GREY = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#E69F00",
    "#6B7280",
)

matplotlib.use("Agg")
matplotlib.rcParams.update(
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


def embed(figure: Figure, description: str) -> Markup:
    """The figure as an image element, with `description` for those who cannot see it."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=130, metadata={"Date": None})
    data = base64.b64encode(buffer.getvalue()).decode()
    return Markup('<img alt="{}" src="data:image/svg+xml;base64,{}">').format(description, data)
