"""Infer the equation of state of dense matter from neutron stars.

Names are imported when they are first used, so that `import eosinfer` costs nothing.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from eosinfer.models import MODELS

if TYPE_CHECKING:
    from eosinfer.api.comparing import compare, rank_catalogue
    from eosinfer.api.fits import Fit
    from eosinfer.api.fitting import fit, load_fit
    from eosinfer.eos.catalogue import load_eos
    from eosinfer.eos.names import catalogue_names
    from eosinfer.eos.table import Eos
    from eosinfer.errors import ConvergenceError, InputError
    from eosinfer.models.eos_set import EosSet, load_eos_set
    from eosinfer.models.gaussian_process import GaussianProcess
    from eosinfer.models.mean_field import MeanField
    from eosinfer.models.metamodel import Metamodel
    from eosinfer.models.model import Model
    from eosinfer.models.polytropes import Polytropes
    from eosinfer.models.quark_star import QuarkStar
    from eosinfer.models.sound_speed import SoundSpeed
    from eosinfer.models.spectral import Spectral
    from eosinfer.models.transition import Transition
    from eosinfer.observations.collection import Observations
    from eosinfer.observations.files import published, read_observations
    from eosinfer.observations.likelihood import Likelihood
    from eosinfer.observations.mock import mock_mergers, mock_observations
    from eosinfer.observations.population import Population
    from eosinfer.provenance import __version__
    from eosinfer.settings.fit import FitSettings
    from eosinfer.structure.stars import Stars, solve

_HOMES = {
    "api.comparing": ("compare", "rank_catalogue"),
    "api.fits": ("Fit",),
    "api.fitting": ("fit", "load_fit"),
    "eos.catalogue": ("load_eos",),
    "eos.names": ("catalogue_names",),
    "eos.table": ("Eos",),
    "errors": ("ConvergenceError", "InputError"),
    "models.eos_set": ("EosSet", "load_eos_set"),
    "models.model": ("Model",),
    "observations.collection": ("Observations",),
    "observations.files": ("published", "read_observations"),
    "observations.likelihood": ("Likelihood",),
    "observations.population": ("Population",),
    "observations.mock": ("mock_mergers", "mock_observations"),
    "provenance": ("__version__",),
    "settings.fit": ("FitSettings",),
    "structure.stars": ("Stars", "solve"),
}
_PLACES = {name: f"eosinfer.{home}:{name}" for home, names in _HOMES.items() for name in names}
_PLACES |= {place.partition(":")[2]: place for place in MODELS.values()}
__all__ = list(_PLACES)


def __getattr__(name: str) -> Any:
    if name in _PLACES:
        return pkgutil.resolve_name(_PLACES[name])
    raise AttributeError(f"module 'eosinfer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
