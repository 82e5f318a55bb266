"""From a table's columns to matter that a star can be made of. Each change is reported."""

import bisect
from collections.abc import Callable

import numpy as np

from eosinfer.arrays import Floats, Ints
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError

# Energy densities in MeV/fm³.
_SURFACE = 1e-6  # a table that starts under this lacks only some metres of envelope
_LEAST_CORE = 150.0
_LEAST_SELF_BOUND = 110.0
_OUTER_CRUST = 0.24  # it ends where neutrons drip
_WARM_DEPTH = 1e-3  # in h; it swells a star by about 40 m

SURFACES = ("bare", "crust")


def _longest_rise(values: Floats) -> Ints:
    """Indices of the longest subsequence that never falls."""
    tails: list[float] = []
    lengths = np.empty(len(values), dtype=np.int64)
    for index, value in enumerate(values.tolist()):
        lengths[index] = length = bisect.bisect_right(tails, value)
        tails[length : length + 1] = [value]
    kept, wanted = [], len(tails) - 1
    for index in range(len(values) - 1, -1, -1):
        if lengths[index] == wanted:
            kept.append(index)
            wanted -= 1
    return np.array(kept[::-1])


def _in_order(table: Floats, source: str, repairs: list[str]) -> Floats:
    """Rows of (P, ε) in which neither falls."""
    if len(table) >= 4 and table[0].min() > 0 and np.diff(table, axis=0).min() > 0:
        return table
    usable = (table[:, 0] >= 0) & (table[:, 1] > 0)
    if not usable.all():
        repairs.append(f"dropped {np.sum(~usable)} row(s) with negative pressure or no density")
    table = table[usable]
    if np.any(np.diff(table[:, 1]) < 0):
        repairs.append("sorted the rows by density")
    table = np.unique(table[:, ::-1], axis=0)[:, ::-1]
    table = table[max(0, int(np.argmax(table[:, 0] > 0)) - 1) :] if len(table) else table
    if len(table) < 4:
        raise InputError(f"{source}: an EoS needs at least 4 different rows with positive density")
    kept = _longest_rise(table[:, 0])
    if len(kept) < 0.8 * len(table):
        raise InputError(f"{source}: the pressure does not rise with the energy density")
    if len(kept) < len(table):
        first = table[np.setdiff1d(np.arange(len(table)), kept)[0], 1]
        repairs.append(
            f"dropped {len(table) - len(kept)} row(s) where the pressure falls, "
            f"the first at ε = {first:.4g} MeV/fm³"
        )
    return np.asarray(table[kept])


def _down_to_bare_surface(table: Floats) -> Floats:
    """In self-bound matter ε is close to linear in P, which a power law between rows is not."""
    (low_pressure, low_energy), (high_pressure, high_energy) = table[:2]
    slope = (high_energy - low_energy) / max(high_pressure - low_pressure, 1e-3 * high_pressure)
    surface = max(low_energy - slope * low_pressure, low_energy / 2)
    added = np.geomspace(1e-7, 0.99 * table[-1, 0], 400)
    energies = np.interp(added, [0.0, *table[:, 0]], [surface, *table[:, 1]])
    rows = np.vstack([np.column_stack([added, energies]), table[table[:, 0] > added[0]]])
    return np.asarray(rows[np.lexsort(rows.T[::-1])])


def _on_crust(table: Floats, crust: Eos, repairs: list[str]) -> Floats:
    layers = np.column_stack([crust.pressures, crust.energy_densities])
    drip = np.interp(_OUTER_CRUST, crust.energy_densities, crust.pressures)
    if table[0, 1] > _LEAST_SELF_BOUND and table[0, 0] < drip:  # quark matter holds no inner crust
        table = np.vstack([[drip, np.interp(drip, *table.T)], table[table[:, 0] > drip]])
    below = (layers[:, 0] < table[0, 0]) & (layers[:, 1] < table[0, 1])
    repairs.append(f"put the {crust.name} crust under ε = {table[0, 1]:.4g} MeV/fm³")
    return np.vstack([layers[below], table])


def _cold_pressure(energies: Floats, nuclear: Eos) -> Floats:
    logs = np.interp(np.log(energies), *np.log([nuclear.energy_densities, nuclear.pressures]))
    return np.asarray(np.exp(logs))


def _without_warm_envelope(
    table: Floats, name: str, crust: Callable[[], Eos], repairs: list[str]
) -> Floats:
    """Heat holds up the lightest rows of a warm table, and would swell the star by kilometres."""
    pressures, energies = table.T
    if energies[0] > 10 or pressures[0] < 1e-5 * energies[0]:
        return table
    count = int(np.argmin(np.append(pressures > 2 * _cold_pressure(energies, crust()), False)))
    warm = table[: count + 1]
    if (
        count == 0
        or np.sum(np.diff(warm[:, 0]) / warm[1:].sum(axis=1)) + pressures[0] / energies[0]
        < _WARM_DEPTH
    ):
        return table
    if energies[count - 1] > 4 * _OUTER_CRUST:
        raise InputError(
            f"{name}: is hot, or in other units: up to ε = {energies[count - 1]:.3g} MeV/fm³ its "
            "pressure is over twice that of cold matter; use a table at T = 0"
        )
    repairs.append(f"dropped the {count} row(s) of a warm envelope, whose pressure is mostly heat")
    return table[count:]


def _surface_of(table: Floats, name: str, nuclear: Eos) -> str:
    """For a table that starts in the core. Only matter under a crust stiffens there."""
    (pressure, energy), (next_pressure, next_energy) = table[:2]
    steep = (next_pressure - pressure) * energy > 8 * (next_energy - energy) * pressure  # Γ > 8
    usual = np.interp(energy, nuclear.energy_densities, nuclear.pressures)
    if pressure < 0.1 * usual or (steep and pressure < usual):
        return "bare"
    energies = np.minimum(energy * np.array([1, 1.2, 1.8, 2.2]), table[-1, 1])
    with np.errstate(invalid="ignore", divide="ignore"):
        speeds = (np.diff(np.interp(energies, *table.T[::-1])) / np.diff(energies))[::2]  # c_s²
    if speeds[0] > max(0.2, 0.75 * speeds[1]):
        raise InputError(
            f"{name}: starts at P = {pressure:.4g} and ε = {energy:.4g} MeV/fm³, and could be "
            "self-bound or lie under a crust; say which with --surface bare or --surface crust"
        )
    return "crust"


def repaired_rows(
    name: str, pressures: Floats, energies: Floats, crust: Callable[[], Eos], surface: str | None
) -> tuple[Floats, list[str]]:
    """Rows of P and ε in MeV/fm³ that rise from the surface, and what that took."""
    repairs: list[str] = []
    table = _in_order(np.column_stack([pressures, energies]), name, repairs)
    if table[-1, 1] < _LEAST_CORE:
        raise InputError(f"{name}: ends at ε = {table[-1, 1]:.3g} MeV/fm³, under any star's core")
    if surface is None and table[0, 1] > _LEAST_SELF_BOUND:
        surface = _surface_of(table, name, crust())
    if surface == "bare" and table[0, 1] > _SURFACE:
        table = _down_to_bare_surface(table)
        repairs.append(
            f"took it as self-bound, with a bare surface at ε = {table[0, 1]:.4g} MeV/fm³"
        )
    else:
        table = table if table[0, 1] > _LEAST_SELF_BOUND else table[table[:, 0] > 0]
        rows, table = len(table), _without_warm_envelope(table, name, crust, repairs)
        if table[0, 1] > _SURFACE or len(table) < rows:
            table = _on_crust(table, crust(), repairs)
    return table, repairs


def repaired(
    name: str,
    pressures: Floats,
    energies: Floats,
    remarks: list[str],
    crust: Callable[[], Eos],
    surface: str | None,
) -> Eos:
    table, repairs = repaired_rows(name, pressures, energies, crust, surface)
    return Eos.from_pressures(name, table[:, 0].copy(), table[:, 1].copy(), (*repairs, *remarks))
