"""Each model from parameters to a curve with tides, beside jester's metamodel; and its fits."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import eosinfer
from eosinfer.inference.exporting import set_bytes
from eosinfer.inference.posterior import Posterior, to_cube
from eosinfer.inference.sampler import sample
from eosinfer.models import MODELS
from eosinfer.models.model import Members, create_model
from features import Row
from timing import best_of, duration, python, ratio

DRAWS, BATCH, SET_SIZE = 4000, 32, 100_000
TODAY, THEORY = ("J0030", "J0740", "J0437", "J0614", "GW170817"), ("chiral-eft", "pqcd")


def heavy_draws(model: eosinfer.Model, count: int) -> np.ndarray:
    """Even draws from the cube that hold a star of 1.97 Msun."""
    points = np.random.default_rng(1).random((12 * count, len(model.parameter_names)))
    draws = model.from_unit(points)[0]
    return draws[model.predict(draws).max_mass >= 1.97][:count]


def jester_seconds(model: eosinfer.Model, draws: np.ndarray) -> float:
    """Its table of 100 densities and 30 stars, for each EoS of a compiled batch."""
    import jax

    jax.config.update("jax_enable_x64", True)
    from jesterTOV.eos import MetaModel_EOS_model, construct_family

    matter = MetaModel_EOS_model(ndat=100, nmax_nsat=7)
    curves = jax.jit(jax.vmap(lambda x: construct_family(matter.construct_eos(x)[:5], ndat=30)))
    # It has no rule for an EoS that ends, so it gets those that hold to its last density.
    whole = draws[model.rows(draws).last()[:, 3] > 7][:BATCH]
    named = dict(zip(model.parameter_names, whole.T, strict=True))
    assert np.isfinite(curves(named)[1]).all()
    return best_of(lambda: jax.block_until_ready(curves(named)), 3) / len(whole)


def curve_rows() -> Iterator[Row]:
    plain = eosinfer.Metamodel(extension=False)
    peer = jester_seconds(plain, heavy_draws(plain, DRAWS))
    yield "A curve: jester's metamodel", peer, ""
    models = {
        name: create_model(eosinfer.FitSettings().model.changed({"name": name})) for name in MODELS
    }
    for name, model in (models | {"metamodel without the extension": plain}).items():
        draws = heavy_draws(model, DRAWS)
        seconds = best_of(
            lambda m=model, p=draws: m.predict(p, [1.4], ["tidal_deformability"], threads=1)
        ) / len(draws)
        note = f"{ratio(peer / seconds)} times as fast as jester" * name.startswith("metamodel")
        yield f"A curve: {name}", seconds, note
    # jester has no likelihoods or sampler, so its curve alone stands for its call.
    posterior = Posterior(plain, eosinfer.published(*TODAY), eosinfer.FitSettings())
    points = to_cube(sample(posterior, posterior.settings.sampler, np.random.default_rng(0)).scores)
    seconds = best_of(lambda: posterior.evaluate(points[:DRAWS])) / len(points[:DRAWS])
    note = f"{ratio(peer / seconds)} times as fast as jester's curve alone"
    yield "A call of the posterior: that metamodel, with the data below", seconds, note


def fit_rows(folder: Path) -> Iterator[Row]:
    def fitted(title: str, *arguments: object) -> Row:
        options = "--out", "fit", "--overwrite", "--no-plots"
        run = python("-m", "eosinfer", "fit", *arguments, *options, cwd=folder)
        return f"A fit: {title}", run.seconds, f"{run.megabytes:,.0f} MB"

    fitted("to compile", *TODAY)
    for name in MODELS:
        yield fitted(name, *TODAY, "--model", name)
    for name in ("polytropes", "gaussian-process"):
        yield fitted(f"{name}, with chiral EFT and pQCD", *TODAY, *THEORY, "--model", name)
    model = eosinfer.GaussianProcess()
    (folder / "set.h5").write_bytes(set_bytes(Members(model, heavy_draws(model, SET_SIZE))))
    yield fitted(f"a set of {SET_SIZE:,}, with reading it", *TODAY, "--eos-set", "set.h5")


def measure(unit: float) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [*curve_rows(), *fit_rows(Path(scratch))]
    cells = ([name, duration(seconds), ratio(seconds / unit), note] for name, seconds, note in rows)
    return [["What", "Time", "LAL curves", "Note"], *cells]
