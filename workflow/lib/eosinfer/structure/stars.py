"""The stable stars of one EoS."""

import functools
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from eosinfer.arguments import public
from eosinfer.arrays import Floats
from eosinfer.display import Sheet, Shown, number
from eosinfer.eos.catalogue import load_eos
from eosinfer.eos.rows import ENTHALPY, PRESSURE, Rows
from eosinfer.eos.table import Eos
from eosinfer.errors import InputError
from eosinfer.quantities import OF_TIDES
from eosinfer.structure import pieces as piece
from eosinfer.structure import single, spin
from eosinfer.structure.curves import FINE_RESOLUTION, LIGHTEST_MASS, Curves
from eosinfer.structure.lookups import LookUps, Masses, Search

_HEADERS = {
    "radius": "R (km)",
    "tidal_deformability": "Λ",
    "moment_of_inertia": "I (1e45 g cm²)",
    "central_density": "ρc (ρ_sat)",
    "central_pressure": "Pc (MeV/fm³)",
    "shedding_frequency": "sheds at (Hz)",
}


@dataclass(frozen=True, eq=False, repr=False)
class Stars(LookUps, Shown):
    """The stable stars of one EoS, and its matter, as `solve` gives them.

    A mass is in Msun or "max", and a density is that of rest mass in ρ_sat; one, or an array. A
    look-up gives NaN where no stable star has the mass, or the EoS does not reach the density.
    Where two branches hold a mass, it answers for the less dense star.

    Examples
    --------
    >>> stars = eosinfer.solve("SLY")
    >>> stars.radius([1.4, "max"]).round(1).tolist()
    [11.7, 10.0]
    >>> print(f"{stars.sound_speed_squared(2.0):.2f}")
    0.17
    """

    _known: Floats = field(repr=False)
    rows: Rows = field(repr=False)
    notes: tuple[str, ...] = ()
    """Where the EoS turns acausal, or ends, before the heaviest star."""
    _lacks_light_stars: bool = field(default=False, kw_only=True)

    @functools.cached_property
    def _pieces(self) -> Floats:
        if self._lacks_light_stars:
            return single.with_light_pieces(self._known, self.rows)
        return self._known

    def table(self, masses: Sequence[float] = ()) -> list[dict[str, float]]:
        """A row for each of these masses; by default for each 0.2 Msun from 1 up, and the last."""
        heaviest = max(branch.max_mass for branch in self.branches)
        masses = [*masses] or [*(step / 5 for step in range(5, math.ceil(5 * heaviest))), heaviest]
        names = [
            x for x in _HEADERS if x not in (OF_TIDES if self.hertz else ["shedding_frequency"])
        ]
        return [
            {"mass": x} | {name: float(getattr(self, name)(x)) for name in names} for x in masses
        ]

    def sheet(self, masses: Sequence[float] = ()) -> Sheet:
        peak = f"{self.max_mass:.4f} Msun at {self.radius(self.max_mass):.3f} km"
        title = "Maximum mass" + f" at {self.hertz:g} Hz" * bool(self.hertz)
        ranges = (f"{each.min_mass:.3f} to {each.max_mass:.3f} Msun" for each in self.branches)
        notes = [f"Stable branches: {', '.join(ranges)}", *(f"Note: {x}" for x in self.notes)]
        if self.hertz and math.isfinite(heaviest := self.shedding_max_mass):
            notes.insert(0, f"At the limit of shedding mass: {heaviest:.3f} Msun")
        rows = self.table(masses)
        return Sheet(
            f"{title}: {peak if math.isfinite(self.max_mass) else 'not known'}",
            [_HEADERS.get(name, "M (Msun)") for name in rows[0]],
            [[number(value, 5) for value in row.values()] for row in rows],
            notes,
        )

    @property
    def max_mass(self) -> float:
        """That of the heaviest stable star, in Msun."""
        return float(self._known[:, piece.HIGH_MASS].max())

    @property
    def min_mass(self) -> float:
        """That of the lightest, in Msun."""
        return float(self._pieces[:, piece.LOW_MASS].min())

    @property
    def branches(self) -> tuple[Stars, ...]:
        """Each stable branch, in order of central density."""
        numbers = self._pieces[:, piece.BRANCH]
        return tuple(Stars(self._pieces[numbers == each], self.rows) for each in np.unique(numbers))

    def _solved(self, masses: Floats, tides: bool) -> tuple[Rows, Curves]:
        pieces = self._pieces if (masses <= self._known[0, piece.LOW_MASS]).any() else self._known
        return self.rows, Curves(pieces, np.array([[0, len(pieces)]]), np.array([self.max_mass]))

    def _look_up(self, search: Search, arguments: Floats) -> Floats:
        return search(np.asarray(arguments).reshape(1, -1)).reshape(arguments.shape)[()]

    def _refuse_self_bound(self) -> None:
        if spin.self_bound(self.rows)[0]:
            raise InputError("the relations for spin do not hold for self-bound stars")

    def spinning(self, hertz: float) -> Stars:
        """The stars at this spin: `radius` is equatorial, and `max_mass` is at that spin.

        Tides are NaN. So are stars close to shedding mass, and those past the first stable branch.

        Parameters
        ----------
        hertz : float
            The frequency of uniform spin, up to 2000.

        Examples
        --------
        >>> print(f"{eosinfer.solve('SLY').spinning(346).radius(1.4):.1f}")
        11.9
        """
        if not (hertz := spin.checked_spin(hertz)):
            return self
        self._refuse_self_bound()
        curves = spin.trusted_curves(*self._solved(np.zeros(1), False), hertz)
        pieces = curves.pieces[: curves.spans[0, 1]]
        if not len(pieces):
            raise InputError(f"at {hertz:g} Hz these stars shed mass, or come too close to that")
        lightest = pieces[0, piece.LOW_MASS]
        notes = [
            f"stars under {lightest:.2f} Msun are too close to shedding mass for the relations"
        ]
        notes *= bool(lightest > LIGHTEST_MASS)
        notes += ["the relations for spin do not hold past the first stable branch"] * (
            len(self.branches) > 1
        )
        return SpinningStars(
            pieces, self.rows, (*self.notes, *notes), curves.max_mass[0], self, hertz
        )

    def _shedding(self) -> tuple[Floats, Floats]:
        """Rising masses and their frequencies along the first branch, at the limit."""
        self._refuse_self_bound()
        masses, radii = self.branches[0].outline(1000)
        spin.shedding_masses(masses, radii, heavier := np.empty(len(masses)))
        stable = slice(heavier.argmax() + 1)
        return heavier[stable], spin.shedding_frequency(masses, radii)[stable]

    def shedding_frequency(self, mass: Masses) -> Floats:
        """The spin in Hz at which a star of this mass sheds matter from its equator."""
        masses, frequencies = self._shedding()
        return self._by_mass(
            mass, lambda _, __, at: np.interp(at, masses, frequencies, *[np.nan] * 2)
        )

    @property
    def shedding_max_mass(self) -> float:
        """The greatest mass at any uniform spin; NaN if there are several stable branches."""
        return float(self._shedding()[0][-1]) if len(self.branches) == 1 else np.nan

    def outline(self, points: int = 120) -> tuple[Floats, Floats]:
        """Masses and radii to draw, closer together at each end, with NaN between branches."""
        share = np.sin(np.linspace(0, np.pi / 2, points)) ** 2
        masses, radii, gap = [], [], np.array([np.nan])
        for branch in self.branches:
            mass = np.interp(share, [0, 1], [branch.min_mass, branch.max_mass])
            masses += [mass, gap]
            radii += [branch.radius(mass), gap]
        return np.concatenate(masses[:-1]), np.concatenate(radii[:-1])


@dataclass(frozen=True, eq=False, repr=False)
class SpinningStars(Stars):
    _max_mass: float = np.nan
    _static: Stars | None = None
    hertz: float = 0.0

    @property
    def max_mass(self) -> float:
        return float(self._max_mass)

    @property
    def branches(self) -> tuple[Stars, ...]:
        """Only the first is known. It ends at its heaviest star, even if `max_mass` is NaN."""
        return (replace(self, notes=(), _max_mass=super().max_mass),)

    def spinning(self, hertz: float) -> Stars:
        assert self._static
        return self._static.spinning(hertz)

    def _shedding(self) -> tuple[Floats, Floats]:
        return self.spinning(0)._shedding()

    @property
    def shedding_max_mass(self) -> float:
        return self.spinning(0).shedding_max_mass


@public
def solve(eos: Eos | str | os.PathLike[str]) -> Stars:
    """Every stable star of an EoS.

    Parameters
    ----------
    eos : Eos, str or path
        A name or a path goes through `load_eos`.

    Examples
    --------
    >>> print(f"{eosinfer.solve('SLY').max_mass:.2f}")
    2.05
    """
    eos = eos if isinstance(eos, Eos) else load_eos(eos)
    rows = eos.rows(FINE_RESOLUTION)
    usual = single.usual_pieces(rows)
    pieces = single.all_pieces(rows) if usual is None else usual
    if len(pieces) == 0:
        raise InputError(f"{eos.name}: holds no stable neutron star; are its units right?")
    stars = Stars(pieces, rows)
    peak_pressure = stars.central_pressure(stars.max_mass)
    notes = []
    if (acausal := eos.acausal_pressure) < peak_pressure:
        enthalpy = rows.at(PRESSURE, acausal, ENTHALPY).item()
        early = enthalpy < pieces[0, piece.LOW_POSITION] ** 2
        mass = single.mass_at(single.all_pieces(rows) if early else pieces, enthalpy)
        notes.append(f"the centre turns acausal at {mass:.2f} Msun, before the maximum mass")
    if peak_pressure > (1 - 1e-6) * eos.pressures[-1]:
        notes.append(
            f"the EoS ends at {eos.densities[-1]:.2f} ρ_sat while the mass still rises, "
            "so the maximum mass is a lower limit"
        )
    return Stars(pieces, rows, tuple(notes), _lacks_light_stars=usual is not None)
