"""Each feature through Python and the command line, cold and warm, small and large."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import eosinfer
from eosinfer.inference.fitting import run_fit
from eosinfer.inference.posterior import Posterior
from eosinfer.observations.gaussian import GaussianStars
from eosinfer.observations.tides import component_masses
from eosinfer.settings.fit import preset_settings
from timing import ROOT, best_of, duration, prior_draws, python, ratio

Row = tuple[str, float, str]
MODEL = eosinfer.Polytropes(free_saturation_pressure=True)
ENTRIES = {
    "samples": "{type: samples, file: samples.txt, columns: [mass, radius]}",
    "grid": "{type: grid, file: grid.txt, columns: [mass, radius, density]}",
    "merger": "{type: merger, file: merger.txt, columns: [mass_1, mass_2, lambda_1, lambda_2]}",
    "mass": "{type: mass, mass: 2.01, mass_error: 0.04}",
    "inertia": "{type: inertia, mass: 1.338, moment_of_inertia: 1.4, moment_of_inertia_error: .1}",
    "pressure": "{type: pressure, density: 2, pressure: 20, pressure_error: 5}",
    "pqcd": "{type: pqcd}",
}


def write_inputs(folder: Path) -> None:
    """Mock files of the sizes that are published."""
    random, sly = np.random.default_rng(2718), eosinfer.load_eos("SLY")
    counts = {"samples.txt": 20_000, "large.txt": 2_000_000}
    for name, count in (counts | {f"star{n}.txt": 20_000 for n in range(4)}).items():
        np.savetxt(folder / name, random.normal([1.5, 12], [0.12, 0.9], (count, 2)), fmt="%.6f")
    masses, radii = (
        each.ravel() for each in np.meshgrid(np.linspace(0.5, 2.5, 100), np.linspace(6, 16, 100))
    )
    density = np.exp(-(((masses - 1.6) / 0.3) ** 2) - ((radii - 12) / 1.2) ** 2)
    np.savetxt(folder / "grid.txt", np.column_stack([masses, radii, density]))
    pair = component_masses(1.186, random.uniform(0.7, 1, 8000))
    np.savetxt(
        folder / "merger.txt", np.column_stack([*pair, *random.gamma(1.5, [200, 350], (8000, 2)).T])
    )
    for rows in (100, 10_000):
        densities = np.geomspace([1e-9, 0.1], [0.099, 9], rows // 2).T.ravel()
        table = np.column_stack([sly.pressure(densities), sly.energy_density(densities)])
        np.savetxt(
            folder / f"eos{rows}.csv",
            table,
            delimiter=",",
            header="pressure,energy_density",
            comments="",
        )
    mixed = [ENTRIES["samples"].replace("samples.txt", f"star{n}.txt") for n in range(4)]
    mixed.append(ENTRIES["merger"])
    large = [ENTRIES["samples"].replace("samples.txt", "large.txt")]
    for name, entries in (
        {k: [v] for k, v in ENTRIES.items()} | {"mixed": mixed, "large": large}
    ).items():
        (folder / f"{name}.yaml").write_text(f"observations: [{', '.join(entries)}]")


def solver_rows(folder: Path) -> Iterator[Row]:
    model = eosinfer.Polytropes()
    draws = prior_draws(model, 20_000)
    tables = [*map(eosinfer.load_eos, eosinfer.catalogue_names())]
    times = [best_of(lambda x=x: eosinfer.solve(x)) for x in tables]
    yield "`solve`, the median table", np.median(times), f"the slowest: {duration(max(times))}"
    whole = np.median([best_of(lambda x=x: eosinfer.solve(x).min_mass) for x in tables])
    yield "The same, with the stars under 0.25 Msun", whole, ""
    for rows in (100, 10_000):
        seconds = best_of(
            lambda rows=rows: eosinfer.solve(eosinfer.load_eos(folder / f"eos{rows}.csv"))
        )
        yield f"`load_eos` and `solve`, {rows:,} rows", seconds, ""
    yield "`predict`, one curve", best_of(lambda: model.predict(draws[:1])), ""
    million = np.tile(draws, (50, 1))
    one, two = (best_of(lambda n=n: model.predict(million, threads=n), 2) for n in (1, 2))
    yield "`predict`, a million curves, one core", one, ""
    yield "`predict`, a million curves, two cores", two, f"{one / two:.2f} times as fast"


def sampling(title: str, posterior: Posterior, seeds: int = 2) -> Row:
    posterior.log_ratio(np.random.default_rng(0).normal(size=(500, posterior.dimensions)))
    start = time.perf_counter()
    try:
        fits = [run_fit(posterior, seed, "samples") for seed in range(seeds)]
    except eosinfer.ConvergenceError:
        return f"Sampling, {title}", time.perf_counter() - start, "not converged at `max_steps`"
    samples = sum(fit.convergence.effective_samples for fit in fits)
    seconds = time.perf_counter() - start
    return f"Sampling, {title}", seconds / seeds, f"{ratio(samples / seconds)} effective samples/s"


def star_rows() -> Iterator[Row]:
    """100 stars: all alike, and with unequal errors of 0.002 to 0.2 Msun and 0.1 to 1.5 km."""
    random, masses = np.random.default_rng(1), np.linspace(1.1, 2.0, 100)
    sizes = np.exp(random.uniform(*np.log([[0.002, 0.1], [0.2, 1.5]]), (100, 2))).T
    mixed = sizes[..., None] * random.uniform(0.7, 1.4, (2, 100, 2))
    points, times = random.uniform(0.35, 0.8, (2048, 12)), []
    for label, errors in (("like", (0.1, 0.5)), ("mixed", mixed)):
        stars = GaussianStars.create(masses, eosinfer.solve("SLY").radius(masses), *errors)
        posterior = Posterior(MODEL, eosinfer.Observations([stars]), eosinfer.FitSettings())
        times.append(best_of(lambda each=posterior: each.evaluate(points)) / len(points))
        note = f"{times[-1] / times[0]:.1f} times the like ones"
        yield f"100 stars of {label} precision, per EoS", times[-1], note


def fit_rows(folder: Path) -> Iterator[Row]:
    default, mock = (
        eosinfer.FitSettings(),
        eosinfer.read_observations(ROOT / "tests/data/mock_stars.csv"),
    )
    yield sampling(
        "the paper's 15 stars", Posterior(eosinfer.Polytropes(), mock, preset_settings("paper")), 5
    )
    stars = eosinfer.solve(eosinfer.load_eos("AP3"))
    for count in (15, 150, 1500):
        data = eosinfer.mock_observations(stars, np.linspace(1.1, 2.1, count), seed=count)
        yield sampling(f"{count:,} stars of AP3", Posterior(MODEL, data, default), 1)
    yield from star_rows()
    for kind in ENTRIES:
        data = eosinfer.read_observations(folder / f"{kind}.yaml")
        yield sampling(f"one `{kind}` entry", Posterior(MODEL, data, default), 1)
    yield "`fit`, 15 stars", best_of(lambda: eosinfer.fit(mock), 2), "with optimum and prior"
    yield (
        "`fit`, 15 stars, with evidence",
        best_of(lambda: eosinfer.fit(mock, evidence=True), 2),
        "",
    )
    for name, size in (("samples", "20,000"), ("large", "2,000,000")):
        seconds = best_of(lambda name=name: eosinfer.read_observations(folder / f"{name}.yaml"), 1)
        yield f"`read_observations`, {size} samples", seconds, ""


def published_rows() -> Iterator[Row]:
    names, times = ("J0030", "J0740", "J0437", "J0614", "GW170817"), []
    for spin in (False, True):
        data, start = eosinfer.published(*names, spin=spin), time.perf_counter()
        for seed in range(3):
            eosinfer.fit(data, seed=seed)
        times.append((time.perf_counter() - start) / 3)
    yield "`fit`, four static pulsars and GW170817", times[0], ""
    yield "The same with their spins", times[1], f"{times[1] / times[0] - 1:+.0%}"
    stars, times = eosinfer.solve("AP3"), []
    for seed in range(3):
        masses = np.random.default_rng(100 + seed).normal(1.35, 0.12, (100, 2))
        start = time.perf_counter()
        eosinfer.fit(eosinfer.mock_mergers(stars, masses, seed=seed))
        times.append(time.perf_counter() - start)
    yield (
        "`fit`, 100 mock mergers",
        float(np.median(times)),
        f"the slowest of three: {max(times):.0f} s",
    )


def paper_rows() -> Iterator[Row]:
    fit = eosinfer.fit(eosinfer.published("J0030", "J0740", "J0437", "J0614", "GW170817"))
    note = f"{len(fit.samples):,} draws"
    for call in (
        'predict([1.4, "max"], ["central_density"])',
        'predict([1.25], ["baryon_mass"])',
        'band("sound_speed_squared")',
        'star("J0614")',
        'star("GW170817")',
        "to_latex()",
    ):
        yield f"`fit.{call}`", best_of(lambda call=call: eval(f"fit.{call}", {"fit": fit}), 2), note
    start, table = time.perf_counter(), fit.leave_one_out()
    refits = f"{(table.method == 'refitted').sum()} of {len(table)} refitted"
    yield "`fit.leave_one_out()`", time.perf_counter() - start, refits


def command_rows(folder: Path) -> Iterator[Row]:
    shutil.copytree(ROOT / "results", folder / "results")
    shutil.copy(ROOT / "tests/data/mock_stars.csv", folder)
    saved = "--out fit --overwrite"
    for label, command in (
        ("", "--help"),
        (", all targets", "diff results results"),
        (", cold", "curve SLY"),
        ("", "curve SLY"),
        ("", "curve eos10000.csv"),
        (", cold but for `curve`", f"fit mock_stars.csv {saved}"),
        ("", f"fit mock_stars.csv {saved}"),
        ("", f"fit mock_stars.csv --no-plots {saved}"),
        (", 4 sets of samples and a merger, first use", f"fit mixed.yaml {saved}"),
        (", 4 sets of samples and a merger", f"fit mixed.yaml {saved}"),
        ("", f"fit mixed.yaml --model sound-speed --segments 24 --no-plots {saved}"),
        (", 2,000,000 samples", f"fit large.yaml {saved}"),
        ("", f"fit J0030 J0740 J0437 J0614 GW170817 chiral-eft pqcd {saved}"),
        ("", "star fit J0614"),
        ("", "compare fit --catalogue mixed.yaml"),
    ):
        run = python(
            "-m", "eosinfer", *command.split(), cwd=folder, NUMBA_CACHE_DIR=str(folder / "cache")
        )
        yield (
            f"`eosinfer {command.removesuffix(saved).strip()}`{label}",
            run.seconds,
            f"{run.megabytes:.0f} MB",
        )
    yield "`import eosinfer`, with Python's start", python("-c", "import eosinfer").seconds, ""


def measure(unit: float) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(folder := Path(scratch))
        rows = [*solver_rows(folder), *fit_rows(folder), *published_rows(), *paper_rows()]
        rows += command_rows(folder)
    cells = ([name, duration(seconds), ratio(seconds / unit), note] for name, seconds, note in rows)
    return [["Feature", "Time", "LAL curves", "Note"], *cells]
