"""The plots of a fit, by name, for callers that must not wait for matplotlib."""

RELATIONS = {
    "mass_radius": "radius",
    "pressure": "pressure",
    "sound_speed": "sound_speed_squared",
    "tidal": "tidal_deformability",
}
FIT_PLOTS = (*RELATIONS, "population", "corner")
FORMATS = ("png", "pdf")
PLOT_FILES = tuple(f"{kind}.{suffix}" for kind in FIT_PLOTS for suffix in FORMATS)
