"""An EoS as a table for LALSimulation and bilby."""

from pathlib import Path

import numpy as np

from eosinfer.eos.rows import ENERGY, PRESSURE
from eosinfer.eos.table import Eos
from eosinfer.storage import write_text
from eosinfer.units import PER_M2


def write_lal_table(eos: Eos, path: Path) -> None:
    """Write P and ε in m⁻², both strictly rising, as LALSimulation requires."""
    rows = eos.rows(6.0)
    table = rows.values[0, 1 : rows.counts[0]][:, [PRESSURE, ENERGY]] / PER_M2
    table *= 1 + 1e-8 * np.arange(len(table))[:, None]
    write_text(path, "".join(f"{pressure:.15e}\t{energy:.15e}\n" for pressure, energy in table))
