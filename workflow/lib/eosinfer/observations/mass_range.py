"""The masses that a fit allows, so that no observation is moved or cut off in silence."""

from eosinfer.errors import InputError
from eosinfer.observations.collection import Observations
from eosinfer.settings.fit import LikelihoodSettings

_WIDEST = (0.1, 4.0)  # Msun
_FAR = 4.0  # distances from the median to the 10% point; about 5σ


def with_mass_range(settings: LikelihoodSettings, observations: Observations) -> LikelihoodSettings:
    """A stated range must hold the data. The usual one grows if a tenth of a mass lies outside."""
    low, high = ends = settings.masses
    stated, free = settings.mass_range is not None, settings.kind == "profile"
    for part in observations:
        for name, (under, median, over) in part.mass_points():
            if not stated and median > ends[1]:
                raise InputError(
                    f"no allowed EoS fits {name}: its mass of {median:.3g} Msun is over "
                    f"{ends[1]:g}, so it is a black hole's (Rhoades & Ruffini 1974). To take it "
                    "for a neutron star's all the same, set likelihood.mass_range to hold it"
                )
            if free or not stated:
                low = min(low, _WIDEST[0]) if under < ends[0] else low
                high = max(high, _WIDEST[1]) if over > ends[1] else high
            elif (
                max(median + _FAR * (under - median) - high, low - median - _FAR * (over - median))
                > 0
            ):
                raise InputError(
                    f"{name}: its mass of {median:.3g} Msun lies outside likelihood.mass_range, "
                    f"{low:g} to {high:g}; widen that, or leave it unset"
                )
    return settings.changed({"mass_range": (low, high)})
