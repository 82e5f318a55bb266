"""What a fit of format 1 lacks, from what it has."""

import numpy as np

from eosinfer.errors import InputError
from eosinfer.inference.result import FitResult
from eosinfer.models import MODELS
from eosinfer.models.model import Members, create_model
from eosinfer.structure.predictions import predict_table


def draws_of_format_1(result: FitResult) -> Members:
    """It kept only its model's name, which a subclass shared. Its radii tell the two apart."""
    if result.settings.model.name in MODELS:
        model = create_model(result.settings.model)
        if list(model.parameter_names) == result.parameter_names:
            radii = predict_table(Members(model, result.parameters[:200]), 1.4, "radius")[1][:, 1]
            if np.isclose(radii, result.samples["radius_1.4"][:200], 0, 0.005, True).mean() > 0.95:
                return Members(model, result.parameters)
    raise InputError(
        "this fit of format 1 did not keep its matter, and its model is not built in; "
        "call that model's predict with fit.samples"
    )
