"""The tables that ship with eosinfer, and `load_eos`."""

import difflib
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.arguments import public
from eosinfer.eos.compose import compose_members, read_compose
from eosinfer.eos.layout import ALIASES, reading_of
from eosinfer.eos.names import CATALOGUE_FILE, catalogue_names
from eosinfer.eos.repair import SURFACES, repaired
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.reading.files import MEGABYTE
from eosinfer.reading.formats import is_path, open_table
from eosinfer.storage import VERSION_KEY, check_version
from eosinfer.units import PER_M2

MAX_TABLE_BYTES = 64 * MEGABYTE


@functools.cache
def _from_catalogue(name: str, surface: str | None = None) -> Eos:
    with np.load(CATALOGUE_FILE) as catalogue:
        check_version(int(catalogue[VERSION_KEY]), CATALOGUE_FILE)
        pressures, energies = catalogue[name] * PER_M2
    eos = repaired(name, pressures, energies, [], default_crust, surface)
    for column in (eos.densities, eos.pressures, eos.energy_densities):
        column.flags.writeable = False  # every caller shares them
    return eos


def default_crust() -> Eos:
    return _from_catalogue("SLY")


def checked_surface(surface: str | None) -> str | None:
    if surface is not None and (surface := surface.lower()) not in SURFACES:
        raise InputError(f"surface: must be {' or '.join(SURFACES)} (got {surface!r})")
    return surface


@public
def load_eos(
    source: Any,
    *,
    columns: Sequence[str] | None = None,
    units: Sequence[str] | None = None,
    surface: str | None = None,
) -> Eos:
    """Read an equation of state.

    Parameters
    ----------
    source : str, path or DataFrame
        A name in the catalogue, in any case; a file; or CompOSE's folder.
    columns : strs
        The table's columns in order: pressure, energy_density, baryon_density or skip. This and
        the next two are needed only where the table leaves them open.
    units : strs
        Their units, such as MeV/fm3, g/cm3 or 1/fm3.
    surface : str
        bare or crust, for a table that starts at a high density.

    Examples
    --------
    >>> print(f"{eosinfer.load_eos('SLY').pressure(1.0):.2f}")
    2.36
    """
    surface = checked_surface(surface)
    if isinstance(source, str) and source.upper() in catalogue_names():
        return _from_catalogue(source.upper(), *filter(None, [surface]))
    if is_path(source):
        if not (path := Path(source).expanduser()).exists():
            close = difflib.get_close_matches(str(source).upper(), catalogue_names())
            hint = f"did you mean {' or '.join(close)}?" if close else "see `eosinfer catalogue`"
            raise InputError(f"{source}: is neither a file nor in the catalogue; {hint}")
        if (members := compose_members(path)) is not None:
            matter = read_compose(path, members, MAX_TABLE_BYTES)
            return repaired(str(source), *matter, [], default_crust, surface)
    table = open_table(path if is_path(source) else source, ALIASES, MAX_TABLE_BYTES)
    name = str(source) if is_path(source) else table.source
    reading = reading_of(table, columns, units)
    return repaired(name, *reading.matter(table), reading.remarks(), default_crust, surface)
