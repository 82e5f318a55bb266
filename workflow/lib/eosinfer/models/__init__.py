"""Families of EoS. They are named here without being imported, since that waits for numba."""

# A name for `--model`, and the module and class that implement it. `eosinfer` exports the class.
MODELS = {
    "polytropes": "eosinfer.models.polytropes:Polytropes",
    "sound-speed": "eosinfer.models.sound_speed:SoundSpeed",
    "spectral": "eosinfer.models.spectral:Spectral",
    "transition": "eosinfer.models.transition:Transition",
    "metamodel": "eosinfer.models.metamodel:Metamodel",
    "mean-field": "eosinfer.models.mean_field:MeanField",
    "gaussian-process": "eosinfer.models.gaussian_process:GaussianProcess",
    "quark-star": "eosinfer.models.quark_star:QuarkStar",
}
