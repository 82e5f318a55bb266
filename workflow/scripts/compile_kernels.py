"""Compile one part of the kernels into the cache, so that no two fits do it at once."""

import numpy as np

from eosinfer.eos.rows import Rows
from eosinfer.inference.posterior import to_cube
from eosinfer.inference.product import Product
from eosinfer.models.polytropes import Polytropes
from eosinfer.observations.candidates import Candidates
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.settings.fit import LikelihoodSettings
from eosinfer.structure.curves import Curves, solve_curves
from eosinfer.structure.pieces import PIECE_FIELDS
from study.mocks.truths import two_polytropes
from study.step import step

with step() as job:
    no_eos = Rows.empty(1, 2)
    if job.settings["part"] == "solver":
        solve_curves(no_eos)
    else:  # nothing here calls the solver
        model, random = Polytropes(), np.random.default_rng(0)
        model.rows(model.from_unit(to_cube(np.zeros((1, 5))))[0])
        two_polytropes(model, (1.0, 5.0), 2.0)
        Product.fit(random.random((50, 2)), (), 50, random)
        curves = Curves(np.zeros((0, PIECE_FIELDS)), np.zeros((1, 2), dtype=np.int64), np.zeros(1))
        curves.at_mass(1.4)
        star = GaussianStars.create(1.4, 12.0, 0.1, 0.5)
        stars = Candidates(no_eos, LikelihoodSettings(kind="profile"))
        stars._curves = curves
        star.log_likelihood(stars)
    job.outputs[0].touch()
