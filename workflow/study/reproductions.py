"""How each published analysis is fitted here."""

import math
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import eosinfer
from eosinfer.arrays import Floats
from eosinfer.inference.statistics import quantiles_with_errors
from eosinfer.storage import Value
from eosinfer.units import DYN_PER_CM2, G_PER_CM3, NUCLEAR_DENSITY
from study.published import CASES, PARTS

_DENSITIES = np.geomspace(1.2, 4, 40)


def _log_pressures(fit: eosinfer.Fit, densities: list[float], of_energy: bool = False) -> Floats:
    """log₁₀ P in dyn/cm² [density, draw], at densities in ρ_sat or at ε/c² in g/cm³."""
    if not of_energy:
        pressures = fit.predict([], densities=densities).to_numpy()[:, 1:]
        return np.asarray(np.log10(pressures.T / DYN_PER_CM2))
    table = fit.predict([], ["energy_density"], densities=_DENSITIES).to_numpy()[:, 1:]
    wanted = np.log10(np.array(densities) * G_PER_CM3)
    rows = (np.split(np.log10(row), 2) for row in table)
    return np.transpose([np.interp(wanted, x, y) for x, y in rows]) - math.log10(DYN_PER_CM2)


def fit_case(name: str, example: Path, seed: int) -> tuple[eosinfer.Fit, dict[str, Any]]:
    """The fit, and the draws of each quantity."""
    case = CASES[name]
    if case.model == "spectral":
        settings = {"prior": {"shape": "uniform"}, "likelihood": {"population": "flat"}}
        fit = eosinfer.fit(eosinfer.published("GW170817"), "spectral", seed=seed, settings=settings)
        heavier, lighter = fit.star("GW170817")[["radius_1", "radius_2"]].to_numpy().T
        (pressure,) = _log_pressures(fit, [2 * 2.8 / 2.7])
        return fit, {"radius_m1": heavier, "radius_m2": lighter, "log_pressure_2n0": pressure}
    own = runpy.run_path(str(example))
    fit = own["analyse"](own[case.model](), seed=seed, **case.changes)
    draws = dict(fit.predict([1.4, 2.0]).items())
    by_number = _log_pressures(fit, [2 * NUCLEAR_DENSITY, 3 * NUCLEAR_DENSITY])
    by_energy = _log_pressures(fit, [2 * 2.68e14, 3 * 2.68e14], of_energy=True)
    names = (f"log_pressure_{place}" for place in ("2n0", "3n0", "2e0", "3e0"))
    return fit, draws | dict(zip(names, [*by_number, *by_energy], strict=True))


def intervals(draws: dict[str, Any], level: float, effective: float) -> Iterator[Value]:
    shares = np.array([1 - level, 1, 1 + level]) / 2
    for name, values in draws.items():
        found = quantiles_with_errors(np.asarray(values), shares, effective)
        unit = {"max": "Msun", "rad": "km", "log": "log10(dyn/cm^2)"}[name[:3]]
        for part, value, error in zip(PARTS, *found, strict=True):
            yield Value(f"{name}.{part}", value, error, unit)
