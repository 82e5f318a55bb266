"""What a fit found, as plain values that can be stored and read again."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.eos.matter import Matter
from eosinfer.errors import InputError
from eosinfer.inference.convergence import Convergence
from eosinfer.inference.migration import upgraded
from eosinfer.inference.misfits import misfit_warnings
from eosinfer.inference.predictions import Columns
from eosinfer.inference.statistics import quantiles_with_errors
from eosinfer.models import MODELS
from eosinfer.models.model import Members, Model, create_model
from eosinfer.provenance import versions
from eosinfer.quantities import OF_DENSITY, OF_EOS, OF_MASS, Column, unit_of
from eosinfer.settings.fit import FitSettings
from eosinfer.storage import Record, Value, read_archive
from eosinfer.structure.predictions import ManyEos, values_of

PERCENTS = (5, 16, 50, 84, 95)
RESULT_FILE = "fit.npz"
_FEW_TWINS = 0.1
# In ln of what is maximised. A likelihood has low peaks side by side, which the starts may miss.
_SAME_PEAK = {"posterior": 0.05, "likelihood": 0.5}


def quantile_values(stem: str, draws: Floats, effective: float, unit: str) -> list[Value]:
    found = quantiles_with_errors(draws, np.array(PERCENTS) / 100, effective)
    return [Value(f"{stem}q{p:02}", x, e, unit) for p, x, e in zip(PERCENTS, *found, strict=True)]


def _spread(values: Floats) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.std()) if len(finite) else 0.0


def named_values(names: Sequence[str], samples: Columns, many: Callable[[], ManyEos]) -> Floats:
    """[draw, name]. What is not among the samples is worked out from the EoS."""
    asked = {}
    for name in (name for name in names if name not in samples):
        if not (column := Column.named(name)):
            raise InputError(
                f"unknown quantity {name!r:.60}. Use one at a mass, as in radius_1.6 or "
                "radius_max: "
                f"{', '.join(OF_MASS)}; at a density, as in pressure_2, pressure_2n0 or "
                f"pressure_0.32fm-3: {', '.join(OF_DENSITY)}; or {', '.join(OF_EOS | samples)}"
            )
        asked[name] = column
    found = values_of(many(), [*asked.values()]).T if asked else ()
    columns = samples | dict(zip(asked, found, strict=True))
    return np.reshape([columns[name] for name in names], (len(names), len(samples["max_mass"]))).T


@dataclass(frozen=True, eq=False)
class FitResult:
    settings: FitSettings
    seed: int
    parameter_names: list[str]
    samples: Columns
    """In rows of one draw from each walker."""
    convergence: Convergence
    data_digest: str
    starts: Columns = field(default_factory=dict)
    """Where each start of the optimiser ended, the best first."""
    evidence: list[float] | None = None
    """ln Z and its error."""
    prior_samples: Columns = field(default_factory=dict)
    misfits: Record = field(default_factory=dict)
    """For each name, how many σ away the closest EoS of the prior and of the posterior pass."""
    cautions: list[str] = field(default_factory=list)
    drawing: Record = field(default_factory=dict)
    """The most likely EoS, the data and the population, as the plots take them."""
    versions: dict[str, str] = field(default_factory=versions)
    units: dict[str, str] = field(default_factory=dict)
    """Those that the model states."""
    matter: Record | None = None
    """Of each sample, as `Matter` records it. Format 1 had none."""
    log_likelihoods: Any = None
    """[sample, observation], in single precision. Format 1 had none."""
    heights: Any = None
    """What the optimiser reached from each start. In format 1 that was the log posterior."""
    checks: Record = field(default_factory=dict)
    """Posterior-predictive: `chi_squared`, `freedom` and `probability` by name.

    For all data `together` is the probability with its error, and `totals` the other two.
    """
    eos_set: Record = field(default_factory=dict)
    """If the model was one: the `names` and posterior `weights`, and their effective `size`."""
    neutron_stars: list[Any] = field(default_factory=list)
    """For each object in doubt: its name, and the mean and spread of its chance of being one."""
    citations: list[str] = field(default_factory=list)
    data: Record = field(default_factory=dict)
    """The observations, as `observations.stored` records them."""
    prior_matter: Record | None = None
    scores: Any = None
    """Each sample as the sampler had it, in single precision."""
    own_population: bool = False

    def columns(self, names: Sequence[str], prior: bool = False) -> Floats:
        samples = self.prior_samples if prior else self.samples
        return np.column_stack([samples[name] for name in names])

    @functools.cached_property
    def model(self) -> Model:
        """Built again. It may have been a subclass, or changed since; its radii tell."""
        if self.settings.model.name in MODELS:
            model = create_model(self.settings.model)
            if set(model.parameter_names) <= set(self.parameter_names):
                some = Members(model, self.columns(model.parameter_names)[:200])
                radii = values_of(some, [Column("radius", 1.4)])[:, 0]
                if (
                    np.isclose(radii, self.samples["radius_1.4"][:200], 0, 0.005, True).mean()
                    > 0.95
                ):
                    return model
        advice = "ask the fit that eosinfer.fit returned"
        if not self.matter:
            advice = "format 1 kept no matter either, so call that model's predict with fit.samples"
        raise InputError(f"this fit's model is not built in, and so was not saved; {advice}")

    def _eos(self, matter: Record | None, prior: bool) -> ManyEos:
        if matter:
            return Matter.from_record(matter)
        return Members(self.model, self.columns(self.model.parameter_names, prior))

    @functools.cached_property
    def posterior_eos(self) -> ManyEos:
        return self._eos(self.matter, prior=False)

    @functools.cached_property
    def prior_eos(self) -> ManyEos:
        return self._eos(self.prior_matter, prior=True)

    @functools.cached_property
    def twin_probability(self) -> float:
        return float(self.values(["has_twins"]).mean())

    @property
    def has_twins(self) -> bool:
        """Whether so many draws do that a report must tell the branches apart."""
        return self.matter is not None and self.twin_probability > _FEW_TWINS

    def values(self, names: Sequence[str], prior: bool = False) -> Floats:
        """[draw, name], for parameters and any other columns."""
        if prior:
            return named_values(names, self.prior_samples, lambda: self.prior_eos)
        return named_values(names, self.samples, lambda: self.posterior_eos)

    @property
    def observation_names(self) -> list[str]:
        return list(self.misfits.get("names", ()))

    def unit_of(self, column: str) -> str:
        return self.units.get(column) or unit_of(column)

    @property
    def parameters(self) -> Floats:
        return self.columns(self.parameter_names)

    @property
    def effective_samples(self) -> float:
        chain = self.convergence.effective_after_thinning(len(self.samples["max_mass"]))
        return float(1 / (1 / chain + 1 / self.eos_set["size"])) if self.eos_set else chain

    def quantities(self, names: Iterable[str]) -> list[str]:
        """Without a set's index, which is only a label."""
        return [name for name in names if not (self.eos_set and name == self.parameter_names[0])]

    def optimised(self, at_starts: Floats, scale: float) -> tuple[float, float]:
        """A value at the best start, and its noise.

        That is its spread between the starts that reached the peak, and no less than 2% of the
        posterior's width `scale`, which is how far the optimiser's tolerance lets it wander.
        """
        level = self.starts["log_posterior"] if self.heights is None else self.heights
        peers = at_starts[level >= level[0] - _SAME_PEAK[self.settings.most_likely]]
        return float(at_starts[0]), float(np.hypot(_spread(peers), 0.02 * scale))

    def most_likely(self, name: str) -> tuple[float, float]:
        values = self.samples[name]
        scale = 0.15 if name == "log_posterior" else _spread(values)
        return self.optimised(self.starts[name], scale)

    def summary(self) -> list[Value]:
        """Quantiles and the most likely value of each column, and the prior's quantiles."""
        return [*self._summary]

    @functools.cached_property
    def _summary(self) -> list[Value]:
        rows = []
        sets = [("", self.samples, self.effective_samples)]
        if self.prior_samples:
            sets.append(("prior_", self.prior_samples, len(self.prior_samples["max_mass"]) / 2))
        for prefix, columns, effective in sets:
            for name in (name for name in self.quantities(columns) if name != "log_posterior"):
                rows += quantile_values(
                    f"{name}.{prefix}", columns[name], effective, self.unit_of(name)
                )
        for name in self.quantities(self.starts):
            rows.append(Value(f"{name}.most_likely", *self.most_likely(name), self.unit_of(name)))
        if self.checks and np.isfinite(self.checks["together"][0]):
            rows.append(Value("predictive_probability", *self.checks["together"]))
        for name, mean, spread in self.neutron_stars:
            error = spread / np.sqrt(self.effective_samples)
            rows.append(Value(f"neutron_star_probability.{name}", mean, error))
        if self.evidence:
            rows.append(Value("log_evidence", self.evidence[0], self.evidence[1]))
        if self.eos_set:
            rows.append(Value("effective_size", self.eos_set["size"], 0.05 * self.eos_set["size"]))
        return rows

    def warnings(self) -> list[str]:
        """The observations that the model cannot fit, and the walls that shape the result."""
        return [*misfit_warnings(self.misfits, self.checks), *self.cautions]

    def resolved_settings(self) -> Record:
        run = {"seed": self.seed, "data_digest": self.data_digest}
        found = {"settings": self.settings.plain() | run, "versions": self.versions}
        names = {"names": self.observation_names, "files": self.data.get("files", [])}
        return found | {"observations": names}

    def record(self) -> Record:
        content = {each.name: getattr(self, each.name) for each in fields(self)}
        return content | {
            "settings": self.settings.plain(),
            "convergence": asdict(self.convergence),
        }

    @classmethod
    def from_record(cls, record: Record) -> FitResult:
        record = upgraded(record)
        typed: dict[str, Any] = {
            "settings": FitSettings.parse(record["settings"]),
            "convergence": Convergence(**record["convergence"]),
        }
        return cls(**(record | typed))

    @classmethod
    def load(cls, folder: Path) -> FitResult:
        path = folder if folder.is_file() else folder / RESULT_FILE
        try:
            return cls.from_record(read_archive(path))
        except KeyError, TypeError:
            raise InputError(f"{path}: is not a saved fit") from None
