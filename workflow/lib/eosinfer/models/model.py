"""What a parametric EoS provides, with defaults that let a new model be a few lines."""

import functools
import math
import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import EllipsisType, MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arguments import public
from eosinfer.arrays import Floats
from eosinfer.display import Sheet, Shown, number
from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.crust import Crust, as_table, crust_of
from eosinfer.eos.rows import DENSITY, Rows
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.models import MODELS
from eosinfer.models.formula import formula_rows
from eosinfer.quantities import unit_of
from eosinfer.settings.fit import OF_SOME_MODELS, ModelSettings, PriorSettings, log_even_densities
from eosinfer.structure.batch import StarBatch
from eosinfer.structure.lookups import Masses
from eosinfer.structure.predictions import predict_table
from eosinfer.units import PAPER_DENSITIES

if TYPE_CHECKING:
    import pandas as pd

_OF_MODELS = r"(P|cs2_|mode_)\d+|\w+_sat|kappa_\w+"  # names that another model would ignore


class Model(Shown):
    """A family of EoS. Subclass it for one of your own.

    A subclass sets `bounds` and defines `pressure`. It may define `energy_density`, `log_prior`
    and `derived`, and for speed `from_unit` and `rows`. Those take parameters[n, dimensions].

    Parameters
    ----------
    densities : sequence of float
        In ρ_sat, where the segments end; by default the paper's five. An EoS must reach the last.
    segments : int
        Instead of `densities`, so many that are even in log from 1 to 7.4 ρ_sat.
    crust : str
        A name in the catalogue or a path; by default SLY. None gives your own model a bare surface.
    free_saturation_pressure : bool
        End the crust at 0.5 ρ_sat and not at ρ_sat. A model that is chosen by name does so.
    max_central_density : float
        In ρ_sat, where every EoS ends.
    causality : str
        local, or for polytropes secant, which bounds only ΔP/Δε across each segment.
    bounds : dict
        For the metamodel, mean field, Gaussian process and quark star: {name: (low, high)}, or
        {name: value} to fix a parameter.
    extension : bool
        For the metamodel: whether a free sound speed takes over above a break.
    modes : int
        For the Gaussian process: its resolution, from 4 to 64.

    Examples
    --------
    >>> class OnePolytrope(eosinfer.Model):
    ...     bounds = {"gamma": (2.0, 3.0)}
    ...
    ...     def pressure(self, parameters, densities):
    ...         return self.crust.pressure(1.0) * densities**parameters
    >>> print(f"{eosinfer.solve(OnePolytrope().eos(gamma=2.8)).radius(1.4):.1f}")
    11.2
    """

    name: ClassVar[str] = "custom"
    bounds: Mapping[str, tuple[float, float]]
    """Each parameter's range. Unless `log_prior` says otherwise, the prior is flat in it."""
    units: ClassVar[Mapping[str, str]] = {}
    """Of its parameters and derived quantities, for summaries and plots."""
    crust: Any = "SLY"
    """A table's name or path, or None for a bare surface. On an instance, that table."""
    default_densities: ClassVar[tuple[float, ...]] = PAPER_DENSITIES
    frees_saturation: ClassVar[bool] = False
    """Unless `free_saturation_pressure` is given."""
    causalities: ClassVar[tuple[str, ...]] = ("local",)
    options: ClassVar[tuple[str, ...]] = ()
    """Which of the settings that only some models have it takes."""
    radius_range: ClassVar[tuple[float, float]] = (10.0, 16.0)
    """km, over which its prior is made flat in R(1.4)."""
    fixed: Mapping[str, float] = MappingProxyType({})
    """Parameters that are not fitted. They can be given by name; a batch then has them last."""
    crust_fineness: ClassVar[float] = 1.0
    """Over 1 if its lightest stars can be very large, since their tides feel the crust most."""
    own_energies: ClassVar[bool] = False
    """Whether its rows have an ε that does not follow from the crust's by the first law."""

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls) and cls.name in MODELS:  # it is no longer that model
            cls.name = cls.__name__

    @public
    def __init__(
        self,
        densities: Sequence[float] | str | None = None,
        *,
        segments: int | None = None,
        crust: str | EllipsisType | None = ...,
        free_saturation_pressure: bool | None = None,
        max_central_density: float = 12.0,
        causality: str = "local",
        bounds: Mapping[str, Any] | None = None,
        extension: bool | None = None,
        modes: int | None = None,
    ) -> None:
        if segments is not None and densities is not None:
            raise InputError("give either densities or segments")
        chosen = densities if segments is None else log_even_densities(segments)
        free = free_saturation_pressure
        given = {
            "name": self.name,
            "densities": self.default_densities if chosen is None else chosen,
            "crust": self.crust if crust is ... else self._checked_crust(crust),
            "free_saturation_pressure": self.frees_saturation if free is None else free,
            "max_central_density": max_central_density,
            "causality": causality,
        }
        of_some = dict(zip(OF_SOME_MODELS, (bounds, extension, modes), strict=True))
        self.settings = ModelSettings.parse(given | of_some, "model")
        if self.settings.causality not in self.causalities:
            raise InputError(f"model: {self.name} has no {self.settings.causality} causality")
        self._refuse_what_would_be_ignored()
        self.crust = self.settings.crust and load_eos(self.settings.crust)
        free = self.settings.free_saturation_pressure
        self.join_density = 0.5 if free else 1.0
        self.knots = np.array([1.0] * free + list(self.settings.densities or ()))
        self._set_up()

    def _checked_crust(self, crust: str | None) -> str | None:
        return crust

    def _set_up(self) -> None:
        """What a built-in model does once it has its settings, so that all share one signature."""

    @functools.cached_property
    def settings(self) -> ModelSettings:
        raise InputError(f"{type(self).__name__}.__init__ must call super().__init__()")

    def _refuse_what_would_be_ignored(self) -> None:
        def owner(name: str) -> type:
            return next((each for each in type(self).__mro__ if name in vars(each)), object)

        for key in OF_SOME_MODELS:
            if getattr(self.settings, key) is not None and key not in self.options:
                raise InputError(f"model: {self.name} has no setting {key}")
        if owner("rows") is Model:
            return
        built_in = owner("rows").__module__.startswith("eosinfer.")
        if self.settings.crust is None and built_in and owner("crust") is not owner("rows"):
            raise InputError(f"model: {self.name} needs a crust")
        for name in ("pressure", "energy_density"):
            if not issubclass(owner("rows"), owner(name)):
                raise InputError(
                    f"{type(self).__name__}.{name} would not be used, since "
                    f"{owner('rows').__name__} writes its own rows; subclass eosinfer.Model"
                )
        reads_bounds = Model in (owner("parameter_names"), owner("from_unit"))
        if not (reads_bounds or issubclass(owner("from_unit"), owner("bounds"))):
            raise InputError(f"{type(self).__name__}.bounds would not be used; define log_prior")

    def __str__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.parameter_names)})"

    def sheet(self) -> Sheet:
        names, bounds = self.parameter_names, getattr(self, "bounds", {})
        with np.errstate(all="ignore"):
            drawn = self.from_unit(np.random.default_rng(0).random((4000, len(names))))[0]
        rows = []
        for name, values in zip(names, drawn.T, strict=True):
            ends = (number(end, 3) for end in bounds.get(name, np.quantile(values, [0.01, 0.99])))
            span = "about " * (name not in bounds) + " to ".join(ends)
            rows.append([name, self.units.get(name) or unit_of(name), span])
        rows += [
            [name, self.units.get(name, ""), f"{x:g}, fixed"] for name, x in self.fixed.items()
        ]
        notes = [f"The crust is {self.settings.crust}." if self.crust else "It has no crust."]
        if any(re.fullmatch(r"(\w*P|cs2_)1", name) for name in names):
            notes.append(f"The densities are {', '.join(f'{x:.3g}' for x in self.knots)} ρ_sat.")
        return Sheet(f"The model {self.name}", ["parameter", "unit", "range"], rows, notes)

    @property
    def parameter_names(self) -> tuple[str, ...]:
        """Those that a fit varies, in order."""
        return tuple(self.bounds)

    @property
    def causal_up_to(self) -> float:
        """The density that an allowed EoS must reach; the last of `densities`, as in the paper."""
        return float(self.knots[-1])

    @property
    def is_self_bound(self) -> bool:
        return self.crust is None

    def knot_names(self, prefix: str) -> tuple[str, ...]:
        """A name for each knot: P1, P2, …, after P_sat if that is free."""
        numbers = [f"{prefix}{index + 1}" for index in range(len(self.settings.densities or ()))]
        return (*[f"{prefix.rstrip('_')}_sat"] * self.settings.free_saturation_pressure, *numbers)

    @functools.cached_property
    def shared_crust(self) -> Crust:
        return crust_of(self.crust, self.join_density)

    @property
    def join(self) -> Floats:
        """The row at which the crust ends."""
        return self.shared_crust.top

    def pressure(self, parameters: Floats, densities: Floats) -> Floats:
        """P[n, len(densities)] in MeV/fm³, at rising densities in ρ_sat. NaN where it has none."""
        raise NotImplementedError(f"{type(self).__name__} must define pressure()")

    def energy_density(self, parameters: Floats, densities: Floats) -> Floats:
        """ε likewise, with the rest mass. Unless this is defined, the first law gives it."""
        return np.full((len(parameters), len(densities)), np.nan)

    def derived(self, parameters: Floats) -> Mapping[str, Floats]:
        """Quantities [n] of its own, which likelihoods can use and which a fit reports."""
        return {}

    def derived_from_stars(
        self, stars: StarBatch, named: Mapping[str, Floats]
    ) -> Mapping[str, Floats]:
        """Further columns of a fit, given the stars, the parameters and what `derived` gave."""
        return {}

    def by_name(self, parameters: Floats) -> dict[str, Floats]:
        """Each parameter as a column [n, 1], which broadcasts against the densities."""
        usual = {name: np.full((len(parameters), 1), each) for name, each in self.fixed.items()}
        names = (*self.parameter_names, *self.fixed)
        return usual | dict(zip(names, parameters.T[:, :, None], strict=False))

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        """Map the unit cube onto the parameters. Also returns ln |∂parameters/∂points|."""
        try:
            low, high = np.array(list(self.bounds.values()), dtype=float).T
        except TypeError, ValueError:
            low = high = np.zeros(1)
        if not (low < high).all():
            raise InputError("bounds: each needs (low, high); for another prior define log_prior")
        return low + points * (high - low), np.full(len(points), np.log(high - low).sum())

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        """ln of the prior density in the parameters, up to a constant, before the common cuts."""
        return np.zeros(len(parameters))

    def walls(self, points: Floats, parameters: Floats) -> dict[str, Floats]:
        """Each draw's distance from each wall of the prior, under words that say how to move it."""
        found, columns = {}, self.by_name(parameters)
        for name, ends in getattr(self, "bounds", {}).items():
            closed = self.name in MODELS and "bounds" not in self.options
            advice = "try another model" if closed else "widen the model's `bounds`"
            for end in ends if name in columns else ():
                found[f"the bound {name} = {end:g}; {advice}"] = abs(columns[name][:, 0] - end)
        return found

    def refuse_densities(self) -> None:
        if self.settings.densities != self.default_densities:
            raise InputError(f"model: {self.name} has no segments or densities to set")

    def bare_crusts(self, size: int, resolution: float, room: int = 60) -> Rows:
        """`size` copies of the crust, with room for a core of `room` rows at resolution 1."""
        room = math.ceil(room * resolution) + len(self.knots)
        ends = np.full(size, self.join[DENSITY])
        return self.shared_crust.under(ends, resolution * self.crust_fineness, room)

    def _formulas(self, parameters: Floats, densities: Floats) -> Floats:
        found = np.empty((2, len(parameters), len(densities)))
        for place, formula in zip(found, (self.pressure, self.energy_density), strict=True):
            try:
                values = np.asarray(formula(parameters, densities.copy()), dtype=float)
                if values.shape != place.shape:
                    raise ValueError(f"it returned the shape {values.shape}")
            except ValueError as error:
                shapes = "takes parameters[n, dimensions], and returns an array [n, densities]"
                name = f"{type(self).__name__}.{formula.__name__}"
                raise InputError(f"{name} {shapes}: {error}") from error
            place[:] = values
        return found

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        """The solver's rows. An EoS ends where its pressure first falls, or ΔP/Δε exceeds 1."""
        highest, crust = self.settings.max_central_density, self.crust and self.shared_crust
        return formula_rows(self._formulas, parameters, crust, highest, resolution)

    def _refuse_other_models(self, table: Any) -> None:
        """Another model's P1 to P5 are pressures at other densities."""
        # Format 1 stored a subclass under its parent's name.
        names = (vars(each).get("name") for each in type(self).__mro__)
        own = [
            self.settings.model_copy(update={"name": name}).canonical() for name in names if name
        ]
        knots = {key for key in map(str, table.keys()) if re.fullmatch(_OF_MODELS, key)}
        built_in = self.name in MODELS and knots - {*self.parameter_names, *self.fixed}
        if built_in or getattr(table, "attrs", {}).get("model", own[0]) not in own:
            raise InputError(
                f"these are the parameters of another model than {self}; use fit.predict"
            )

    def _in_order(self, named: Any) -> Floats:
        self._refuse_other_models(named)
        if missing := [name for name in self.parameter_names if name not in named]:
            raise InputError(f"{self} lacks a value for {', '.join(missing)}")
        columns = [named[name] for name in self.parameter_names]
        if any(name in named for name in self.fixed):
            columns += [named.get(x, usual) for x, usual in self.fixed.items()]
        return np.transpose(np.broadcast_arrays(*(np.asarray(x, dtype=float) for x in columns)))

    def as_batch(self, parameters: Any) -> Floats:
        """Parameters as [n, dimensions], from values in order, or by name in dicts or a table."""
        names, widths = self.parameter_names, (0, len(self.fixed))
        try:
            if isinstance(parameters, list) and parameters and isinstance(parameters[0], Mapping):
                parameters = [self._in_order(each) for each in parameters]
            elif isinstance(parameters, Mapping) or (
                hasattr(parameters, "keys") and set(names) & set(parameters.keys())
            ):
                parameters = self._in_order(parameters)
            else:
                widths = (0, 0)
            batch = np.array(parameters, dtype=float, ndmin=2, order="C")
        except InputError:
            raise
        except ValueError, TypeError:
            batch = np.empty(0)
        if batch.ndim != 2 or batch.shape[1] - len(names) not in widths:
            raise InputError(f"expected {len(names)} values per EoS ({', '.join(names)})")
        return batch

    def eos(self, parameters: Any = None, **named: float) -> Eos:
        """One member of the family, as a table.

        Parameters
        ----------
        parameters : sequence, dict or Series
            In the order of `parameter_names`, or by name. Printing the model shows their units.
        named : float
            The same as keywords.

        Examples
        --------
        >>> eos = eosinfer.Polytropes().eos([6.4, 25.2, 84.2, 265.0, 851.0])
        >>> print(f"{eos.pressure(2.2):.1f}")
        25.2
        """
        if unknown := named.keys() - {*self.parameter_names, *self.fixed}:
            raise InputError(f"{self} has no parameter {', '.join(sorted(unknown))}")
        return self._member(self.as_batch(named or parameters))

    def _member(self, batch: Floats) -> Eos:
        rows = self.rows(batch[:1], resolution=12.0)
        if len(batch) != 1 or rows.counts[0] == 0:
            raise InputError(
                f"{self.name}: {batch.tolist()} is not one EoS whose pressure rises from the "
                "crust or the surface, within the model's limits"
            )
        table = as_table(self.name, rows)
        if type(self).energy_density is Model.energy_density and not self.own_energies:
            return table
        # A table rebuilds ε from ρ, so its ρ must be the one that the first law gives for this ε.
        lawful = Eos.from_pressures(self.name, table.pressures, table.energy_densities)
        scale = table.densities[-1] / lawful.densities[-1]
        return replace(lawful, densities=scale * lawful.densities)

    @public
    def predict(
        self,
        parameters: Any,
        masses: Masses = (1.4,),
        quantities: Sequence[str] = ("radius",),
        *,
        densities: ArrayLike = (),
        density_unit: str = "rho_sat",
        threads: int | None = None,
    ) -> "pd.DataFrame":
        """A row per EoS: max_mass, each quantity at each mass or density, and the pressures.

        No prior is applied. A value is NaN where no stable star has the mass.

        Parameters
        ----------
        parameters : array, DataFrame or dicts
            A row for each EoS, in the order of `parameter_names` or by name.
        masses, quantities, densities, density_unit, threads
            As for `Fit.predict`.

        Examples
        --------
        >>> list(eosinfer.QuarkStar().predict([[1.6, 0.4]], [1.4, "max"], ["radius"]))
        ['max_mass', 'radius_1.4', 'radius_max']
        """
        import pandas as pd

        members = Members(self, self.as_batch(parameters))
        names, table = predict_table(members, masses, quantities, densities, threads, density_unit)
        index = parameters.index if isinstance(parameters, pd.DataFrame) else None
        return pd.DataFrame(table, columns=names, index=index, copy=False)


@dataclass(frozen=True)
class Members:
    """Some EoS of a model."""

    model: Model
    parameters: Floats

    def __len__(self) -> int:
        return len(self.parameters)

    def rows(self, resolution: float = 1.0, part: slice = slice(None)) -> Rows:
        return self.model.rows(np.ascontiguousarray(self.parameters[part]), resolution)


def create_model(settings: ModelSettings) -> Model:
    """The registered model that the settings name."""
    options = settings.plain()
    name = options.pop("name")
    if name not in MODELS:
        raise InputError(f"unknown model {name!r}; choose from {', '.join(MODELS)}")
    model: Model = pkgutil.resolve_name(MODELS[name])(**options)
    return model
