"""The names in the catalogue, for checks that must not wait for numba."""

import functools
import zipfile
from pathlib import Path

CATALOGUE_FILE = Path(__file__).with_name("catalogue.npz")


@functools.cache
def catalogue_names() -> tuple[str, ...]:
    """The names of the tables that ship with eosinfer.

    Examples
    --------
    >>> "SLY" in eosinfer.catalogue_names()
    True
    """
    with zipfile.ZipFile(CATALOGUE_FILE) as archive:
        names = (Path(member).stem for member in archive.namelist())
        return tuple(sorted(name for name in names if name.isupper()))
