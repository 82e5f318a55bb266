"""Compile the kernels that the study's fits use, so that no two jobs do it at once."""

import numpy as np

from eosinfer.eos.polytropes import Polytropes
from eosinfer.eos.rows import Rows
from eosinfer.eos.two_polytropes import two_polytropes
from eosinfer.inference.mixture import Mixture
from eosinfer.inference.posterior import to_cube
from eosinfer.observations.base import Candidates
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.curves import Curves, solve_curves
from eosinfer.structure.pieces import PIECE_FIELDS

_NO_EOS = Rows(np.zeros((1, 2, 4)), np.zeros(1, dtype=np.int64))


def compile_solver() -> None:
    solve_curves(_NO_EOS)


def compile_the_rest() -> None:
    """Nothing here calls the solver, so the two can be compiled side by side."""
    model, random = Polytropes(), np.random.default_rng(0)
    model.rows(model.from_unit(to_cube(np.zeros((1, 5))))[0])
    two_polytropes(model, (1.0, 5.0), 2.0)
    Mixture.fit(random.random((50, 2)), 2, random)
    curves = Curves(np.zeros((0, PIECE_FIELDS)), np.zeros(2, dtype=np.int64), np.zeros(1))
    curves.at_mass(1.4)
    star = GaussianStars.create(1.4, 12.0, 0.1, 0.5)
    star.log_likelihood(Candidates(_NO_EOS, curves), LikelihoodSettings(kind="profile"))
