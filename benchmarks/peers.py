"""Error against time for eosinfer and three peers, on the same draws from the paper's prior.

A peer's curve is 30 stars from 0.5 Msun to the peak. Building its EoS is not timed, and its
error is judged at those stars alone. Ours includes the EoS, the peak and the interpolation.
"""

import functools
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

import eosinfer
from eosinfer.eos.export import lal_table
from eosinfer.eos.rows import DENSITY, ENERGY, ENTHALPY, PRESSURE
from eosinfer.plots import style
from eosinfer.structure.curves import BATCH_SIZE, solve_curves
from eosinfer.units import DYN_PER_CM2, PER_KM2, SATURATION_ENERGY_DENSITY, SOLAR_MASS_KM
from timing import ROOT, best_of, duration, prior_draws, ratio

EOS_COUNT, STARS = 12, 30
RADIUS_GOAL, TIDAL_GOAL = 5.0, 0.3  # m, %
Solver = Callable[[], Any]
"""Gives M, R and Λ as [3, EoS, star]."""


class Case(NamedTuple):
    eos: eosinfer.Eos
    stars: eosinfer.Stars
    masses: np.ndarray


class Point(NamedTuple):
    setting: float
    seconds: float
    radius_error: float
    tidal_error: float


def deformability(mass: Any, radius: Any, love: Any) -> Any:
    return 2 / 3 * love * (radius / (mass * SOLAR_MASS_KM)) ** 5


def fine_rows(eos: eosinfer.Eos) -> np.ndarray:
    rows = eos.rows(6.0)
    return rows.values[0, 1 : rows.counts[0]]


def lal(cases: list[Case], _: bool) -> Iterator[tuple[float, Solver]]:
    import lalsimulation
    from lal import MSUN_SI

    prepared = []
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            Path(folder, "eos").write_text(lal_table(case.eos))
            pascals = 0.1 * case.stars.central_pressure(case.masses) / DYN_PER_CM2
            prepared.append((lalsimulation.SimNeutronStarEOSFromFile(f"{folder}/eos"), pascals))

    def solve(tolerance: float) -> Any:
        star = lalsimulation.SimNeutronStarTOVODEIntegrateWithTolerance
        found = np.array(
            [[star(p, eos, tolerance) for p in pressures] for eos, pressures in prepared]
        )
        mass, radius = found[..., 1] / MSUN_SI, found[..., 0] / 1000
        return mass, radius, deformability(mass, radius, found[..., 2])

    for tolerance in (1e-1, 3e-2, 1e-2, 5e-3, 3e-3, 1e-3, 3e-4, 1e-4, 5e-5, 3e-5, 1e-5, 1e-6):
        yield tolerance, functools.partial(solve, tolerance)


def reprimand(cases: list[Case], tides: bool) -> Iterator[tuple[float, Solver]]:
    import pyreprimand as peer

    unit, prepared = PER_KM2 / SOLAR_MASS_KM**2, []  # MeV/fm³ in G = c = Msun = 1
    for case in cases:
        rows = fine_rows(case.eos)
        densities, pressures = (
            rows[:, DENSITY] * SATURATION_ENERGY_DENSITY / unit,
            rows[:, PRESSURE] / unit,
        )
        speeds = np.sqrt(np.clip(np.gradient(rows[:, PRESSURE], rows[:, ENERGY]), 0, 0.999))
        span = peer.range(1e3 * densities[0], 0.9999 * densities[-1])
        eos = peer.make_eos_barotr_spline(
            densities, pressures, speeds, [], [], span, 1.5, 0.0, pts_per_mag=1000
        )
        prepared.append(
            (eos, case.stars.central_density(case.masses) * SATURATION_ENERGY_DENSITY / unit)
        )

    def solve(tolerance: float) -> Any:
        accuracy = peer.star_acc_simple(
            need_deform=tides, acc_tov=tolerance, acc_deform=10 * tolerance, minsteps=5
        )
        stars = (
            [peer.get_tov_properties(eos, each, accuracy) for each in centres]
            for eos, centres in prepared
        )
        found = [
            [
                (
                    s.grav_mass,
                    s.circ_radius * SOLAR_MASS_KM,
                    s.deformability.lambda_tidal if tides else np.nan,
                )
                for s in row
            ]
            for row in stars
        ]
        return np.moveaxis(found, 2, 0)

    for tolerance in (1.0, 0.3, 1e-1, 3e-2, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4):
        yield tolerance, functools.partial(solve, tolerance)


def jester(cases: list[Case], _: bool) -> Iterator[tuple[float, Solver]]:
    import diffrax
    import jax
    from jesterTOV import tov

    jax.config.update("jax_enable_x64", True)
    tables = []
    for case in cases:
        rows = fine_rows(case.eos)
        slopes = np.gradient(np.log(rows[:, ENERGY]), np.log(rows[:, PRESSURE]))
        # A batch needs tables of one length: 200 rows of crust and 400 of core.
        join = np.searchsorted(rows[:, DENSITY], 1)
        places = np.append(
            np.linspace(0, join, 200, endpoint=False), np.linspace(join, len(rows) - 1, 400)
        )
        logs = [np.interp(places, np.arange(len(rows)), np.log(each)) for each in (*rows.T, slopes)]
        *columns, slopes = np.exp(logs)
        rows = np.transpose(columns)
        tables.append(
            [rows[:, PRESSURE] / PER_KM2, rows[:, ENTHALPY], rows[:, ENERGY] / PER_KM2, slopes]
        )
    batch = dict(
        zip(("p", "h", "e", "dloge_dlogp"), jax.numpy.array(tables).swapaxes(0, 1), strict=True)
    )
    centres = jax.numpy.array(
        [case.stars.central_pressure(case.masses) / PER_KM2 for case in cases]
    )

    def solve(compiled: Any) -> Any:
        mass, radius, love = np.array(compiled(batch, centres))
        return mass / SOLAR_MASS_KM, radius, deformability(mass / SOLAR_MASS_KM, radius, love)

    for tolerance in (1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6):
        # jester fixes its tolerance at 1e-5, so the controller is swapped to vary it.
        tov.PIDController = lambda t=tolerance, **_: diffrax.PIDController(rtol=t, atol=t / 10)
        jax.clear_caches()
        yield (
            tolerance,
            functools.partial(solve, jax.jit(jax.vmap(jax.vmap(tov.tov_solver, (None, 0))))),
        )


def errors(cases: list[Case], found: Any) -> tuple[float, float]:
    """The largest in R (m) and Λ (%) at equal mass, where the curve is not nearly flat in mass."""
    worst = []
    for case, masses, radii, tides in zip(cases, *found, strict=True):
        slope = (case.stars.radius(case.masses + 0.02) - case.stars.radius(case.masses)) / 0.02
        misses = [
            1e3 * (radii - case.stars.radius(masses)),
            100 * (tides / case.stars.tidal_deformability(masses) - 1),
        ]
        worst.append(np.abs(misses)[:, abs(slope) < 10].max(axis=1))
    return tuple(np.max(worst, axis=0))


def own_points(draws: np.ndarray, cases: list[Case], tides: bool) -> Iterator[Point]:
    model, masses = eosinfer.Polytropes(), np.array([case.masses for case in cases])

    def curves(parameters: np.ndarray, resolution: float) -> Any:
        return solve_curves(model.rows(parameters, resolution), tides=tides, resolution=resolution)

    for resolution in (0.5, 0.7, 1.0, 1.5, 2.0):
        batches = np.split(draws, len(draws) // (2 * BATCH_SIZE))
        seconds = best_of(
            lambda b=batches, r=resolution: [len(curves(each, r)) for each in b]
        ) / len(draws)
        solved = curves(draws[: len(cases)], resolution)
        names = ("radius", "tidal_deformability" if tides else "radius")
        found = ([solved.at_mass(row, name)[i] for i, row in enumerate(masses)] for name in names)
        yield Point(resolution, seconds, *errors(cases, (masses, *found)))


def draw(points: dict[tuple[str, bool], list[Point]]) -> None:
    with style.styled():
        figure = Figure((style.PAGE, 3.0))
        for axes, tides in zip(figure.subplots(1, 2), (False, True), strict=True):
            for index, name in enumerate(
                name for name, with_tides in points if with_tides == tides
            ):
                _, seconds, *misses = np.transpose(points[name, tides])
                look = style.line_style(index) | {"marker": "os^D"[index], "markersize": 3}
                axes.loglog(1e6 * seconds, misses[tides], label=name, **look)
            axes.axhline(
                TIDAL_GOAL if tides else RADIUS_GOAL,
                color="0.5",
                linewidth=0.7,
                label="Our accuracy goal",
            )
            label = "Largest error of Λ (%)" if tides else "Largest error of R (m)"
            axes.set(
                xlabel="Time per curve (µs)",
                ylabel=label,
                title="With tides" if tides else "Mass and radius",
            )
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=5)
        style.save(figure, ROOT / "docs/error_against_time", ("png",))


def measure(unit: float) -> list[list[str]]:
    model = eosinfer.Polytropes()
    draws, cases = prior_draws(model, 8192), []
    for parameters in draws[:EOS_COUNT]:
        stars = eosinfer.solve(eos := model.eos(parameters))
        cases.append(Case(eos, stars, np.linspace(0.5, stars.max_mass - 0.005, STARS)))
    points: dict[tuple[str, bool], list[Point]] = {}
    peers = {"lalsuite": lal, "reprimand": reprimand, "jestertov": jester}
    if not find_spec("pyreprimand"):  # it has no build for Python 3.14
        del peers["reprimand"]
    rows = [
        [
            "Solver",
            "Tides",
            "Setting",
            "Error of R (m)",
            "Error of Λ (%)",
            "Time per curve",
            "Times ours",
        ]
    ]
    for tides in (False, True):
        points["eosinfer", tides] = list(own_points(draws, cases, tides))
        for name, peer in peers.items():
            known = (
                points.get((name, False)) if name != "reprimand" else None
            )  # these always have tides
            points[name, tides] = known or [
                Point(setting, best_of(solve, 3) / len(cases), *errors(cases, solve()))
                for setting, solve in peer(cases, tides)
            ]
        ours = next(point for point in points["eosinfer", tides] if point.setting == 1)
        for name in ("eosinfer", *peers):
            tried = points[name, tides]
            good = [
                p
                for p in tried
                if p.radius_error <= RADIUS_GOAL and (not tides or p.tidal_error <= TIDAL_GOAL)
            ]
            point = ours if name == "eosinfer" else min(good or tried[-1:], key=lambda p: p.seconds)
            label = f"{name} {eosinfer.__version__ if name == 'eosinfer' else version(name)}"
            setting = (
                "default"
                if point is ours
                else f"{point.setting:g}" + ("" if good else " (misses the goal)")
            )
            misses = [f"{point.radius_error:.1f}", f"{point.tidal_error:.2f}" if tides else ""]
            rows.append(
                [
                    label,
                    "yes" if tides else "no",
                    setting,
                    *misses,
                    duration(point.seconds),
                    ratio(point.seconds / ours.seconds),
                ]
            )
        speed_up = ratio(unit / ours.seconds)
        rows.append(
            ["one LAL curve", "yes" if tides else "no", "0.001", "", "", duration(unit), speed_up]
        )
    draw(points)
    return rows
