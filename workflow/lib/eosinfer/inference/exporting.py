"""The draws of a fit as a set of EoS, in the HDF5 layout of Legred et al. 2021."""

import io
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.thinning import table_of
from eosinfer.storage import FORMAT_VERSION, VERSION_KEY
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.curves import BATCH_SIZE, LIGHTEST_MASS
from eosinfer.structure.predictions import ManyEos
from eosinfer.units import G_PER_CM3, SATURATION_DENSITY

_SHARES = np.sin(np.linspace(0, np.pi / 2, 60))  # of the range of masses, closer near Mmax


def _records(**columns: Floats) -> Any:
    return np.rec.fromarrays(list(columns.values()), dtype=[(x, float) for x in columns])


def set_bytes(many: ManyEos) -> bytes:
    """`eos` has the tables in g/cm³, and `ns` their stable stars. All have the same weight."""
    import h5py

    with h5py.File(stream := io.BytesIO(), "w") as file:
        file.attrs[VERSION_KEY], file["id"] = FORMAT_VERSION, np.arange(len(many))
        tables, sequences = file.create_group("eos"), file.create_group("ns")
        for first in range(0, len(many), BATCH_SIZE):
            stars = StarBatch(many.rows(1.0, slice(first, first + BATCH_SIZE)), tides=True)
            masses = stars.max_mass[:, None] * _SHARES + LIGHTEST_MASS * (1 - _SHARES)
            found = {
                "rhoc": stars.central_density(masses) * SATURATION_DENSITY,
                "M": masses,
                "R": stars.radius(masses),
                "Lambda": stars.tidal_deformability(masses),
            }
            for index in range(len(stars)):
                densities, pressures, energies = table_of(stars.rows, index).T
                tables[name := f"eos_{first + index}"] = _records(
                    pressurec2=pressures / G_PER_CM3,
                    energy_densityc2=energies / G_PER_CM3,
                    baryon_density=densities * SATURATION_DENSITY,
                )
                sequences[name] = _records(**{key: each[index] for key, each in found.items()})
    return stream.getvalue()
