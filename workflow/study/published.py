"""The published analyses that we repeat, with what their authors found."""

from collections.abc import Mapping
from typing import Any, NamedTuple

PARTS = ("low", "median", "high")


class Case(NamedTuple):
    model: str
    level: float = 0.95
    published: Mapping[str, tuple[float, float, float]] = {}
    changes: Mapping[str, Any] = {}
    """To the analysis in the example."""
    base: str = ""
    """The case that it differs from."""


# R and Mmax are from the abstract of Rutherford et al. 2024, and the pressures are quantiles of
# their public draws. They call those "at 2 n₀" and "at 3 n₀", but their script takes them at
# ε = 2 ε₀ and 3 ε₀, with ε₀ = 2.68e14 g/cm³.
CASES = {
    "rutherford-pp": Case(
        "Polytropes",
        published={
            "radius_1.4": (11.52, 12.28, 12.78),
            "radius_2": (10.99, 12.33, 13.03),
            "max_mass": (1.99, 2.15, 2.29),
            "log_pressure_2e0": (34.36, 34.48, 34.59),
            "log_pressure_3e0": (34.88, 35.08, 35.22),
        },
    ),
    "rutherford-cs": Case(
        "SoundSpeed",
        published={
            "radius_1.4": (11.26, 12.01, 12.57),
            "radius_2": (10.46, 11.55, 12.49),
            "max_mass": (1.92, 2.08, 2.36),
            "log_pressure_2e0": (34.30, 34.43, 34.52),
            "log_pressure_3e0": (34.83, 34.96, 35.13),
        },
    ),
    "pp-with-J0614": Case("Polytropes", changes={"more": ["J0614"]}, base="rutherford-pp"),
    "cs-with-J0614": Case("SoundSpeed", changes={"more": ["J0614"]}, base="rutherford-cs"),
    "pp-with-spin": Case("Polytropes", changes={"spin": True}, base="rutherford-pp"),
    "pp-our-masses": Case("Polytropes", changes={"their_masses": False}, base="rutherford-pp"),
    # From the abstract of Abbott et al. 2018, PRL 121, 161101. Their ρ_sat is 2.8e14 g/cm³.
    "ligo-virgo-2018": Case(
        "spectral",
        0.9,
        {
            "radius_m1": (10.5, 11.9, 13.3),
            "radius_m2": (10.5, 11.9, 13.3),
            "log_pressure_2n0": (34.26, 34.54, 34.79),
        },
    ),
}
