"""How far LALSimulation's and bilby's stars, from our exported tables, lie from our own.

python benchmarks/exports.py        (needs benchmarks/requirements.txt, and bilby)
"""

import functools
import tempfile
from pathlib import Path
from unittest import mock

import bilby.gw.eos
import lal
import lalsimulation
import numpy as np
import scipy.integrate

import eosinfer
from eosinfer.eos.export import lal_table
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.prior import prior_values
from eosinfer.units import DYN_PER_CM2, PER_M2, SOLAR_MASS_KM
from timing import PLAIN_PRIOR

MASSES, DRAWS = (1.1, 1.4, 1.7), 30


def by_lal(path: Path, pressure: float) -> tuple[float, float, float]:
    """Mass (Msun), radius (km) and Love number."""
    eos = lalsimulation.SimNeutronStarEOSFromFile(str(path))
    pascal = 0.1 * pressure / DYN_PER_CM2
    radius, mass, love = lalsimulation.SimNeutronStarTOVODEIntegrate(pascal, eos)
    return mass / lal.MSUN_SI, radius / 1000, love


def by_bilby(path: Path, pressure: float, tolerance: float) -> tuple[float, float, float]:
    """bilby has no option for its tolerance, which is 1e-4."""
    eos, solve = bilby.gw.eos.TabularEOS(str(path)), scipy.integrate.solve_ivp
    integrator = bilby.gw.eos.IntegrateTOV(eos, eos.energy_from_pressure(pressure / PER_M2))
    with mock.patch(
        "scipy.integrate.solve_ivp", lambda *a, **k: solve(*a, **k | {"rtol": tolerance})
    ):
        mass, radius, love = integrator.integrate_TOV()
    return mass / 1000 / SOLAR_MASS_KM, radius / 1000, love


PEERS = {
    "LALSimulation": by_lal,
    "bilby at 1e-7": functools.partial(by_bilby, tolerance=1e-7),
    "bilby as it comes": functools.partial(by_bilby, tolerance=1e-4),
}


def misses(eos: eosinfer.Eos, path: Path) -> list[list[tuple[float, float]]]:
    """[star, peer]: in R (m) and Λ (%), at the mass that the peer finds."""
    path.write_text(lal_table(eos))
    stars, found = eosinfer.solve(eos), []
    for pressure in stars.central_pressure(MASSES):
        masses, radii, loves = np.array([peer(path, pressure) for peer in PEERS.values()]).T
        tides = 2 / 3 * loves * (radii / masses / SOLAR_MASS_KM) ** 5
        off = (
            1000 * (radii - stars.radius(masses)),
            100 * (tides / stars.tidal_deformability(masses) - 1),
        )
        found.append(list(zip(*off, strict=True)))
    return found


def main() -> None:
    print("model, peer: median, 95% and greatest miss in R (m); the same in Λ (%)")
    models = (
        eosinfer.Polytropes(),
        eosinfer.SoundSpeed(),
        eosinfer.Spectral(),
        eosinfer.Transition(),
    )
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            random = np.random.default_rng(0)
            prior = Posterior(model, eosinfer.Observations([]), PLAIN_PRIOR)
            draws = prior_values(prior, DRAWS, random)
            found = np.concatenate([misses(model.eos(x), Path(folder, "eos")) for x in draws])
            quantiles = np.quantile(abs(found), [0.5, 0.95, 1], axis=0).transpose(1, 2, 0)
            for peer, (radius, tides) in zip(PEERS, quantiles, strict=True):
                print(f"{model.name}, {peer}: {radius.round(1)}; {tides.round(2)}", flush=True)


if __name__ == "__main__":
    main()
