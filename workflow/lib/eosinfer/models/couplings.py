"""Between the couplings of a σ–ω–ρ mean field and its properties at saturation.

With Φ = g_s σ, W = g_v ω, B = g_ρ ρ and A_i = m_i²/g_i², the fields' own Lagrangian is

    −κΦ³/6 − λΦ⁴/24 + ζW⁴/24 + Λ_v W²B².

The couplings follow from the properties in closed form (Chen & Piekarewicz 2014).
"""

import math
from collections.abc import Mapping
from numbers import Real

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.models.nucleons import NUCLEON_MASS, PER_FM3

PROPERTIES = ("n0", "E0", "mstar", "K", "J", "L", "zeta")
COUPLINGS = ("m_sigma", "gs2", "gv2", "grho2", "kappa", "lambda", "zeta", "Lambda_v")
_USUAL_MASSES = {"m_omega": 782.5, "m_rho": 763.0}
PUBLISHED = {
    # Lalazissis, König & Ring 1997; Todd-Rutel & Piekarewicz 2005; Chen & Piekarewicz 2014;
    # Tolos, Centelles & Ramos 2017.
    "NL3": (508.194, 104.3871, 165.5854, 79.6, 3.8599, -0.015905, 0.0, 0.0),
    "FSUGold": (491.5, 112.1996, 204.5469, 138.4701, 1.4203, 0.023762, 0.06, 0.03),
    "FSUGold2": (497.479, 108.0943, 183.7893, 80.4656, 3.0029, -0.000533, 0.0256, 0.000823),
    "FSU2R": (497.479, 107.5751, 182.3949, 206.426, 3.0911, -0.00168, 0.024, 0.045),
}


def couplings_for(properties: Floats) -> Floats:
    """A_s, κ, λ, A_v, ζ, A_ρ and Λ_v [7, …] in powers of MeV, from PROPERTIES [7, …]."""
    n, binding, share, stiffness, symmetry, slope, zeta = properties
    n, mass, scalar = n * PER_FM3, share * NUCLEON_MASS, (1 - share) * NUCLEON_MASS
    k = np.cbrt(1.5 * math.pi**2 * n)
    level = np.hypot(k, mass)
    log, vector = np.log((k + level) / mass), NUCLEON_MASS + binding - level
    a_vector = n / vector - zeta * vector**2 / 6
    vector_rate = 1 / (a_vector + zeta * vector**2 / 2)  # dW/dn
    scalar_rate = level / mass * (k**2 / (3 * n * level) + vector_rate - stiffness / (9 * n))
    # The scalar potential U/Φ², U′/Φ and U″ are linear in A_s, κΦ and λΦ².
    fermi = (k * level * (k**2 + level**2) - mass**4 * log) / (4 * math.pi**2)
    value = n * (NUCLEON_MASS + binding) - fermi - a_vector * vector**2 / 2 - zeta * vector**4 / 8
    value, first = value / scalar**2, mass * (k * level - mass**2 * log) / (math.pi**2 * scalar)
    second = mass / (level * scalar_rate)
    second -= (k * (level**2 + 2 * mass**2) / level - 3 * mass**2 * log) / math.pi**2
    a_scalar = 12 * value - 6 * first + second
    kappa = (-48 * value + 30 * first - 6 * second) / scalar
    quartic = (72 * value - 48 * first + 12 * second) / scalar**2
    free = k**2 / (6 * level)
    symmetry = symmetry - free
    slope = slope - free * (1 + (mass**2 + 3 * n * mass * scalar_rate) / level**2)
    mixed = (1 - slope / (3 * symmetry)) / (32 * symmetry * vector * vector_rate)
    a_rho = n / (8 * symmetry) - 2 * mixed * vector**2
    return np.array([a_scalar, kappa, quartic, a_vector, zeta, a_rho, mixed])


def published_couplings(name: str) -> dict[str, float]:
    sets = {known.upper(): values for known, values in PUBLISHED.items()}
    if name.upper() not in sets:
        raise InputError(f"unknown mean field {name!r}; choose from {', '.join(PUBLISHED)}")
    return dict(zip(COUPLINGS, sets[name.upper()], strict=True))


def properties_for(couplings: Mapping[str, float]) -> dict[str, float]:
    from scipy.optimize import root

    if missing := [name for name in COUPLINGS if name not in couplings]:
        raise InputError(f"the couplings lack {', '.join(missing)}")
    if not all(
        isinstance(couplings[x], Real) for x in (*COUPLINGS, *_USUAL_MASSES) if x in couplings
    ):
        raise InputError("each coupling must be a number")
    given = _USUAL_MASSES | {
        x: float(couplings[x]) for x in (*COUPLINGS, *_USUAL_MASSES) if x in couplings
    }
    pairs = (("m_sigma", "gs2"), ("m_omega", "gv2"), ("m_rho", "grho2"))
    with np.errstate(all="ignore"):
        scalar, vector, rho = (np.square(given[mass]) / given[square] for mass, square in pairs)
        zeta = given["zeta"]
        wanted = scalar, given["kappa"], given["lambda"], vector, zeta, rho, given["Lambda_v"]
        scales = np.array([scalar, 10, 0.1, vector, 1, rho, 0.1])
        found = root(
            lambda x: (couplings_for(x) - wanted) / scales, [0.15, -16, 0.65, 240, 32, 70, zeta]
        )
    if not abs(found.fun).max() < 1e-6:
        raise InputError("nuclear matter does not saturate with these couplings; κ is in MeV")
    return dict(zip(PROPERTIES, map(float, found.x), strict=True))
