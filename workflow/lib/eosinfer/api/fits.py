"""What `fit` returns."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from eosinfer.api import saving
from eosinfer.api.latex import latex_table
from eosinfer.api.progress import Progress, reporting
from eosinfer.api.reports import fit_sheet
from eosinfer.arguments import checked_level, public
from eosinfer.display import Sheet, Shown
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.inference import bands
from eosinfer.inference.convergence import Convergence
from eosinfer.inference.influence import leave_one_out
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.result import FitResult
from eosinfer.inference.saving import most_likely_eos
from eosinfer.inference.sources import own_stars, saved_population
from eosinfer.models.model import Model
from eosinfer.observations.collection import Observations
from eosinfer.observations.stored import Unsaved, observations_of
from eosinfer.outputs import OutputFolder
from eosinfer.quantities import COMMON_COLUMNS, OF_MASS, OF_STARS
from eosinfer.settings.fit import FitSettings
from eosinfer.structure.lookups import Masses
from eosinfer.structure.predictions import predict_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]


def path_of(given: Any, name: str) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{name}: must be a path (got {given!r:.60})")
    return Path(given).expanduser()


def column_names(given: Any) -> list[str]:
    names = [given] if isinstance(given, str) else given
    if not (
        isinstance(names, Iterable)
        and (names := [*names])
        and all(isinstance(x, str) for x in names)
    ):
        raise InputError(
            f"quantities: must be names, such as {', '.join(OF_STARS)} (got {given!r:.60})"
        )
    return [*dict.fromkeys(names)]


class Fit(Shown):
    """A converged fit, as `fit` and `load_fit` give it. Print it to see its table.

    Masses are in Msun, radii in km, pressures and energy densities in MeV/fm³, and rest-mass
    densities in ρ_sat.

    Examples
    --------
    >>> print(fit)
    polytropes, fitted to J0030, J0740
    ...
    """

    def __init__(
        self, result: FitResult, inputs: Iterable[Path] = (), posterior: Posterior | None = None
    ) -> None:
        self.result, self._inputs, self._posterior = result, tuple(inputs), posterior

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's model and functions may not be picklable."""
        return Fit, (FitResult.from_record(self.result.record()), self._inputs)

    def sheet(self) -> Sheet:
        sheet = fit_sheet(self.result)
        return sheet._replace(notes=[*sheet.notes, *(f"Warning: {x}" for x in self.warnings)])

    @property
    def model(self) -> Model:
        """The one that was fitted. A saved fit has it only if it is built in."""
        return self.result.model if self._posterior is None else self._posterior.model

    @functools.cached_property
    def observations(self) -> Observations:
        """Those that were fitted. Of a function of your own, a saved fit has only the name."""
        if self._posterior is None:
            return observations_of(self.result.data)
        return self._posterior.observations

    @functools.cached_property
    def samples(self) -> "pd.DataFrame":
        """A row per draw, with the parameters, max_mass, radius_1.4, …, and log_posterior."""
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
        """The maximum that `settings.most_likely` names, with the columns of `samples`."""
        import pandas as pd

        return pd.Series({name: values[0] for name, values in self.result.starts.items()})

    @property
    def most_likely_eos(self) -> Eos:
        """That EoS as a table, for `solve`."""
        return most_likely_eos(self.result)

    @property
    def settings(self) -> FitSettings:
        """All of them, with the defaults filled in."""
        return self.result.settings

    @property
    def convergence(self) -> Convergence:
        """The chain's `effective_samples`, `autocorrelation_time`, `steps` and `walkers`."""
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
        """In the order of `log_likelihoods` and `check`."""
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
        """For an EoS set, 1/Σw², which is how many of its EoS the result rests on."""
        return float(self._of_set()["size"])

    @property
    def twin_probability(self) -> float:
        """The share of draws in which two stable branches hold the same mass."""
        return self.result.twin_probability

    @public
    def predict(
        self,
        masses: Masses = (1.4,),
        quantities: Sequence[str] = ("radius",),
        *,
        densities: ArrayLike = (),
        density_unit: str = "rho_sat",
        prior: bool = False,
        threads: int | None = None,
    ) -> "pd.DataFrame":
        """A row per draw: max_mass, each quantity at each mass or density, and the pressures.

        A value is NaN where no stable star has the mass, or the EoS does not reach the density.

        Parameters
        ----------
        masses : floats or "max"
            In Msun; "max" is each draw's heaviest star.
        quantities : strs
            Look-ups of `Stars`, which gives their units: of mass, such as baryon_mass; of density,
            such as trace_anomaly; or peak_sound_speed_squared, peak_density and has_twins. A
            column's name, such as radius_1.6, brings its own place.
        densities : floats
            In `density_unit`.
        density_unit : str
            rho_sat, fm^-3, or n0 for 0.16 fm⁻³. The last two show in the columns' names.
        prior : bool
            For the draws of `prior_samples` instead.
        threads : int
            By default all cores are used.

        Examples
        --------
        >>> list(fit.predict([1.4, "max"], ["central_density"]))
        ['max_mass', 'central_density_1.4', 'central_density_max']
        >>> list(fit.predict([], ["trace_anomaly"], densities=[0.32], density_unit="fm^-3"))
        ['max_mass', 'trace_anomaly_0.32fm-3', 'pressure_0.32fm-3']
        """
        import pandas as pd

        many = self.result.prior_eos if prior else self.result.posterior_eos
        names, table = predict_table(many, masses, quantities, densities, threads, density_unit)
        return pd.DataFrame(table, columns=names, copy=False)

    @public
    def band(
        self,
        quantity: str = "radius",
        level: float = 0.9,
        *,
        at: ArrayLike | None = None,
        density_unit: str = "rho_sat",
        prior: bool = False,
        branch: int | None = None,
    ) -> "pd.DataFrame":
        """A quantity's credible band: `mass` or `density`, `low`, `median` and `high`.

        It is among the draws that reach each place, and ends where fewer than 5% do.

        Parameters
        ----------
        quantity : str
            A look-up of `Stars` by mass or by density, in its unit there.
        level : float
            The probability within the central interval.
        at : floats
            The masses in Msun or the densities; by default a fine grid.
        density_unit : str
            rho_sat, fm^-3 or n0, for `at` and the column `density`.
        prior : bool
            The prior's band instead.
        branch : int
            With twins, 0 for the least dense stable branch alone, and 1 for the next. By default
            each mass has its least dense star.

        Examples
        --------
        >>> list(fit.band("sound_speed_squared", level=0.9))
        ['density', 'low', 'median', 'high']
        """
        import pandas as pd

        shares = bands.shares_for(level)
        places, edges = bands.band(self.result, quantity, shares, at, density_unit, prior, branch)
        names = "mass" if quantity in OF_MASS else "density", "low", "median", "high"
        return pd.DataFrame(dict(zip(names, (places, *edges), strict=True)))

    @public
    def star(self, name: str | int) -> "pd.DataFrame":
        """The posterior of one source's own stars, with a row for each row of `samples`.

        It has `mass` and each look-up of `Stars` by mass. A merger has those with _1 for the
        heavier star and _2 for the lighter, and `chirp_mass`, `mass_ratio` and `lambda_tilde`. A
        spinning star's radius is equatorial, and it has no tides, inertia or baryon mass. A row is
        NaN where the object was drawn as no neutron star.

        Parameters
        ----------
        name : str or int
            As in `observations`.

        Examples
        --------
        >>> print(f"{fit.star('J0740').mass.median():.0f} Msun")
        2 Msun
        """
        import pandas as pd

        if len(source := self.observations[name]) != 1:
            raise InputError(f"{name!r} names {len(source)} observations; give one name or number")
        population = (
            self._posterior.population if self._posterior else saved_population(self.result)
        )
        return pd.DataFrame(own_stars(self.result, source.parts[0], population))

    @public
    def leave_one_out(
        self,
        quantities: Sequence[str] = OF_STARS,
        level: float = 0.9,
        *,
        progress: bool | Progress | None = None,
    ) -> "pd.DataFrame":
        """What each observation does to the result: a row for each, with the result without it.

        `radius_1.4.q05`, `.q50` and `.q95` are the interval without it, and `.shift` is how far
        adding it moves the median. `method` says whether the draws could be reweighted, or the fit
        had to be made again, which takes as long as a fit.

        Parameters
        ----------
        quantities : strs
            Columns, as for `to_latex`.
        level : float
            The probability within the central interval.
        progress : bool or function
            As for `fit`.

        Examples
        --------
        >>> bool(fit.leave_one_out().loc["J0740", "max_mass.shift"] > 0)
        True
        """
        import pandas as pd

        names, posterior, result = column_names(quantities), self._posterior, self.result
        if posterior is None:
            if result.scores is None or any(
                isinstance(x, Unsaved) for x in self.observations.parts
            ):
                raise InputError(
                    "this fit was saved without its observations, being of format 1 or having a "
                    "function among them; fit again, and use that fit or --leave-one-out"
                )
            saved_population(result)
            posterior = Posterior(result.model, self.observations, result.settings)
        with reporting(progress, "Leaving each out") as report:
            rows = leave_one_out(posterior, result, names, checked_level(level), report)
        return pd.DataFrame(rows).set_index("observation")

    @public
    def to_latex(
        self, quantities: Sequence[str] = COMMON_COLUMNS, level: float = 0.9, *, prior: bool = False
    ) -> str:
        """A LaTeX table of medians with their credible intervals. It needs no package.

        Parameters
        ----------
        quantities : strs
            Any columns that `samples` has or `predict` could give, such as L_sym, radius_1.6,
            central_density_max, pressure_2 (in ρ_sat), pressure_2n0 or pressure_0.32fm-3.
        level : float
            The probability within the central interval.
        prior : bool
            Add a column for the prior.

        Examples
        --------
        >>> print(fit.to_latex(["radius_1.4", "central_density_max"], level=0.68))
        % Medians and central 68% credible intervals.
        ...
        """
        return latex_table({"Posterior": self.result}, column_names(quantities), level, prior)

    def summary(self) -> "pd.DataFrame":
        """The rows of summary.csv: key, value, mc_error and unit."""
        import pandas as pd

        return pd.DataFrame(sorted(self.result.summary()))

    @public
    def plot(
        self,
        kind: str = "mass_radius",
        ax: "Axes | Figure | None" = None,
        *,
        color: Any = None,
        label: str | None = None,
        levels: float | Sequence[float] = (0.68, 0.9),
        prior: bool = True,
        data: bool = True,
        median: bool = True,
        most_likely: bool = False,
        density_unit: str = "rho_sat",
        quantities: Sequence[str] | None = None,
    ) -> "Figure":
        """Draw the posterior with the prior and the observations. Returns the figure.

        Parameters
        ----------
        kind : str
            mass_radius, pressure, sound_speed, tidal, population, corner, or a quantity of `band`.
        ax : Axes or Figure
            To draw on, such as an earlier plot's. A corner needs a whole figure.
        color : a colour of matplotlib
            By default each fit on the axes gets the next colour, and always the next dashes.
        label : str
            For the legend. It may hold matplotlib's mathematics.
        levels : floats
            The probability within each band or contour.
        prior, data, median, most_likely : bool
            Whether to draw the prior, the observations, the median, and the most likely EoS.
        density_unit : str
            rho_sat, fm^-3 or n0, for an axis of density.
        quantities : strs
            For a corner, its columns, as for `to_latex`.

        Examples
        --------
        >>> figure = fit.plot("mass_radius", label="Polytropes", prior=False)
        >>> figure.savefig("mass_radius.pdf")
        """
        from matplotlib import pyplot

        from eosinfer.plots.bands import Look
        from eosinfer.plots.fit import draw_fit

        look = Look.checked(color, label, levels, density_unit, prior, data, median, most_likely)
        names = None if quantities is None else column_names(quantities)
        return draw_fit(self.result, kind, look, ax, names, pyplot.figure)

    @public
    def save(self, folder: PathLike, *, overwrite: bool = False, plots: bool = True) -> None:
        """Write what `eosinfer fit` does: the draws, tables, plots and a page. `load_fit` reads it.

        Parameters
        ----------
        folder : str or path
            It is made if it does not exist.
        overwrite : bool
            Replace an earlier fit there. No other file is ever replaced.
        plots : bool
            Whether to draw the plots.

        Examples
        --------
        >>> fit.save("again", plots=False)
        """
        found = saving.destination(path_of(folder, "folder"), overwrite, plots, self._inputs)
        saving.publish(self.result, found, plots)

    @public
    def export_eos(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the EoS of each draw, with its stars, to an HDF5 file that `load_eos_set` reads.

        Parameters
        ----------
        path : str or path
            It must end in .h5.
        overwrite : bool
            Replace an earlier export there.

        Examples
        --------
        >>> fit.export_eos("draws.h5")
        """
        from eosinfer.inference.exporting import set_bytes

        if (file := path_of(path, "path")).suffix.lower() not in (".h5", ".hdf5", ".hdf"):
            raise InputError(f"{path}: a set is written as HDF5, so its name must end in .h5")
        folder = OutputFolder(file.parent, "export", self._inputs)
        folder.check([file.name])
        if file.exists() and not overwrite:
            raise InputError(f"{path}: already holds a set; choose another name, or overwrite it")
        folder.publish({file.name: set_bytes(self.result.posterior_eos)})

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
        return arviz.from_dict(groups)
