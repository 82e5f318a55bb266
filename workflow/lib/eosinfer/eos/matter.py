"""Many EoS in little room, as a fit keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.crust import Crust
from eosinfer.eos.rows import DENSITY, Rows
from eosinfer.eos.table import Eos


@dataclass(frozen=True, eq=False)
class Matter:
    """`cores[offsets[i]:offsets[i + 1]]` are the rows of EoS i above its crust."""

    cores: Any
    """In single precision, which moves a radius by about a millimetre."""
    offsets: Ints
    crust: Crust | None
    crust_ends: Floats

    @classmethod
    def of(cls, rows: Rows) -> Self:
        kept = np.arange(rows.values.shape[1]) < rows.counts[:, None]
        kept &= rows.values[..., DENSITY] > rows.crust_ends[:, None]
        offsets = np.append(0, kept.sum(axis=1).cumsum())
        return cls(rows.values[kept].astype(np.float32), offsets, rows.crust, rows.crust_ends)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of parts that have one crust."""
        offsets = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)]).cumsum()
        ends = np.concatenate([part.crust_ends for part in parts])
        return cls(np.vstack([part.cores for part in parts]), offsets, parts[0].crust, ends)

    def __len__(self) -> int:
        return len(self.crust_ends)

    def rows(self, resolution: float = 1.0, part: slice | Ints = slice(None)) -> Rows:
        """Only the crust follows `resolution`; the cores' rows are fine enough for light stars."""
        starts, ends = self.offsets[:-1][part], self.crust_ends[part]
        room = int((lengths := self.offsets[1:][part] - starts).max(initial=1))
        rows = (
            self.crust.under(ends, resolution, room) if self.crust else Rows.empty(len(ends), room)
        )
        place = np.arange(rows.values.shape[1]) - rows.counts[:, None]
        own = np.flatnonzero((place >= 0) & (place < lengths[:, None]))
        kept = self.cores.take((place + starts[:, None]).take(own), axis=0)
        rows.values.reshape(-1, 4)[own] = kept
        rows.counts[:] = np.where(lengths > 0, rows.counts + lengths, 0)
        return rows

    def record(self) -> dict[str, Any]:
        table = self.crust and self.crust.table
        columns = table and np.array([table.densities, table.pressures, table.energy_densities])
        return vars(self) | {"crust": columns}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        crust = None if record["crust"] is None else Crust(Eos("crust", *record["crust"]))
        return cls(record["cores"], record["offsets"], crust, record["crust_ends"])
