"""The first use compiles the kernels. That goes faster in two halves, side by side."""

import numpy as np

from eosinfer.cores import crew
from eosinfer.eos.rows import Rows
from eosinfer.inference.posterior import to_cube
from eosinfer.inference.product import Product
from eosinfer.models.polytropes import Polytropes
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.two_peaks import TwoPeaks
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.curves import Curves, solve_curves, solver_is_compiled
from eosinfer.structure.pieces import PIECE_FIELDS


def compile_half(half: str) -> None:
    """The `solver`; the `paper`'s other kernels; or the `rest` of a default fit's, with those."""
    no_eos = Rows.empty(1, 2)
    if half == "solver":
        solve_curves(no_eos)
        return
    model, random = Polytropes(), np.random.default_rng(0)
    model.rows(model.from_unit(to_cube(np.zeros((1, 5))))[0])
    Product.fit(random.random((50, 2)), (), 50, random)
    curves = Curves(np.zeros((0, PIECE_FIELDS)), np.zeros((1, 2), dtype=np.int64), np.ones(1))
    curves.at_mass(1.4)
    population = TwoPeaks()
    named = dict.fromkeys(population.parameters, np.ones(1))
    for kind in ("profile", "marginal") if half == "rest" else ("profile",):
        stars = Candidates(no_eos, LikelihoodSettings.parse({"kind": kind}), named, population)
        stars._curves = curves  # so that nothing here calls the solver
        GaussianStars.create(1.4, 12.0, 0.1, 0.5).log_likelihood(stars)


def warm_up() -> None:
    """If the solver is not compiled yet, and there is a second core."""
    if not solver_is_compiled():
        with crew(compile_half, 2) as members:
            members.map(["solver", "rest"] if len(members) == 2 else [])
