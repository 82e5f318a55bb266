"""`fit` and `load_fit`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eosinfer.api.fits import Fit, PathLike, path_of
from eosinfer.api.progress import Progress, reporting
from eosinfer.arguments import public
from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.models import MODELS
from eosinfer.models.model import Model, create_model
from eosinfer.observations.collection import Observations
from eosinfer.observations.files import read_observations
from eosinfer.observations.likelihood import Likelihood
from eosinfer.observations.population import Population
from eosinfer.settings.base import merged
from eosinfer.settings.fit import FitSettings, preset_settings

if TYPE_CHECKING:
    import pandas as pd


@public
def fit(
    observations: "Observations | Likelihood | PathLike | pd.DataFrame",
    model: Model | type[Model] | str | None = None,
    *,
    preset: str = "default",
    seed: int = 0,
    settings: FitSettings | Mapping[str, Any] | None = None,
    evidence: bool | None = None,
    population: Population | None = None,
    progress: bool | Progress | None = None,
) -> Fit:
    """Infer the EoS.

    Parameters
    ----------
    observations : Observations, or whatever `read_observations` takes
        Such as a path, a published name, or a list of those.
    model : str, Model or EosSet
        polytropes (the default), sound-speed, spectral, transition, metamodel, mean-field,
        gaussian-process or quark-star. A Model is used as it was built.
    preset : str
        default, or paper for the choices of Raithel, Özel & Psaltis 2017.
    seed : int
        The same seed gives the same draws.
    settings : dict or FitSettings
        Laid over the preset, as in {"prior": {"min_max_mass": 2.0}}.
    evidence : bool
        Also compute ln Z, for Bayes factors.
    population : Population
        In place of the default distribution of masses.
    progress : bool or function
        True shows a bar. A function is called with the steps done and the steps expected.

    Raises
    ------
    ConvergenceError
        If the chain does not converge within `sampler.max_steps`.

    Examples
    --------
    >>> fit = eosinfer.fit(["J0030", "J0740"], settings={"likelihood": {"population": "flat"}})
    >>> print(f"{fit.samples['radius_1.4'].median():.0f} km")
    12 km
    """
    from eosinfer.inference.fitting import run_fit
    from eosinfer.inference.posterior import Posterior
    from eosinfer.inference.warming import warm_up

    model = model() if isinstance(model, type) and issubclass(model, Model) else model
    if not isinstance(model, Model | str | None):
        raise InputError(f"model: must be a Model or the name of one (got {model!r:.60})")
    if not isinstance(population, Population | None):
        raise InputError("population: must be a Population, as in Population(density, parameters)")
    if not isinstance(settings, FitSettings | Mapping | None):
        raise InputError(
            f"settings: must be a dict with any of {', '.join(FitSettings.model_fields)}"
        )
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
    with reporting(progress, f"Fitting {len(observations)} observation(s)") as report:
        warm_up()
        posterior = Posterior(model, observations, resolved, population)
        result = run_fit(posterior, seed, progress=report)
    crust = Path(model.settings.crust or "").expanduser().absolute()
    return Fit(result, [*observations.files, crust, *getattr(model, "files", ())], posterior)


@public
def load_fit(folder: PathLike) -> Fit:
    """Read a fit that `Fit.save` or `eosinfer fit` wrote, with any release.

    Parameters
    ----------
    folder : str or path
        The fit's folder, or the fit.npz in it.

    Examples
    --------
    >>> fit.save("saved", plots=False)
    >>> eosinfer.load_fit("saved").observations.names
    ('J0030', 'J0740')
    """
    return Fit(FitResult.load(path_of(folder, "folder")))
