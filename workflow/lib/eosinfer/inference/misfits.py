"""Warnings of observations that a fit does not reproduce."""

import numpy as np

from eosinfer.arrays import Mask
from eosinfer.storage import Record

_MISS = 3.5  # σ
_FALSE_ALARMS = 0.005
_MOST_NAMED = 10


def alarms(checks: Record) -> tuple[Mask, bool]:
    """Which observations fit badly, and whether they do so together.

    A posterior bends toward few data, so that their probability is seldom low. The limit allows
    for that, and leaves about 1% of false alarms for any number of them.
    """
    chances, freedom = checks["probability"], checks["totals"][1]
    together = len(chances) > 1 and checks["together"][0] < _FALSE_ALARMS + 0.1 / max(freedom, 1)
    return chances < _FALSE_ALARMS / max(len(chances), 1), bool(together)


def misfit_warnings(misfits: Record, checks: Record) -> list[str]:
    """From what `checks.misfits` and `checks.predictive_checks` found; either may be empty."""
    names, found = misfits.get("names", ()), []
    limit = np.sqrt(_MISS**2 + 2 * np.log(max(1, len(names) / 10)))  # of many, some lie far out
    chances = checks.get("probability", np.full(len(names), np.nan))
    bad, all_bad = alarms(checks) if checks else (np.zeros(len(names), bool), False)
    for name, alone, together, chance, is_bad in zip(*misfits.values(), chances, bad, strict=True):
        if alone > limit:
            found.append(f"no allowed EoS fits {name}: the closest misses it by {alone:.1f}σ")
        elif is_bad:
            found.append(
                f"{name} disagrees with the other observations or the prior: "
                f"its predictive probability is {chance:.1g}"
            )
        elif np.isnan(chance) and together > limit:
            found.append(f"{name} disagrees with the other observations, by {together:.1f}σ")
    singles = len(found)
    if singles > _MOST_NAMED:
        found[_MOST_NAMED:] = [f"{singles - _MOST_NAMED} more do not fit; see fit.check()"]
    if all_bad and singles != 1:
        total, freedom = checks["totals"]
        found.append(
            f"the observations together do not fit: χ² = {total:.0f} for {freedom:.0f} degrees of "
            f"freedom, with a predictive probability of {checks['together'][0]:.1g}. "
            "Do they contradict each other, or are their errors understated?"
        )
    return found
