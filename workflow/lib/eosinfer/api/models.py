"""The models as users meet them: with the stars that they predict."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from eosinfer.eos import model, polytropes, sound_speed, spectral, transition
from eosinfer.errors import InputError
from eosinfer.inference.predictions import available_threads, predict_table
from eosinfer.settings.fit import ModelSettings

if TYPE_CHECKING:
    import pandas as pd


class Model(model.Model):
    """A family of EoS. For one of your own, set `bounds` and define `pressure`."""

    def predict(
        self,
        parameters: ArrayLike,
        masses: ArrayLike = (1.4,),
        quantities: Sequence[str] = ("radius",),
        *,
        densities: ArrayLike = (),
        threads: int | None = None,
    ) -> "pd.DataFrame":
        """A row per EoS: max_mass, each quantity at each mass, and the pressure at each density.

        `quantities` are radius, tidal_deformability and moment_of_inertia. A value is NaN where
        no stable star has the mass. By default all available cores are used.
        """
        import pandas as pd

        names, table = predict_table(
            self,
            self.as_batch(parameters),
            np.array(masses, dtype=float).ravel(),
            [quantities] if isinstance(quantities, str) else quantities,
            np.array(densities, dtype=float).ravel(),
            threads or available_threads(),
        )
        index = parameters.index if isinstance(parameters, pd.DataFrame) else None
        return pd.DataFrame(table, columns=names, index=index, copy=False)


def public_model(settings: ModelSettings) -> Model:
    """The built-in model that these settings describe."""
    options = settings.plain()
    name = options.pop("name")
    for kind in (Polytropes, SoundSpeed, Spectral, Transition):
        if kind.name == name:
            return kind(**options)
    raise InputError(f"the model {name!r} is not built in; call its own predict with fit.samples")


class Polytropes(polytropes.Polytropes, Model):
    __doc__ = polytropes.Polytropes.__doc__


class SoundSpeed(sound_speed.SoundSpeed, Model):
    __doc__ = sound_speed.SoundSpeed.__doc__


class Spectral(spectral.Spectral, Model):
    __doc__ = spectral.Spectral.__doc__


class Transition(transition.Transition, Model):
    __doc__ = transition.Transition.__doc__
