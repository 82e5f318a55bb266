"""One space for the parameters of the model, the population and the likelihoods."""

from collections.abc import Container, Iterable, Mapping

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.models.model import Model
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.population import Population
from eosinfer.priors import shared_priors
from eosinfer.quantities import COMMON_COLUMNS
from eosinfer.settings.fit import PriorSettings

MAX_PARAMETERS = 100
_RESULTS = ("log_posterior", *COMMON_COLUMNS)


class Space:
    """Values are [n, names]. The model's come first; the others are independent in the prior."""

    def __init__(self, model: Model, population: Population, parts: Iterable[Likelihood]) -> None:
        owners = [(part.names[0], part.parameters) for part in parts if part.parameters]
        self.priors = shared_priors([*owners, ("the population", population.parameters)])
        self.model, self._split = model, len(model.parameter_names)
        self.names = (*model.parameter_names, *self.priors)
        for name in (x for x in self.names if x in _RESULTS or self.names.count(x) > 1):
            raise InputError(
                f"the parameter {name} has the name of a result, or of one of the model's; "
                "those are in stars.parameters without being declared"
            )
        if len(self.names) > MAX_PARAMETERS:
            raise InputError(f"more parameters than the limit of {MAX_PARAMETERS}")
        with np.errstate(all="ignore"):  # so that a fault in it shows before the sampling
            self.derived(self.by_name(self.from_unit(np.full((2, len(self.names)), 0.5))[0]))

    def of_model(self, values: Floats) -> Floats:
        return np.ascontiguousarray(values[:, : self._split])

    def _log_others(self, values: Floats, but: Container[str] = ()) -> Floats:
        columns = zip(self.priors.items(), values.T[self._split :], strict=True)
        terms = (prior.logpdf(column) for (name, prior), column in columns if name not in but)
        return sum(terms, np.zeros(len(values)))

    def _one_each(self, name: str, given: Floats, count: int) -> Floats:
        if np.ndim(given) and np.size(given) != count:
            shape = np.shape(given)
            raise InputError(f"{self.model.name}: {name} needs one value for each EoS, not {shape}")
        return np.resize(np.asarray(given, dtype=float), count)

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        """The values at points of the unit cube, and ln |∂values/∂points|."""
        own, jacobian = self.model.from_unit(self.of_model(points))
        shares = points.T[self._split :].clip(1e-16, 1 - 1e-16)
        others = (prior.ppf(x) for prior, x in zip(self.priors.values(), shares, strict=True))
        values = np.column_stack([own, *others])
        return values, jacobian - self._log_others(values)

    def log_prior(
        self, values: Floats, settings: PriorSettings, but: Container[str] = ()
    ) -> Floats:
        """Before the cuts that need the stars."""
        own = self.model.log_prior(self.of_model(values), settings)
        return self._one_each("log_prior", own, len(values)) + self._log_others(values, but)

    def by_name(self, values: Floats) -> dict[str, Floats]:
        return dict(zip(self.names, values.T, strict=True))

    def derived(self, named: Mapping[str, Floats]) -> dict[str, Floats]:
        """The model's own quantities."""
        values = np.column_stack([named[name] for name in self.model.parameter_names])
        derived = self.model.derived(values)
        for name in derived.keys() & {*self.names, *_RESULTS}:
            raise InputError(f"{self.model.name}: the derived quantity {name} needs another name")
        return {name: self._one_each(name, each, len(values)) for name, each in derived.items()}
