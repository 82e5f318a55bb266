"""Infer the equation of state of dense matter from neutron stars.

Names are imported when they are first used, so that `import eosinfer` costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eosinfer.api.comparing import compare, rank_catalogue
    from eosinfer.api.fits import Fit, fit, load_fit
    from eosinfer.api.models import Model, Polytropes, SoundSpeed, Spectral, Transition
    from eosinfer.eos.catalogue import load_eos
    from eosinfer.eos.names import catalogue_names
    from eosinfer.eos.table import Eos
    from eosinfer.errors import ConvergenceError, InputError
    from eosinfer.observations.base import Observations
    from eosinfer.observations.files import read_observations
    from eosinfer.observations.mock import mock_observations
    from eosinfer.provenance import __version__
    from eosinfer.settings.fit import FitSettings
    from eosinfer.structure.stars import Stars, solve

_HOMES = {
    "api.comparing": ("compare", "rank_catalogue"),
    "api.fits": ("Fit", "fit", "load_fit"),
    "api.models": ("Model", "Polytropes", "SoundSpeed", "Spectral", "Transition"),
    "eos.catalogue": ("load_eos",),
    "eos.names": ("catalogue_names",),
    "eos.table": ("Eos",),
    "errors": ("ConvergenceError", "InputError"),
    "observations.base": ("Observations",),
    "observations.files": ("read_observations",),
    "observations.mock": ("mock_observations",),
    "provenance": ("__version__",),
    "settings.fit": ("FitSettings",),
    "structure.stars": ("Stars", "solve"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"eosinfer.{module}"), name)
    raise AttributeError(f"module 'eosinfer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
