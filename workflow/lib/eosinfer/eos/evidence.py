"""Whether columns are dense matter. All are in MeV/fm³, a baryon density as its rest mass."""

import numpy as np

from eosinfer.arrays import Floats


def reaches_a_core(density: Floats) -> bool:
    return bool(density.min() < 800 and 250 < density.max() < 3e5)


def is_dense_matter(density: Floats, pressure: Floats) -> bool:
    """Wide bounds that every cold EoS for neutron stars meets, and a wrong unit does not."""
    order = np.argsort(density)
    density, pressure = density[order], pressure[order]
    if not (reaches_a_core(density) and 0.02 < pressure[-1] / density[-1] < 4):
        return False
    bound = density[0] > 110 and pressure[0] < 0.05 * density[0]  # or nearly so, as quark matter
    nuclear = density[0] > 300 or 2 < np.interp(300, density, pressure) < 110
    return bool((bound or nuclear) and np.mean(np.diff(pressure) >= 0) > 0.7)


def obeys_first_law(rest_mass: Floats, energy: Floats, pressure: Floats) -> bool:
    """Whether ε/ρ starts near 1, and grows through the core as d ln(ε/ρ) = P/(ε + P) d ln ε."""
    order = np.argsort(energy)
    core = order[(energy[order] > 100) & (rest_mass[order] > 0)]
    if len(core) < 3 or not 0.85 < rest_mass[core[0]] / energy[core[0]] < 1.15:
        return False
    shares = (pressure / (energy + pressure))[core]
    expected = np.cumsum(np.diff(np.log(energy[core])) * (shares[1:] + shares[:-1]) / 2)
    growth = np.log(energy[core] / rest_mass[core])
    return bool(np.quantile(abs(growth[1:] - growth[0] - expected), 0.9) < 0.15 * expected[-1])
