"""Our samplers beside well-kept ones, on two hard posteriors.

python benchmarks/samplers.py OBSERVATIONS [SAMPLER...]
"""

import multiprocessing
import sys
import time
import warnings

import numpy as np

import eosinfer
from eosinfer.inference.evidence import log_integral
from eosinfer.inference.posterior import Posterior
from eosinfer.inference.sampler import sample
from eosinfer.settings.fit import SAMPLERS, SamplerSettings
from timing import PLAIN_PRIOR

LIMIT, EFFECTIVE, RULED_OUT = 150, 2000, -1e30  # seconds; samples; ln L for those that want one


def cases(observations):
    masses = np.linspace(1.2, 2.0, 5)
    sharp = {"mass_error": 0.001, "radius_error": 0.1, "dither": False}
    return {
        "24 segments": (eosinfer.SoundSpeed(segments=24), eosinfer.read_observations(observations)),
        "transition": (
            eosinfer.Transition(),
            eosinfer.mock_observations(eosinfer.solve("SLY"), masses, **sharp),
        ),
    }


def kish(weights):
    return weights.sum() ** 2 / np.square(weights).sum()


def nautilus(density, size):
    from nautilus import Sampler

    options = {"vectorized": True, "pass_dict": False, "seed": 0, "n_batch": 512}
    sampler = Sampler(lambda u: u, density, size, **options)
    sampler.run(n_eff=EFFECTIVE)
    return sampler.n_eff, sampler.log_z


def pocomc(density, size):
    from pocomc import Prior, Sampler
    from scipy.stats import uniform

    sampler = Sampler(Prior([uniform()] * size), density, vectorize=True, random_state=0)
    sampler.run(n_total=EFFECTIVE, progress=False)
    return kish(sampler.posterior()[1]), sampler.evidence()[0]


def dynesty(density, size):
    from dynesty import NestedSampler

    random = np.random.default_rng(0)
    sampler = NestedSampler(lambda u: density(u[None])[0], lambda u: u, size, rstate=random)
    sampler.run_nested(print_progress=False)
    return kish(sampler.results.importance_weights()), sampler.results.logz[-1]


def ultranest(density, size):
    from ultranest import ReactiveNestedSampler

    names = [str(index) for index in range(size)]
    sampler = ReactiveNestedSampler(
        names, lambda u: np.maximum(density(u), RULED_OUT * (1 + u[:, 0])), vectorized=True
    )
    found = sampler.run(min_ess=EFFECTIVE, show_status=False, viz_callback=False)
    return found["ess"], found["logz"]


def ours(posterior, name):
    random = np.random.default_rng(0)
    draws = sample(posterior, SamplerSettings(name=name), random)
    return draws.effective_samples, log_integral(posterior, draws, random)[0]


PEERS = {each.__name__: each for each in (nautilus, pocomc, dynesty, ultranest)}


def attempt(name, case, observations):
    warnings.simplefilter("ignore")
    settings = PLAIN_PRIOR.changed({"likelihood": {"kind": "marginal"}})
    posterior = Posterior(*cases(observations)[case], settings)
    posterior.evaluate(np.random.default_rng(0).random((500, posterior.dimensions)))
    calls, start, evaluate = 0, time.perf_counter(), posterior.evaluate

    def counted(points):
        nonlocal calls
        calls += len(points)
        return evaluate(np.array(points))

    posterior.evaluate = counted
    if name in SAMPLERS:
        effective, integral = ours(posterior, name)
    else:
        effective, integral = PEERS[name](lambda u: counted(u).in_cube, posterior.dimensions)
    seconds = time.perf_counter() - start
    print(
        f"{case}, {name}: {seconds:.1f} s, {calls:,} EoS, {effective:,.0f} effective samples, "
        f"ln ∫ = {integral:.2f}",
        flush=True,
    )


def main(observations, *names):
    for name in names or [*SAMPLERS, *PEERS]:
        for case in cases(observations):
            process = multiprocessing.Process(target=attempt, args=(name, case, observations))
            process.start()
            process.join(LIMIT)
            if process.is_alive():
                process.kill()
                print(f"{case}, {name}: not done in {LIMIT} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
