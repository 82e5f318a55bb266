"""One look for every figure, and files that are the same bytes each time."""

import contextlib
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from eosinfer.plots.kinds import FORMATS
from eosinfer.quantities import UNIT_MATH, math_of
from eosinfer.storage import write_files

if TYPE_CHECKING:
    import pandas as pd

COLUMN, PAGE = 3.4, 7.1  # inches: one column of a journal, and two
MAGENTA, BLUE, RED, GREY = "#e018b4", "#14509b", "#d01c1c", "#c6c6c6"
TRUTH: dict[str, Any] = {"color": "black", "linewidth": 1.1, "label": "Truth"}
MOST_LIKELY: dict[str, Any] = {
    "color": MAGENTA,
    "linewidth": 1.6,
    "dashes": (4, 1.2),
    "label": "Most likely",
}
REGION: dict[str, Any] = {"color": GREY, "linewidth": 0, "label": "68% region"}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#332288")
_DASHES = (
    "-",
    "--",
    "-.",
    ":",
    (0, (5, 1, 1, 1, 1, 1)),
    (0, (9, 2)),
    (0, (2, 1)),
    (0, (9, 1.5, 2, 1.5)),
)

MASS_LABEL, RADIUS_LABEL = "Mass (M$_\\odot$)", "Radius (km)"
PRESSURE_LABEL = "Pressure (MeV/fm³)"

FigureMaker = Callable[..., Figure]

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.2,
    "axes.linewidth": 0.7,
    "axes.formatter.useoffset": False,
    "hatch.linewidth": 0.4,
    "lines.linewidth": 1.2,
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "svg.hashsalt": "eosinfer",
}
MARK = "eosinfer"  # in each file's metadata, which holds no date
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": MARK, "Producer": None},
    "png": {"Software": MARK},
    "svg": {"Date": None, "Creator": MARK},
}


@contextlib.contextmanager
def styled(wanted: bool = True) -> Iterator[None]:
    """Our style, whatever the user's matplotlibrc says. Also a decorator."""
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE] * wanted):
        yield


def line_style(index: int) -> dict[str, Any]:
    """Lines that differ in their dashes too, so that they can be told apart in grey."""
    return {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


def literal(text: object) -> str:
    """A user's text as it is: no mathematics, and no leading _ to hide it from a legend."""
    return str(text)[:60].replace("$", r"\$").replace("_", "\u200a_", str(text).startswith("_"))


def symbol(column: str) -> str:
    """The label of a column of samples, without its unit."""
    return f"${math}$" if (math := math_of(column)) else literal(column)


def unit_label(unit: str) -> str:
    return f"${UNIT_MATH[unit]}$" if unit in UNIT_MATH else literal(unit)


def with_unit(label: str, unit: str, gap: str = " ") -> str:
    return f"{label}{gap}({unit_label(unit)})" if unit else label


def mass_radius_axes(axes: Axes, radii: tuple[float, float], masses: tuple[float, float]) -> None:
    axes.set(xlabel=RADIUS_LABEL, ylabel=MASS_LABEL, xlim=radii, ylim=masses)
    axes.minorticks_on()


def density_axis(axes: Axes, unit: str = "rho_sat") -> None:
    axes.set(xscale="log", xlabel=with_unit("Density", unit))
    axes.set_xticks([0.1, 0.2, 0.3, 0.5, 1] if unit == "fm^-3" else [0.5, 1, 2, 3, 4, 6, 8])
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlim(1, 8)


def pressure_axes(axes: Axes) -> None:
    density_axis(axes)
    axes.set(yscale="log", ylabel=PRESSURE_LABEL, ylim=(1.5, 2500))
    plain_decades(axes)


def plain_decades(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())


def read_table(source: Any, text: Iterable[str] = ()) -> pd.DataFrame:
    """One of our tables. The columns in `text` stay text, even if they look like numbers."""
    import pandas as pd

    return pd.read_csv(
        source, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(text, str)
    )


def fix_layout(figure: Figure) -> None:
    """With any engine, even the one called "none", each file costs a second drawing."""
    with rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)


@styled()
def rendered(figure: Figure, stem: str, formats: Iterable[str] = FORMATS) -> dict[str, bytes]:
    """The figure's files, by their names."""
    files = {}
    for suffix in formats:
        figure.savefig(stream := io.BytesIO(), format=suffix, metadata=_METADATA[suffix])
        fix_layout(figure)  # the first format has laid it out
        files[f"{stem}.{suffix}"] = stream.getvalue()
    return files


def is_ours(path: Path) -> bool:
    marks = (f"Software\0{MARK}", f"/Creator ({MARK})", f"<dc:title>{MARK}</dc:title>")
    return path.is_file() and any(mark.encode() in path.read_bytes() for mark in marks)


def save(figure: Figure, stem: Path, formats: tuple[str, ...] = FORMATS) -> None:
    write_files(stem.parent, rendered(figure, stem.name, formats))
