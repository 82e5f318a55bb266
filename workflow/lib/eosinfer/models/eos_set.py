"""A fixed set of EoS as a model, whose one parameter is the place of an EoS in the set."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from eosinfer.arguments import public
from eosinfer.arrays import Floats, Ints
from eosinfer.display import Sheet, number
from eosinfer.eos import sets
from eosinfer.eos.catalogue import checked_surface, load_eos
from eosinfer.eos.matter import Matter
from eosinfer.eos.rows import DENSITY, Rows
from eosinfer.eos.table import Eos
from eosinfer.eos.thinning import table_of, thinned_rows
from eosinfer.eos.weights import weights_for
from eosinfer.errors import InputError
from eosinfer.models.model import Model
from eosinfer.reading.formats import is_path

INDEX = "eos"


class EosSet(Model):
    """What `load_eos_set` gives. `names` and the prior `weights` are in the set's order.

    Examples
    --------
    >>> tables = eosinfer.load_eos_set(["SLY", "MPA1"])
    >>> print(f"{eosinfer.solve(tables.eos('MPA1')).max_mass:.2f}")
    2.46
    """

    name = "eos-set"
    crust = None
    parameter_names = (INDEX,)
    causal_up_to = 0.0

    def __init__(self, names: Sequence[str], tables: Iterable[Floats], weights: Floats) -> None:
        """Each table has rows of P and ε."""
        super().__init__()
        self.names, self.weights = tuple(names), weights
        self.files: tuple[Path, ...] = ()
        self.reading = f"{len(names):,} EoS"
        """What was read, in a line."""
        cores = [thinned_rows(table).astype(np.float32) for table in tables]
        offsets = np.cumsum([0, *map(len, cores)])
        self._matter = Matter(np.vstack(cores), offsets, None, np.zeros(len(cores)))
        self._arrange(np.arange(len(cores)))
        first: dict[int, int] = {}
        self.originals = np.array(
            [first.setdefault(hash(x.tobytes()), n) for n, x in enumerate(cores)]
        )
        """For each EoS the first that is the same, since a chain repeats its draws."""

    def __len__(self) -> int:
        return len(self.names)

    def __str__(self) -> str:
        return f"EosSet({len(self):,} EoS)"

    def sheet(self) -> Sheet:
        rows = [[name, number(x)] for name, x in zip(self.names, self.weights, strict=True)]
        return Sheet(f"A set of {len(self):,} EoS", ["EoS", "prior weight"], rows)

    @property
    def is_self_bound(self) -> bool:
        return bool((self._matter.cores[self._matter.offsets[:-1], DENSITY] > 0.5).all())

    def _arrange(self, order: Ints) -> None:
        self._order = order[self.weights[order] > 0]
        self._edges = np.cumsum(self.weights[self._order])[:-1]

    def arranged(self, order: Ints) -> Self:
        """The same prior, with the EoS in this order along the unit interval."""
        other = copy.copy(self)
        other._arrange(order)
        return other

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        """Each EoS has a stretch as long as its weight."""
        return self._order[self._edges.searchsorted(points)].astype(float), np.zeros(len(points))

    def _places(self, parameters: Floats) -> Ints:
        if not ((parameters >= 0) & (parameters < len(self)) & (parameters % 1 == 0)).all():
            raise InputError(f"{INDEX}: must be a whole number from 0 to {len(self) - 1}")
        return parameters[:, 0].astype(np.int64)

    def as_batch(self, parameters: Any) -> Floats:
        """An EoS can be given by its name too."""
        if "model" in getattr(parameters, "attrs", ()):
            raise InputError("a fit's samples may be of another set; use fit.predict")
        known = isinstance(parameters, str) and parameters in self.names
        return super().as_batch(self.names.index(parameters) if known else parameters)

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        return self._matter.rows(resolution, self._places(parameters))

    def _member(self, batch: Floats) -> Eos:
        _, pressures, energies = table_of(self.rows(batch), 0).T
        return Eos.from_pressures(self.names[self._places(batch)[0]], pressures, energies)


def _weights(names: Sequence[str], given: Any) -> Floats:
    return weights_for(names, np.ones(len(names)) if given is None else given, "weights")


def _from_folder(folder: Path, weights: Any, members: sets.Members) -> tuple[EosSet, Any]:
    own: Any = sets.weights_in(folder) if weights is None else weights
    paths, others = sets.files_of(folder, Path(own).expanduser() if is_path(own) else None)
    names = [
        path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem for path in paths
    ]
    if len(set(names)) < len(names):
        names = [path.relative_to(folder).as_posix() for path in paths]
    found = EosSet(names, sets.read_files(paths, members), _weights(names, own))
    found.reading += f"; left out {others:,} other file(s)" * bool(others)
    return found, own


def _from_hdf5(path: Path, weights: Any, members: sets.Members) -> tuple[EosSet, Any]:
    with sets.open_hdf5(path) as (file, names):
        stored = sets.stored_weights(file, names) if weights is None else None
        own = _weights(names, weights if stored is None else stored)
        found = EosSet(names, sets.read_group(file["eos"], names, members), own)
    return found, weights if stored is None else path


@public
def load_eos_set(
    source: Any,
    weights: Any = None,
    *,
    columns: Sequence[str] | None = None,
    units: Sequence[str] | None = None,
    surface: str | None = None,
) -> EosSet:
    """A set of EoS, for `fit` to weight.

    Parameters
    ----------
    source : path or list
        A folder of tables; an HDF5 file with a table for each EoS in its group `eos`; or a list of
        EoS, of names in the catalogue, or of paths.
    weights : floats, dict or path
        The prior's: in the set's order, by name, or in a table. By default those that come with
        the set, or else equal ones.
    columns, units, surface
        As for `load_eos`, for every table.

    Examples
    --------
    >>> eosinfer.load_eos_set(["SLY", "MPA1"], weights=[3, 1]).weights.tolist()
    [0.75, 0.25]
    """
    if not is_path(source):
        told: dict[str, Any] = {"columns": columns, "units": units, "surface": surface}
        if not (isinstance(source, list | tuple) and source):
            raise InputError("an EoS set is a folder, an HDF5 file, or a list of EoS")
        listed = [x if isinstance(x, Eos) else load_eos(x, **told) for x in source]
        names = [eos.name for eos in listed]
        if len(set(names)) < len(names):
            names = [f"{name} {place}" for place, name in enumerate(names)]
        tables = (np.column_stack([eos.pressures, eos.energy_densities]) for eos in listed)
        return EosSet(names, tables, _weights(names, weights))
    if not (path := Path(source).expanduser()).exists():
        raise InputError(f"{source}: there is no such file or folder")
    members = sets.Members(columns, units, checked_surface(surface))
    found, origin = (_from_folder if path.is_dir() else _from_hdf5)(path, weights, members)
    found.files = tuple(Path(x).expanduser().absolute() for x in (path, origin) if is_path(x))
    said = f"weights from {origin}" if is_path(origin) else "the weights that were given"
    found.reading = f"{source}: {found.reading}; {'equal weights' if origin is None else said}"
    if members.repaired:
        found.reading += f"; repaired {len(members.repaired):,}, such as {members.repaired[0]}"
    return found
