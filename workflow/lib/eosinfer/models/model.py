"""What a parametric EoS provides, with defaults that let a new model be a few lines."""

import functools
import math
import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.arrays import Floats
from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.chain import append_polytropes
from eosinfer.eos.crust import Crust, as_table, crust_of
from eosinfer.eos.rows import DENSITY, ENERGY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.models import MODELS
from eosinfer.settings.fit import ModelSettings, PriorSettings, log_even_densities
from eosinfer.structure.predictions import predict_table
from eosinfer.units import PAPER_DENSITIES

if TYPE_CHECKING:
    import pandas as pd


class Model:
    """A family of EoS above a tabulated crust. Methods take a batch: parameters[n, dimensions].

    A subclass sets `bounds` and defines `pressure`. It may define `log_prior`, and for speed
    `from_unit` and `rows`.
    """

    name: ClassVar[str] = "custom"
    bounds: Mapping[str, tuple[float, float]]
    """Each parameter's range. Unless `log_prior` says otherwise, the prior is flat in it."""
    default_densities: ClassVar[tuple[float, ...]] = PAPER_DENSITIES

    def __init__(
        self,
        densities: Sequence[float] | None = None,
        *,
        segments: int | None = None,
        **options: Any,
    ) -> None:
        """Give `densities` in ρ_sat, or a number of `segments` even in log; see ModelSettings."""
        if segments is not None and densities is not None:
            raise InputError("give either densities or segments")
        chosen = densities if segments is None else log_even_densities(segments)
        options |= {
            "name": self.name,
            "densities": self.default_densities if chosen is None else chosen,
        }
        self.settings = ModelSettings.parse(options, "model")
        self.crust = load_eos(self.settings.crust)
        free = self.settings.free_saturation_pressure
        self.join_density = 0.5 if free else 1.0
        self.knots = np.array([1.0] * free + list(self.settings.densities or ()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.parameter_names)})"

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return tuple(self.bounds)

    @property
    def causal_up_to(self) -> float:
        """The density that an allowed EoS must reach; the last of `densities`, as in the paper."""
        return float(self.knots[-1])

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
        """P[n, len(densities)] in MeV/fm³, at densities in ρ_sat above `join_density`."""
        raise NotImplementedError(f"{type(self).__name__} must define pressure()")

    def from_unit(self, points: Floats) -> tuple[Floats, Floats]:
        """Map the unit cube onto the parameters. Also returns ln |∂parameters/∂points|."""
        low, high = np.array(list(self.bounds.values()), dtype=float).T
        if not (low < high).all() or {"max_mass", "log_posterior"} & set(self.bounds):
            raise InputError("bounds: each needs (low, high), and a name that is no result's")
        return low + points * (high - low), np.full(len(points), np.log(high - low).sum())

    def log_prior(self, parameters: Floats, prior: PriorSettings) -> Floats:
        """ln of the prior density in the parameters, up to a constant, before the common cuts."""
        return np.zeros(len(parameters))

    def bare_crusts(self, size: int, resolution: float, room: int = 60) -> Rows:
        """`size` copies of the crust, with room for a core of `room` rows at resolution 1."""
        room = math.ceil(room * resolution) + len(self.knots)
        return self.shared_crust.under(np.full(size, self.join[DENSITY]), resolution, room)

    def rows(self, parameters: Floats, resolution: float = 1.0) -> Rows:
        """The solver's rows. An EoS ends where its pressure first falls, or ΔP/Δε exceeds 1."""
        grid = np.geomspace(self.join_density, self.settings.max_central_density, 49)[1:]
        try:
            pressures = np.asarray(self.pressure(parameters, grid), dtype=float)
            if pressures.shape != (len(parameters), len(grid)):
                raise ValueError(f"it returned the shape {pressures.shape}")
        except ValueError as error:
            shapes = "takes parameters[n, dimensions], and returns an array [n, densities]"
            raise InputError(f"{type(self).__name__}.pressure {shapes}: {error}") from error
        densities = np.tile(grid, (len(parameters), 1))
        pressures = np.column_stack([np.full(len(parameters), self.join[PRESSURE]), pressures])
        ended = ~np.logical_and.accumulate(np.diff(pressures) >= 0, axis=1)
        pressures = np.where(ended, 0.0, pressures[:, 1:])
        densities[ended] = 0.0
        pressures, densities = (np.maximum.accumulate(a, axis=1) for a in (pressures, densities))
        rows = self.bare_crusts(len(parameters), resolution, room=130)
        first = int(rows.counts[0]) if len(rows) else 0
        append_polytropes(rows.values, rows.counts, densities, pressures, resolution)
        index = np.arange(first, rows.values.shape[1])
        with np.errstate(all="ignore"):  # past its count a batch holds arbitrary numbers
            steps = np.diff(rows.values[:, first - 1 :], axis=1)
        beyond = (index >= rows.counts[:, None]) | (steps[..., PRESSURE] > steps[..., ENERGY])
        rows.counts[:] = np.minimum(rows.counts, first + beyond.argmax(axis=1))
        return rows

    def _refuse_other_models(self, table: Any) -> None:
        """Another model's P1 to P5 are pressures at other densities."""
        own = self.settings.canonical()
        knots = {key for key in map(str, table.keys()) if re.fullmatch(r"(P|cs2_)\d+|\w+_sat", key)}
        built_in = self.name in MODELS and knots - set(self.parameter_names)
        if built_in or getattr(table, "attrs", {}).get("model", own) != own:
            raise InputError(
                f"these are the parameters of another model than {self!r}; use fit.predict"
            )

    def as_batch(self, parameters: ArrayLike) -> Floats:
        """Parameters as [n, dimensions]. A DataFrame, Series or dict is read by name."""
        names = self.parameter_names
        if hasattr(parameters, "keys") and set(names) <= set(parameters.keys()):
            self._refuse_other_models(parameters)
            parameters = np.transpose([parameters[name] for name in names])  # type: ignore[index]
        batch = np.atleast_2d(np.ascontiguousarray(parameters, dtype=float))
        if batch.ndim != 2 or batch.shape[1] != len(names):
            raise InputError(f"expected {len(names)} values per EoS ({', '.join(names)})")
        return batch if batch.flags.writeable else batch.copy()

    def eos(self, parameters: ArrayLike) -> Eos:
        """One member of the family, as a table."""
        batch = self.as_batch(parameters)
        rows = self.rows(batch[:1], resolution=12.0)
        if len(batch) != 1 or rows.counts[0] == 0:
            raise InputError(
                f"{self.name}: {batch.tolist()} is not one EoS whose pressure rises from the "
                f"crust's {self.join[PRESSURE]:.3g} MeV/fm³, within the model's limits"
            )
        return as_table(self.name, rows)

    def predict(
        self,
        parameters: Any,
        masses: ArrayLike = (1.4,),
        quantities: Sequence[str] = ("radius",),
        *,
        densities: ArrayLike = (),
        threads: int | None = None,
    ) -> "pd.DataFrame":
        """A row per EoS: max_mass, each quantity at each mass, and the pressure at each density.

        `quantities` are look-ups of `solve`, such as tidal_deformability. A value is NaN where no
        stable star has the mass. By default all available cores are used.
        """
        import pandas as pd

        members = Members(self, self.as_batch(parameters))
        names, table = predict_table(members, masses, quantities, densities, threads)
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
