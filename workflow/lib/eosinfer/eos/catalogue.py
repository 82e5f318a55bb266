"""The tables that ship with eosinfer, and `load_eos`."""

import difflib
import functools
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eosinfer.eos.formats import read_pressure_and_energy
from eosinfer.eos.names import CATALOGUE_FILE, catalogue_names
from eosinfer.eos.repair import repaired
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.storage import VERSION_KEY, check_version
from eosinfer.units import PER_M2


@functools.cache
def _from_catalogue(name: str) -> Eos:
    with np.load(CATALOGUE_FILE) as catalogue:
        check_version(int(catalogue[VERSION_KEY]), CATALOGUE_FILE)
        pressures, energies = catalogue[name] * PER_M2
    eos = repaired(name, pressures, energies, [], _default_crust)
    for column in (eos.densities, eos.pressures, eos.energy_densities):
        column.flags.writeable = False  # every caller shares them
    return eos


def _default_crust() -> Eos:
    return _from_catalogue("SLY")


def load_eos(
    source: str | os.PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    units: Sequence[str] | None = None,
) -> Eos:
    """A catalogue table by its name, in any case, or a table from a file or a CompOSE folder.

    `columns` names a file's columns in order (pressure, energy_density, baryon_density, skip),
    and `units` gives their units. Both are needed only where the file leaves them open.
    """
    if isinstance(source, str) and source.upper() in catalogue_names():
        return _from_catalogue(source.upper())
    path = Path(source).expanduser()
    if not path.exists():
        close = difflib.get_close_matches(str(source).upper(), catalogue_names())
        hint = f"did you mean {' or '.join(close)}?" if close else "see `eosinfer catalogue`"
        raise InputError(f"{source}: is neither a file nor in the catalogue; {hint}")
    return repaired(str(source), *read_pressure_and_energy(path, columns, units), _default_crust)
