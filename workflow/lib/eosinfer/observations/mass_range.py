"""The masses that a fit allows, so that no observation is moved or cut off in silence."""

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import MASS_LIMITS
from eosinfer.observations.collection import Observations
from eosinfer.settings.fit import LikelihoodSettings

_FAR = 4.0  # distances from the median to the 10% point; about 5σ


def _beyond(points: Floats, ends: tuple[float, float], distances: float) -> bool:
    """Whether a median lies outside by so many times its distance from the 10% or 90% point."""
    under, median, over = points
    return bool(
        median + distances * (under - median) > ends[1]
        or median + distances * (over - median) < ends[0]
    )


def cut_off(settings: LikelihoodSettings, observations: Observations) -> list[str]:
    """Warnings of masses that a stated range all but excludes."""
    return [
        f"{name} lies outside likelihood.mass_range, which moves it; widen that, or leave it unset"
        for part in observations.parts
        for name, points in part.mass_points()
        if _beyond(points, settings.masses, _FAR / 2)
    ]


def with_mass_range(settings: LikelihoodSettings, observations: Observations) -> LikelihoodSettings:
    """A stated range must hold the data. The usual one grows if a tenth of a mass lies outside."""
    low, high = ends = settings.masses
    stated, free = settings.mass_range is not None, settings.kind == "profile"
    for part in observations.parts:
        for name, points in part.mass_points():
            under, median, over = points
            if not stated and median > ends[1]:
                raise InputError(
                    f"no allowed EoS fits {name}: its mass of {median:.3g} Msun is over "
                    f"{ends[1]:g}, so it is a black hole's (Rhoades & Ruffini 1974). To take it "
                    "for a neutron star's all the same, set likelihood.mass_range to hold it. "
                    "A merger may say `black_hole: true`"
                )
            if free or not stated:
                low = min(low, MASS_LIMITS[0]) if under < ends[0] else low
                high = max(high, MASS_LIMITS[1]) if over > ends[1] else high
            elif _beyond(points, ends, _FAR):
                raise InputError(
                    f"{name}: its mass of {median:.3g} Msun lies outside likelihood.mass_range, "
                    f"{low:g} to {high:g}; widen that, or leave it unset"
                )
    return settings.changed({"mass_range": (low, high)})
