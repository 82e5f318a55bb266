"""`fit`, and what it returns."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from eosinfer.eos.matter import Matter
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.inference.convergence import Convergence
from eosinfer.inference.migration import draws_of_format_1
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import (
    CITATIONS_FILE,
    TABLE_FILES,
    WEIGHTS_FILE,
    fit_files,
    fit_folder,
    most_likely_eos,
)
from eosinfer.models import MODELS
from eosinfer.models.model import Model, create_model
from eosinfer.observations.collection import Observations
from eosinfer.observations.files import read_observations
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.population import Population
from eosinfer.outputs import OutputFolder
from eosinfer.plots.kinds import PLOT_FILES
from eosinfer.settings.base import merged
from eosinfer.settings.fit import FitSettings, preset_settings
from eosinfer.structure.predictions import ManyEos, predict_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from eosinfer.inference.sampler import Progress

PathLike = str | os.PathLike[str]


def destination(folder: Path, overwrite: bool, plots: bool, inputs: Iterable[Path]) -> OutputFolder:
    """Refuses a folder that cannot take a fit, or that holds one."""
    found = fit_folder(folder, PLOT_FILES, inputs)
    found.check(TABLE_FILES + PLOT_FILES * plots)
    if not overwrite and any(map(found.holds_ours, TABLE_FILES)):
        raise InputError(
            f"{folder}: already holds a fit; choose another folder, or overwrite it (--overwrite)"
        )
    return found


def publish(result: FitResult, folder: OutputFolder, plots: bool) -> None:
    files = fit_files(result)
    if plots:
        from eosinfer.plots.fit import plot_files

        files |= plot_files(result)
    folder.publish(files, outdated=(*PLOT_FILES, WEIGHTS_FILE, CITATIONS_FILE))


class Fit:
    """A converged fit."""

    def __init__(self, result: FitResult, inputs: Iterable[Path] = ()) -> None:
        self.result, self._inputs = result, tuple(inputs)

    def __repr__(self) -> str:
        effective = self.convergence.effective_samples
        return f"Fit({self.settings.model.name}, {effective:.0f} effective samples)"

    @functools.cached_property
    def samples(self) -> "pd.DataFrame":
        """A row per draw: the parameters, max_mass, radius_1.4, …, and log_posterior."""
        import pandas as pd

        table = pd.DataFrame(self.result.samples)
        table.attrs["model"] = self.settings.model.canonical()
        return table

    @functools.cached_property
    def prior_samples(self) -> "pd.DataFrame":
        """Draws from the prior alone."""
        import pandas as pd

        return pd.DataFrame(self.result.prior_samples)

    @property
    def most_likely(self) -> "pd.Series[float]":
        """The maximum of the likelihood times the regularizer, with the columns of `samples`."""
        import pandas as pd

        return pd.Series({name: values[0] for name, values in self.result.starts.items()})

    @property
    def most_likely_eos(self) -> Eos:
        return most_likely_eos(self.result)

    @property
    def settings(self) -> FitSettings:
        return self.result.settings

    @property
    def convergence(self) -> Convergence:
        return self.result.convergence

    @property
    def log_evidence(self) -> tuple[float, float] | None:
        """ln Z and its error, if the fit was made with `evidence=True`."""
        found = self.result.evidence
        return (found[0], found[1]) if found else None

    @property
    def warnings(self) -> list[str]:
        """The walls of the prior that shape the result, and the data that it does not fit."""
        return self.result.warnings()

    def check(self) -> "pd.DataFrame":
        """For each observation, the `probability` that a repeat would fit the posterior worse.

        Beside it are the mean χ² and its degrees of freedom. They are NaN for a function of your
        own, whose noise is not known. `predictive_probability` is that of all together.
        """
        import pandas as pd

        if not (checks := self.result.checks):
            raise InputError("a fit of format 1 kept no predictive check; fit again")
        columns = {key: checks[key] for key in ("probability", "chi_squared", "freedom")}
        table = pd.DataFrame(columns, pd.Index(self.observation_names, name="observation"))
        table.attrs["together"] = checks["together"][0]
        return table

    @property
    def predictive_probability(self) -> float:
        """That a repeat of all the data would fit the posterior worse."""
        return float(self.check().attrs["together"])

    @property
    def neutron_star_probability(self) -> dict[str, float]:
        """For each observation that was entered with one, its posterior value."""
        return {name: mean for name, mean, _ in self.result.neutron_stars}

    @property
    def citations(self) -> list[str]:
        """What to cite for the observations that are built in."""
        return list(self.result.citations)

    @property
    def observation_names(self) -> tuple[str, ...]:
        return tuple(self.result.observation_names)

    @functools.cached_property
    def log_likelihoods(self) -> "pd.DataFrame":
        """ln L of each observation, with a row per draw. It is on the scale of the evidence."""
        import pandas as pd

        if self.result.log_likelihoods is None:
            raise InputError("a fit of format 1 did not keep each observation's ln L; fit again")
        return pd.DataFrame(self.result.log_likelihoods, columns=self.result.observation_names)

    def _of_set(self) -> Mapping[str, Any]:
        if not self.result.eos_set:
            raise InputError(
                "only the fit of an EoS set has weights; these draws all have the same"
            )
        return self.result.eos_set

    @property
    def weights(self) -> "pd.Series[float]":
        """For an EoS set, the posterior probability of each EoS. `samples` are drawn by these."""
        import pandas as pd

        found = self._of_set()
        return pd.Series(found["weights"], pd.Index(found["names"], name="eos"), name="weight")

    @property
    def effective_size(self) -> float:
        """For an EoS set, 1/Σw²: how many of its EoS the result rests on."""
        return float(self._of_set()["size"])

    @functools.cached_property
    def _matter(self) -> ManyEos:
        stored = self.result.matter
        return Matter.from_record(stored) if stored else draws_of_format_1(self.result)

    def predict(
        self,
        masses: ArrayLike = (1.4,),
        quantities: Sequence[str] = ("radius",),
        *,
        densities: ArrayLike = (),
        threads: int | None = None,
    ) -> "pd.DataFrame":
        """As a model's `predict`, for each draw. It needs only the matter that the fit kept."""
        import pandas as pd

        names, table = predict_table(self._matter, masses, quantities, densities, threads)
        return pd.DataFrame(table, columns=names, copy=False)

    def summary(self) -> "pd.DataFrame":
        """The rows of summary.csv: key, value, mc_error and unit."""
        import pandas as pd

        return pd.DataFrame(sorted(self.result.summary()))

    def plot(self, kind: str = "mass_radius") -> "Figure":
        """One of mass_radius, pressure, sound_speed, tidal, population and corner."""
        from matplotlib import pyplot

        from eosinfer.plots.fit import draw_fit

        return draw_fit(self.result, kind, pyplot.figure)

    def save(self, folder: PathLike, *, overwrite: bool = False, plots: bool = True) -> None:
        """Write samples, summary, settings, the most likely EoS and plots. `load_fit` reads it."""
        found = destination(Path(folder).expanduser(), overwrite, plots, self._inputs)
        publish(self.result, found, plots)

    def export_eos(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the EoS of each draw, with its stars, to an HDF5 file that `load_eos_set` reads."""
        from eosinfer.inference.exporting import set_bytes

        if (file := Path(path).expanduser()).suffix.lower() not in (".h5", ".hdf5", ".hdf"):
            raise InputError(f"{path}: a set is written as HDF5, so its name must end in .h5")
        folder = OutputFolder(file.parent, "export", self._inputs)
        folder.check([file.name])
        if file.exists() and not overwrite:
            raise InputError(f"{path}: already holds a set; choose another name, or overwrite it")
        folder.publish({file.name: set_bytes(self._matter)})

    def to_arviz(self) -> Any:
        """The samples for ArviZ, with a chain for each walker."""
        import arviz

        walkers = self.convergence.walkers
        draws = {
            name: values.reshape(-1, walkers).T for name, values in self.result.samples.items()
        }
        groups = {
            "sample_stats": {"lp": draws.pop("log_posterior")},
            "posterior": draws,
            "prior": {name: values[None] for name, values in self.result.prior_samples.items()},
        }
        return arviz.from_dict(**groups) if arviz.__version__ < "1" else arviz.from_dict(groups)


def fit(
    observations: "Observations | Likelihood | PathLike | pd.DataFrame",
    model: Model | type[Model] | str | None = None,
    *,
    preset: str = "default",
    seed: int = 0,
    settings: FitSettings | Mapping[str, Any] | None = None,
    evidence: bool | None = None,
    population: Population | None = None,
    progress: "Progress | None" = None,
) -> Fit:
    """Infer the EoS. `settings` are laid over the preset, as in {"prior": {"regularizer": 4}}.

    `model` is the name of one, by default polytropes; a Model, which is used as it was built; or
    what `load_eos_set` gives.
    `population` takes the place of the default distribution of masses. `progress` is called with
    the steps done and the steps expected.
    """
    from eosinfer.inference.fitting import run_fit
    from eosinfer.inference.posterior import Posterior

    model = model() if isinstance(model, type) and issubclass(model, Model) else model
    if not isinstance(model, Model | str | None):
        raise InputError(f"model: must be a Model or the name of one (got {model!r:.60})")
    if not isinstance(population, Population | None):
        raise InputError("population: must be a Population, as in Population(density, parameters)")
    observations = read_observations(observations)
    changes = (
        settings.model_dump(exclude_unset=True) if isinstance(settings, FitSettings) else settings
    )
    changes = merged(changes or {}, {} if evidence is None else {"evidence": evidence})
    if isinstance(model, str):
        changes = merged(changes, {"model": {"name": model.lower()}})
    resolved = preset_settings(preset).changed(changes)
    if isinstance(model, Model):
        own = model.settings.plain()
        wanted = resolved.model.plain()
        clash = [key for key in changes.get("model", {}) if wanted[key] not in (own[key], None)]
        if clash:
            raise InputError(f"settings: model.{clash[0]} differs from the model that was passed")
    else:
        model = create_model(resolved.model)
    own_prior: dict[str, Any] = {} if model.crust else {"pressure_floors": []}  # of nucleons
    if model.name not in MODELS and resolved.prior.shape == "flat-radius":
        own_prior["shape"] = "log-uniform"  # its author has chosen its prior
    resolved = resolved.changed({"prior": own_prior | changes.get("prior", {})})
    result = run_fit(Posterior(model, observations, resolved, population), seed, progress=progress)
    crust = Path(model.settings.crust or "").expanduser().absolute()
    return Fit(result, [*observations.files, crust, *getattr(model, "files", ())])


def load_fit(folder: PathLike) -> Fit:
    """Read a fit that `Fit.save` or `eosinfer fit` wrote."""
    return Fit(FitResult.load(Path(folder).expanduser()))
