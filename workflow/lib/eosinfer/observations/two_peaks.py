"""The population that is fitted by default: two Gaussians with a cut (after Alsing et al. 2018).

No fixed p(M) is right. One that runs past Mmax favours a high Mmax, since each star's mass error
leaks past a low one. One that is normalised up to Mmax favours a low one whenever the sample
stops short of it. So the cut is at Mmax with probability 1/2, and else anywhere from 1.5 Msun up.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.compiled import kernel
from eosinfer.observations.gaussian_kernels import falling_exp
from eosinfer.observations.population import Population
from eosinfer.priors import FlatInLog

if TYPE_CHECKING:
    from eosinfer.observations.candidates import Candidates

_CUTS = (1.5, 4.0)  # Msun
_STRAYS = 0.02  # per Msun under the lowest cut, which leaves room for a lone light star
_MASSES = {
    "population_peak_1": (0.8, 1.6),
    "population_width_1": FlatInLog(0.05, 1.0),
    "population_peak_2": (1.6, 2.5),
    "population_width_2": FlatInLog(0.05, 1.0),
    "population_cut": _CUTS,
}


@kernel
def _add_peak(
    masses: Floats, centres: Floats, widths: Floats, shares: Floats, total: Floats
) -> None:
    for eos in range(len(total)):
        own, centre, per_width = total[eos], centres[eos], 1 / widths[eos]
        height = shares[eos] * per_width / math.sqrt(2 * math.pi)
        for i in range(len(masses)):
            score = (masses[i] - centre) * per_width
            own[i] += height * falling_exp(score * score / 2)


def _two_peaks(masses: Floats, stars: Candidates, **named: Floats) -> Floats:
    own = {name.removeprefix("population_"): np.array(x[:, 0]) for name, x in named.items()}
    total: Floats = np.tile(_STRAYS * (masses < _CUTS[0]), (len(stars), 1))
    _add_peak(masses, own["peak_1"], own["width_1"], 1 - own["share_2"], total)
    _add_peak(masses, own["peak_2"], own["width_2"], own["share_2"], total)
    return total


class TwoPeaks(Population):
    """It ends at the lesser of `population_cut` and Mmax.

    Data fix that mass, and not its distance from Mmax, so it is the easier one to sample.
    """

    units = dict.fromkeys([*_MASSES, "population_max_mass"], "Msun")
    panel = 0.08

    def __init__(self) -> None:
        super().__init__(_two_peaks, _MASSES | {"population_share_2": (0, 1)})

    def heaviest(self, stars: Candidates) -> Floats:
        return np.asarray(np.minimum(stars.curves().max_mass, stars.sampled["population_cut"]))

    def log_prior(self, stars: Candidates) -> Floats:
        """Gives the cuts on either side of Mmax half of the probability."""
        max_mass = stars.curves().max_mass
        under = np.clip((max_mass - _CUTS[0]) / (_CUTS[1] - _CUTS[0]), 0, 1)
        share = np.where(self.heaviest(stars) < max_mass, under, 1 - under)
        return np.where((share > 0) & (share < 1), -np.log(2 * share + 1e-300), 0.0)

    def derived(self, stars: Candidates) -> dict[str, Floats]:
        return {"population_max_mass": self.heaviest(stars)}
