"""Constants and conversions.

Interfaces use Msun, km, MeV/fm³ for pressure and energy density, ρ_sat for rest-mass
density and 1e45 g cm² for the moment of inertia. The solver uses G = c = 1 with lengths in km.
"""

SPEED_OF_LIGHT = 2.99792458e10  # cm/s
GRAVITATIONAL_CONSTANT = 6.67430e-8  # cm³/(g s²), CODATA 2018
SOLAR_MASS_PARAMETER = 1.3271244e26  # G Msun in cm³/s², IAU 2015
MEV = 1.602176634e-6  # erg
HBAR_C = 197.3269804  # MeV fm
BARYON_MASS = 1.66e-24  # g
SATURATION_DENSITY = 2.7e14  # g/cm³

# One of each unit, in MeV/fm³.
DYN_PER_CM2 = 1e-39 / MEV
G_PER_CM3 = SPEED_OF_LIGHT**2 * DYN_PER_CM2
PER_KM2 = SPEED_OF_LIGHT**4 / GRAVITATIONAL_CONSTANT * 1e-10 * DYN_PER_CM2
PER_M2 = 1e6 * PER_KM2

SATURATION_ENERGY_DENSITY = SATURATION_DENSITY * G_PER_CM3  # ρ_sat c² in MeV/fm³
SATURATION_NUMBER_DENSITY = SATURATION_DENSITY / BARYON_MASS * 1e-39  # fm⁻³
NUCLEAR_DENSITY = 0.16 / SATURATION_NUMBER_DENSITY  # the n₀ of nuclear physics, in ρ_sat
DENSITY_UNITS = {"rho_sat": 1.0, "fm^-3": 1 / SATURATION_NUMBER_DENSITY, "n0": NUCLEAR_DENSITY}
SOLAR_MASS_KM = SOLAR_MASS_PARAMETER / SPEED_OF_LIGHT**2 * 1e-5
SOLAR_MASS_KM2 = SOLAR_MASS_PARAMETER / GRAVITATIONAL_CONSTANT * 1e10 / 1e45  # in 1e45 g cm²

# Units of tables, in MeV/fm³; for a baryon density, in the rest-mass energy that it stands for.
_PER_FM3 = SATURATION_ENERGY_DENSITY / SATURATION_NUMBER_DENSITY
_MASS_UNITS = {"MeV/fm3": 1.0, "g/cm3": G_PER_CM3, "kg/m3": 1e-3 * G_PER_CM3}
ENERGY_UNITS = _MASS_UNITS | {
    "dyn/cm2": DYN_PER_CM2,
    "Pa": 10 * DYN_PER_CM2,
    "1/m2": PER_M2,
    "GeV/fm3": 1e3,
    "1/fm4": HBAR_C,
    "MeV4": HBAR_C**-3,
    "1/km2": PER_KM2,
    "1/Msun2": PER_KM2 / SOLAR_MASS_KM**2,
}
BARYON_UNITS = {
    "1/fm3": _PER_FM3,
    "1/cm3": 1e-39 * _PER_FM3,
    "1/m3": 1e-45 * _PER_FM3,
    **_MASS_UNITS,
    "rho_sat": SATURATION_ENERGY_DENSITY,
    "n0": 0.16 * _PER_FM3,
}

# The paper's fiducial densities, in ρ_sat.
PAPER_DENSITIES = (1.4, 2.2, 3.3, 4.9, 7.4)
PRESSURE_COLUMNS = tuple(f"pressure_{density:g}" for density in PAPER_DENSITIES)
CANONICAL_MASS = 1.4
