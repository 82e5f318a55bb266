"""What can be asked of an EoS: each quantity's unit, its symbols, and the names of its columns.

Each is a look-up in `structure.lookups`. A column is a quantity at a place, as in `radius_1.4`,
`central_density_max`, `pressure_2.2` (in ρ_sat), `pressure_2n0` and `pressure_0.32fm-3`.
"""

import re
from typing import NamedTuple

from eosinfer.errors import InputError
from eosinfer.units import DENSITY_UNITS, PRESSURE_COLUMNS


class Quantity(NamedTuple):
    unit: str
    text: str = ""
    math: str = ""
    """For LaTeX and for matplotlib."""
    words: str = ""


_PRESSURE = "MeV/fm^3"
OF_MASS = {
    "radius": Quantity("km", "R", "R", "Radius"),
    "tidal_deformability": Quantity("", "Λ", r"\Lambda", "Tidal deformability"),
    "moment_of_inertia": Quantity("1e45 g cm^2", "I", "I", "Moment of inertia"),
    "central_density": Quantity("rho_sat", "ρc", r"\rho_c", "Central density"),
    "central_pressure": Quantity(_PRESSURE, "Pc", "P_c", "Central pressure"),
    "central_energy_density": Quantity(_PRESSURE, "εc", r"\epsilon_c", "Central energy density"),
    "central_sound_speed_squared": Quantity("", "central cs²", "c_{s,c}^2", "Central $c_s^2/c^2$"),
    "compactness": Quantity("", "C", "C", "Compactness"),
    "baryon_mass": Quantity("Msun", "Mb", "M_b", "Baryon mass"),
}
OF_DENSITY = {
    "pressure": Quantity(_PRESSURE, "P", "P", "Pressure"),
    "energy_density": Quantity(_PRESSURE, "ε", r"\epsilon", "Energy density"),
    "sound_speed_squared": Quantity("", "cs²", "c_s^2", "Sound speed $c_s^2/c^2$"),
    "chemical_potential": Quantity("MeV", "μ", r"\mu", "Chemical potential"),
    "adiabatic_index": Quantity("", "Γ", r"\Gamma", "Adiabatic index"),
    "trace_anomaly": Quantity("", "Δ", r"\Delta", "Trace anomaly"),
}
OF_EOS = {
    "max_mass": Quantity("Msun", "Mmax", r"M_\mathrm{max}"),
    "peak_sound_speed_squared": Quantity("", "peak cs²", r"c_{s,\mathrm{peak}}^2"),
    "peak_density": Quantity("rho_sat", "ρ at peak cs²", r"\rho_\mathrm{peak}"),
    "has_twins": Quantity("", "twins", r"p(\mathrm{twins})"),
}
QUANTITIES = OF_MASS | OF_DENSITY | OF_EOS
OF_TIDES = ("tidal_deformability", "moment_of_inertia")

HEAVIEST = "max"
OF_STARS = ("radius_1.4", "radius_2", "tidal_deformability_1.4", "max_mass")
COMMON_COLUMNS = (*OF_STARS, *PRESSURE_COLUMNS)
"""Those that every fit reports."""

_SUFFIXES = {"rho_sat": "", "fm^-3": "fm-3", "n0": "n0"}
_UNIT_TEXTS = {"rho_sat": "ρ_sat", "fm^-3": "fm⁻³", "n0": "n₀"}
UNIT_MATH = {
    "rho_sat": r"\rho_\mathrm{sat}",
    "n0": "n_0",
    "fm^-3": r"\mathrm{fm}^{-3}",
    "Msun": r"\mathrm{M}_\odot",
    _PRESSURE: r"\mathrm{MeV/fm}^3",
    "1e45 g cm^2": r"10^{45}\,\mathrm{g\,cm}^2",
}
_PARAMETER_UNITS = {"onset_density": "rho_sat"} | dict.fromkeys(
    ("P", "P_sat", "hadronic_P", "hadronic_P_sat"), _PRESSURE
)
_PARAMETER_MATH = {
    "onset_density": r"\rho_\mathrm{onset}",
    "break_density": r"\rho_\mathrm{break}",
    "surface_density": r"\rho_\mathrm{surface}",
    "energy_jump": r"\Delta\epsilon/\epsilon",
    "core_cs2": r"c_{s,\mathrm{core}}^2",
    "mean_cs2": r"\overline{c_s^2}",
    "cs2": "c_s^2",
    "n0": "n_0",
    "E0": "E_0",
    "mstar": "M^*/M",
    "zeta": r"\zeta",
    "bag_constant": "B",
    "direct_urca_mass": r"M_\mathrm{dU}",
    "direct_urca_density": r"\rho_\mathrm{dU}",
    "proton_fraction_1": r"x_p(\rho_\mathrm{sat})",
    "proton_fraction_2": r"x_p(2\,\rho_\mathrm{sat})",
    **{letter: letter for letter in "JKL"},
}
_STEMS = {"hadronic_P": r"P^\mathrm{had}", "gamma": r"\gamma", "cs2": "c^2"}


class Column(NamedTuple):
    quantity: str
    place: float | str | None = None
    """A mass or HEAVIEST, a density in `density_unit`, or None for a quantity of the whole EoS."""
    density_unit: str = "rho_sat"

    @classmethod
    def named(cls, name: str) -> Column | None:
        if name in OF_EOS:
            return cls(name)
        found = re.fullmatch(r"(\w+)_(max|\d+\.?\d*(?:e-\d+)?)(fm-3|n0|)", name)
        if found and found[1] in OF_MASS and not found[3]:
            return cls(found[1], HEAVIEST if found[2] == HEAVIEST else float(found[2]))
        if found and found[1] in OF_DENSITY and found[2] != HEAVIEST:
            unit = next(unit for unit, suffix in _SUFFIXES.items() if suffix == found[3])
            return cls(found[1], float(found[2]), unit)
        return None

    @property
    def name(self) -> str:
        if self.place is None:
            return self.quantity
        place = self.place if isinstance(self.place, str) else f"{self.place:.10g}"
        return f"{self.quantity}_{place}{_SUFFIXES[self.density_unit]}"

    @property
    def argument(self) -> float | str | None:
        """Of its look-up."""
        scale = DENSITY_UNITS[self.density_unit]
        return self.place * scale if isinstance(self.place, float) else self.place


def checked_density_unit(unit: object) -> str:
    spelt = {re.sub(r"[\W_]", "", name): name for name in DENSITY_UNITS} | {"1fm3": "fm^-3"}
    if (plain := re.sub(r"[\W_]", "", str(unit).lower())) not in spelt:
        raise InputError(f"density_unit: must be one of {', '.join(DENSITY_UNITS)} (got {unit!r})")
    return spelt[plain]


def unit_of(name: str) -> str:
    """Of a column or a quantity, or of a parameter such as `P2`."""
    if known := QUANTITIES.get(column.quantity if (column := Column.named(name)) else name):
        return known.unit
    return _PARAMETER_UNITS.get(name.rstrip("0123456789"), "")


def title_of(name: str) -> str:
    """For a terminal, as in R(1.4)."""
    if not ((column := Column.named(name)) and (text := QUANTITIES[column.quantity].text)):
        return name
    if column.quantity in OF_DENSITY:
        return f"{text}({column.place:g} {_UNIT_TEXTS[column.density_unit]})"
    return text if column.place is None else f"{text}({column.place})"


def math_of(name: str) -> str:
    """Without the dollar signs; empty for a name that has no symbol."""
    if (column := Column.named(name)) and (math := QUANTITIES[column.quantity].math):
        if column.quantity in OF_DENSITY:
            return rf"{math}({column.place:g}\,{UNIT_MATH[column.density_unit]})"
        if column.place == HEAVIEST:
            return rf"{math}(M_\mathrm{{max}})"
        if column.place is not None and "_" in math:
            return rf"{math}({column.place}\,{UNIT_MATH['Msun']})"
        return math if column.place is None else f"{math}_{{{column.place}}}"
    if indexed := re.fullmatch(r"(P|hadronic_P|gamma|cs2(?=_)|[EKQZL](?=_))_?(\d+|sat|sym)", name):
        return rf"{_STEMS.get(indexed[1], indexed[1])}_\mathrm{{{indexed[2]}}}"
    return _PARAMETER_MATH.get(name, "")
