"""Whether a chain has converged."""

from dataclasses import dataclass

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.settings.fit import SamplerSettings


@dataclass(frozen=True)
class Convergence:
    walkers: int
    steps: int
    """Kept after the warm-up."""
    autocorrelation_time: float
    """In steps; the longest over the parameters and the log density."""
    acceptance: float
    stuck_walkers: int

    @property
    def autocorrelation_times(self) -> float:
        return self.steps / self.autocorrelation_time

    @property
    def effective_samples(self) -> float:
        return self.walkers * self.autocorrelation_times

    def effective_after_thinning(self, count: int) -> float:
        """Thinned samples repeat a little of the chain's correlation."""
        return 1 / (1 / self.effective_samples + 0.3 / count)

    def shortfall(self, settings: SamplerSettings) -> str | None:
        """Why the chain is not good enough, if it is not."""
        if not np.isfinite(self.autocorrelation_time):
            return "the walkers do not move"
        if self.autocorrelation_times < settings.autocorrelation_times:
            spans = f"{self.autocorrelation_times:.1f} autocorrelation times"
            return f"the chain spans {spans}, not {settings.autocorrelation_times:g}"
        if self.effective_samples < settings.effective_samples:
            found = f"{self.effective_samples:.0f} effective samples"
            return f"it has {found}, not {settings.effective_samples}"
        return f"{self.stuck_walkers} walker(s) are stuck" if self.stuck_walkers else None

    def steps_needed(self, settings: SamplerSettings) -> float:
        times = max(settings.autocorrelation_times, settings.effective_samples / self.walkers)
        return times * self.autocorrelation_time


def autocorrelation_times(chain: Floats) -> Floats:
    """For chain[step, walker, quantity], with Sokal's window at 5τ, as emcee has it.

    The mean is that of all walkers, not each one's own, so walkers that stay in separate modes
    give a long time rather than a short one.
    """
    steps = len(chain)
    series = np.ascontiguousarray((chain - chain.mean(axis=(0, 1))).T)
    spectrum = np.fft.rfft(series, n=1 << (2 * steps - 1).bit_length())
    correlation = np.fft.irfft((spectrum.real**2 + spectrum.imag**2).mean(axis=1))[:, :steps]
    with np.errstate(invalid="ignore", divide="ignore"):
        times = 2 * np.cumsum(correlation / correlation[:, :1], axis=1) - 1
    reached = np.arange(steps) >= 5 * times
    windows = np.where(reached.any(axis=1), reached.argmax(axis=1), steps - 1)
    return np.asarray(times[np.arange(len(times)), windows])


def assess(chain: Floats, log_densities: Floats) -> Convergence:
    """Judge chain[step, walker, parameter] and its log densities."""
    steps, walkers, _ = chain.shape
    tracked = np.concatenate([chain, log_densities[..., None]], axis=2)
    # Quantiles are what is reported, and they do not depend on how far out the last 1% lie.
    tracked = tracked.clip(*np.quantile(tracked[:: 1 + steps // 200], [0.01, 0.99], axis=(0, 1)))
    time = float(np.maximum(autocorrelation_times(tracked).max(), 1.0))
    acceptance = (np.diff(chain[..., 0], axis=0) != 0).mean(axis=0)
    # A stuck walker hardly moves, or keeps over 1σ from the others, and more than by chance.
    with np.errstate(invalid="ignore", divide="ignore"):
        apart = abs(tracked.mean(axis=0) - tracked.mean(axis=(0, 1))) / tracked.std(axis=(0, 1))
    stuck = (acceptance <= np.median(acceptance) / 4) | (
        apart[:, :-1].max(axis=1) > max(1.0, 7 * (time / steps) ** 0.5)
    )
    return Convergence(walkers, steps, time, float(acceptance.mean()), int(stuck.sum()))
