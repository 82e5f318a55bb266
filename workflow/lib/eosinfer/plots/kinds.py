"""The plots of a fit, by name, for callers that must not wait for matplotlib."""

FIT_PLOTS = ("mass_radius", "pressure", "sound_speed", "tidal", "population", "corner")
FORMATS = ("png", "pdf")
PLOT_FILES = tuple(f"{kind}.{suffix}" for kind in FIT_PLOTS for suffix in FORMATS)
