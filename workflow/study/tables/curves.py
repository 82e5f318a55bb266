"""A fit's drawing as rows of a figure's table: a `layer` for each curve, within a `panel`."""

from eosinfer.arrays import Floats
from eosinfer.storage import Record, rows_of

_LEAST_MASS = 0.4  # Msun; lighter stars are off every figure
PRIOR_TITLES = {
    "uniform": "Uniform in P",
    "log-uniform": "Uniform in ln P",
    "flat-radius": "Flat in R(1.4)",
}


def prior_title(prior: Record) -> str:
    strength = f"λ = {prior['regularizer']:g}" if prior["regularizer"] else "no regularizer"
    return f"{PRIOR_TITLES[prior['shape']]}, {strength}"


def outline_rows(outline: Floats, panel: str, layer: str) -> list[Record]:
    masses, radii = outline[:, ~(outline[0] < _LEAST_MASS)]
    return rows_of({"mass": masses, "radius": radii}, panel=panel, layer=layer)


def stellar_rows(drawing: Record, panel: str) -> list[Record]:
    stars = drawing["stars"]
    data = {"mass": stars["masses"], "radius": stars["values"]}
    data |= {"mass_error": stars["mass_errors"][:, 0], "radius_error": stars["value_errors"][:, 0]}
    return [
        *outline_rows(drawing["truth"]["outline"], panel, "truth"),
        *outline_rows(drawing["most_likely"]["outline"], panel, "most_likely"),
        *rows_of(drawing["region"], panel=panel, layer="region"),
        *rows_of(data, panel=panel, layer="data"),
    ]


def recovery_rows(drawing: Record, panel: str) -> list[Record]:
    """The stars, and the matter."""
    rows, density = stellar_rows(drawing, panel), {"density": drawing["densities"]}
    for name in ("truth", "most_likely"):
        curve = density | {"pressure": drawing[name]["pressure"]}
        rows += rows_of(curve, panel=panel, layer=f"{name}_eos")
    region = density | dict(zip(("low", "high"), drawing["pressures"], strict=True))
    return rows + rows_of(region, panel=panel, layer="region_eos")
