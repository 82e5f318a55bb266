"""Write LALSimulation's values for the catalogue and for spectral EoS, as test fixtures.

    python benchmarks/lal_reference.py        (needs benchmarks/requirements.txt)

LAL reads each catalogue table twice: the published rows, and our own export of the repaired table.
"""

import tempfile
from pathlib import Path

import lal
import lalsimulation
import numpy as np
from scipy.optimize import brentq, minimize_scalar

import eosinfer
from eosinfer.eos.export import lal_table
from eosinfer.eos.names import CATALOGUE_FILE
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.storage import write_table
from eosinfer.units import DYN_PER_CM2, SOLAR_MASS_KM
from timing import PLAIN_PRIOR

FOLDER = Path(__file__).parents[1] / "tests/data"
MASS = 1.2  # every table reaches it


def lal_stars(eos: object) -> dict[str, float]:
    def star(log_pressure: float) -> tuple[float, float, float]:
        pascal = 0.1 * np.exp(log_pressure) / DYN_PER_CM2
        radius, mass, love = lalsimulation.SimNeutronStarTOVODEIntegrateWithTolerance(
            pascal, eos, 1e-9
        )
        return mass / lal.MSUN_SI, radius / 1000, love

    top = np.log(0.9999 * 10 * lalsimulation.SimNeutronStarEOSMaxPressure(eos) * DYN_PER_CM2)
    grid = np.linspace(np.log(5), min(top, np.log(6000)), 60)
    masses = np.array([star(each)[0] for each in grid])
    peak = int(masses.argmax())
    bounds = grid[peak - 1], grid[min(peak + 1, len(grid) - 1)]
    heaviest = -minimize_scalar(lambda x: -star(x)[0], bounds=bounds).fun
    above = int(np.argmax(masses > MASS))
    _, radius, love = star(brentq(lambda x: star(x)[0] - MASS, grid[above - 1], grid[above]))
    tides = 2 / 3 * love * (radius / (MASS * SOLAR_MASS_KM)) ** 5
    return {"max_mass": heaviest, "radius": radius, "tidal_deformability": tides}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, np.load(CATALOGUE_FILE) as published:
        path = Path(folder, "table.dat")
        for name in eosinfer.catalogue_names():
            path.write_text(lal_table(eosinfer.load_eos(name)))
            row = {"eos": name} | lal_stars(lalsimulation.SimNeutronStarEOSFromFile(str(path)))
            if not eosinfer.load_eos(name).repairs and (np.diff(published[name]) > 0).all():
                np.savetxt(path, published[name].T, delimiter="\t")
                found = lal_stars(lalsimulation.SimNeutronStarEOSFromFile(str(path)))
                row |= {f"published_{key}": value for key, value in found.items()}
            rows.append(row)
    write_table(FOLDER / "lal_catalogue.csv", rows)
    model, random = eosinfer.Spectral(), np.random.default_rng(0)
    prior = Posterior(model, eosinfer.Observations([]), PLAIN_PRIOR)
    rows = []
    for gammas in prior_values(prior, 20, random).round(5):
        eos = lalsimulation.SimNeutronStarEOS4ParameterSpectralDecomposition(*gammas)
        pascal = 0.1 / DYN_PER_CM2  # per MeV/fm³
        energy = lalsimulation.SimNeutronStarEOSEnergyDensityOfPressure
        energies = {f"energy_at_{p}": energy(p * pascal, eos) / pascal for p in (3, 30, 200)}
        rows.append(
            dict(zip(model.parameter_names, gammas, strict=True)) | energies | lal_stars(eos)
        )
    write_table(FOLDER / "lal_spectral.csv", rows)


if __name__ == "__main__":
    main()
