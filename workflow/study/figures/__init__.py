"""The figures of the paper, each drawn from its table."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from eosinfer.plots import style
from eosinfer.storage import Record, write_table


@style.styled()
def draw(
    plot: Callable[[pd.DataFrame], Figure], table: Path, png: Path, rows: Iterable[Record] = ()
) -> None:
    """Draw a table to this file and to a PDF beside it. With `rows`, write the table first."""
    if rows:
        write_table(table, rows, 5)
    style.save(plot(style.read_table(table, text=["variant"])), png.with_suffix(""))
