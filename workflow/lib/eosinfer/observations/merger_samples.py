"""A merger's posterior samples, as LIGO and Virgo, bilby and PESummary name them."""

from typing import Annotated

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.black_holes import companion_from_samples
from eosinfer.observations.checks import MASS_COMPLAINT, STAR_UNITS, Probability
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import FileEntry, Sources
from eosinfer.observations.gaussian_mergers import TypedMasses
from eosinfer.observations.likelihood import Measurement, two_piece
from eosinfer.observations.mass_entries import mass_from_samples
from eosinfer.observations.merger import merger_from_samples
from eosinfer.observations.samples import TELLING_OF_WEIGHTS, WEIGHT_NAMES, weighted
from eosinfer.observations.tides import component_masses, tidal_shares
from eosinfer.observations.wrappers import wrapped
from eosinfer.reading.table import Table
from eosinfer.settings.base import Positive
from eosinfer.settings.fit import USUAL_MASSES

_MASSES = {"mass_1": "(m|mass)1", "mass_2": "(m|mass)2", "chirp_mass": "(mc|mchirp|chirpmass)"}
_FRAMES = {"_source": "(source|src)(frame)?", "_detector": "(detector|det|z)(frame)?", "": ""}
_MASS_NAMES = {
    name + frame: rf"({pattern}(msun)?{words}|{words}{pattern})(msun)?"
    for frame, words in _FRAMES.items()
    for name, pattern in _MASSES.items()
}
MERGER = Vocabulary(
    _MASS_NAMES
    | {
        "mass_ratio": r"q|massratio",
        "lambda_1": r"(l|λ|lambda)1",
        "lambda_2": r"(l|λ|lambda)2",
        "lambda_tilde": r"(l|λ|lam|lambda)(t|tilde)|tilde(λ|lambda)|λ̃",
        "redshift": r"z(src|source)?|redshift",
        "luminosity_distance": r"((luminosity|lum)?dist(ance)?|d(ist)?l(um)?)(mpc)?",
    }
    | WEIGHT_NAMES,
    # Radii come with samples that already hold an EoS prior.
    rf"{TELLING_OF_WEIGHTS}|redshift|^z(cos|hel|cmb|obs|host)|^(radius|r)[12]|^(lum.*|dl?)[gk]pc",
    dict.fromkeys(_MASS_NAMES, STAR_UNITS["mass"]) | {"luminosity_distance": {"Mpc": 1.0}},
)
TIDES = ("lambda_1", "lambda_2", "lambda_tilde")
_ROUNDING = 1e-6  # a Λ this far under 0 is 0


def redshift_at(distances: Floats) -> Floats:
    """For luminosity distances in Mpc, in the cosmology of the LIGO–Virgo catalogues."""
    from astropy.cosmology import Planck15

    grid = np.geomspace(1e-6, 30, 3000)
    return np.interp(distances, Planck15.luminosity_distance(grid).value, grid)


def _mass_columns(columns: Columns) -> tuple[str, str]:
    pairs = [(f"mass_1{frame}", f"mass_2{frame}") for frame in _FRAMES]
    pairs += [(f"chirp_mass{frame}", "mass_ratio") for frame in _FRAMES]
    pairs.sort(key=lambda pair: "source" not in pair[0])
    whole = [pair for pair in pairs if all(name in columns for name in pair)]
    begun = [pair for pair in pairs if any(x in columns for x in pair if x != "mass_ratio")]
    return [*whole, *begun, ("mass_1", "mass_2")][0]


def _without_tidal_prior(table: Table, ratios: Floats, tilde: Floats, highest: float) -> Floats:
    """1 over the density of Λ̃, a trapezoid, if Λ₁ and Λ₂ are flat from 0 to `highest`.

    `ratios` are [choice, sample]. The density is the mean over the choices.
    """
    sides = highest * tidal_shares(ratios)
    tops = sides.sum(axis=0)
    allowed = tilde < tops.max(axis=0) + _ROUNDING
    table.require(allowed, tilde, "lambda_tilde {} is more than lambda_prior allows")
    density = sum(
        np.minimum(np.minimum(tilde, top - tilde), light).clip(0) / (heavy * light)
        for heavy, light, top in zip(*sides, tops, strict=True)
    )
    # The trapezoid's corners would give one sample all the weight.
    return np.asarray(1 / np.maximum(density / len(ratios), 1 / sides.prod(axis=0).mean(axis=0)))


class MergerEntry(FileEntry, TypedMasses):
    redshift: Annotated[float, Field(ge=0, le=30)] | None = None
    """The host's, in place of the file's redshifts or distances."""
    black_hole: bool | None = None
    """Whether the heavier object is one. It is if its Λ is 0, or is lacking at over 3.2 Msun."""
    neutron_star_probability: Probability = 1.0
    """Of a black hole's companion."""
    lambda_prior: Positive | None = None
    """For samples of Λ̃ alone, whose prior was flat in Λ₁ and Λ₂ from 0 up to this."""

    def _to_source_frame(
        self, columns: Columns, masses: Floats, remoteness: list[Floats]
    ) -> Floats:
        """Beside a redshift or a distance, a plain `mass_1` is the detector's, as in bilby."""
        if self.redshift is not None:
            columns.remarks.append(f"masses divided by 1 + z, with z = {self.redshift:g}")
            return masses / (1 + self.redshift)
        (values,), by_redshift = remoteness, "redshift" in columns
        if by_redshift:
            columns.table.require((values >= 0) & (values < 30), values, "redshift {} cannot be")
        else:
            columns.table.require(
                (values > 0) & (values < 2e5), values, "distance {} is not in Mpc"
            )
        redshifts = values if by_redshift else redshift_at(values)
        origin = "" if by_redshift else " from the distance (Planck 2015)"
        columns.remarks.append(
            f"masses divided by 1 + z, with z ≈ {np.median(redshifts):.3g}{origin}"
        )
        return np.asarray(masses / (1 + redshifts))

    def _with_typed_masses(self, columns: Columns) -> tuple[Floats, Floats, Floats]:
        """Samples of Λ̃, each with masses drawn from the entry's own."""
        if self.redshift is not None or any(name in columns for name in _MASS_NAMES):
            raise InputError("chirp_mass is for a file without masses, and in the source frame")
        (tilde,), weights = weighted(columns, ["lambda_tilde"])
        values, errors = self.in_sigma("chirp_mass", "mass_ratio")
        scores = np.random.default_rng(0).standard_normal((2, 4 * len(tilde) + 1000))
        drawn = two_piece(values[:, None], errors.T[..., None], scores)
        chirps, ratios = drawn[:, (drawn[1] > 0.1) & (drawn[1] <= 1)][:, : len(tilde)]
        return np.array(component_masses(chirps, ratios)), tilde[None], weights

    def _sampled(self, columns: Columns) -> tuple[Floats, Floats, Floats]:
        """Masses in the source frame, whichever Λ there are, and weights."""
        table, names = columns.table, _mass_columns(columns)
        for key in (
            self.model_fields_set & TypedMasses.model_fields.keys() - FileEntry.model_fields.keys()
        ):
            raise InputError(f"{key} is for a file without masses, and needs chirp_mass")
        if names[0] not in columns and "lambda_tilde" in columns:
            raise InputError(
                f"{table.source}: has no masses; give the entry a chirp_mass, a mass_ratio "
                "and their errors"
            )
        tides = [name for name in TIDES[:2] if name in columns]
        tides = [TIDES[2]] if len(tides) < 2 and TIDES[2] in columns else tides
        remote = [name for name in ("redshift", "luminosity_distance") if name in columns][:1]
        shifted = "source" not in names[0] and (bool(remote) or self.redshift is not None)
        if "detector" in names[0] and not shifted:
            raise InputError(
                f"{table.source}: has masses in the detector's frame, but no redshift or distance; "
                "give the entry a `redshift`"
            )
        if "source" in names[0] and self.redshift is not None:
            raise InputError(f"{table.source}: has masses in the source frame; drop `redshift`")
        remote = remote if shifted and self.redshift is None else []
        (first, second, *rest), weights = weighted(columns, [*names, *tides, *remote])
        if names[1] == "mass_ratio":
            table.require(second > 0, second, "mass_ratio {} is not positive")
            if np.mean(second >= 1) > 0.99 and second.max() > 1:
                raise InputError(f"{table.source}: mass_ratio is over 1; it must be mass_2/mass_1")
            first, second = component_masses(first, second)
        elif 0.99 < second.max() <= 1:
            raise InputError(
                f"{table.source}: mass_2 ends at 1, as a ratio does; "
                "if so, name the columns chirp_mass and mass_ratio"
            )
        masses, lambdas = (
            np.array([first, second]),
            np.array(rest[: len(tides)]).reshape(-1, len(first)),
        )
        if shifted:
            masses = self._to_source_frame(columns, masses, rest[len(tides) :])
        elif "source" not in names[0]:
            for label in columns.left_out(r"dist|source|src"):
                raise InputError(
                    f"{table.source}: has a column {label}, so its masses may be in the detector's "
                    "frame; give the entry a `redshift`, which is 0 if they are not"
                )
            columns.remarks.append("masses taken as in the source frame")
        return masses, lambdas, weights

    def _companion(
        self, columns: Columns, masses: Floats, lambdas: Floats, weights: Floats
    ) -> Measurement:
        lighter = int(np.median(masses[1]) < np.median(masses[0]))
        columns.table.require(masses[lighter] < 10, masses[lighter], MASS_COMPLAINT)
        if len(lambdas) == 1 and "lambda_tilde" in columns:
            own = lambdas[0] / tidal_shares(masses.min(axis=0) / masses.max(axis=0))[1]
        else:
            own = lambdas[min(lighter, len(lambdas) - 1)] if len(lambdas) else np.zeros(1)
        without = "" if own.any() else ", and its companion by its mass alone"
        columns.remarks.append(f"the heavier object taken as a black hole{without}")
        if without:
            return mass_from_samples(self.name, masses[lighter], weights)
        return companion_from_samples(self.name, masses[lighter], own, weights)

    def read(self, sources: Sources) -> tuple[Measurement, Columns]:
        typed = self.chirp_mass is not None
        table = self.open(sources, MERGER, numbers=1 if typed else 2)
        alone = ("lambda_tilde",) * (typed and table.labels == [""])
        columns = Columns(table, MERGER, self.columns, alone)
        masses, lambdas, weights = (self._with_typed_masses if typed else self._sampled)(columns)
        for deformability in lambdas:
            table.require(deformability > -_ROUNDING, deformability, "deformability {} is negative")
        lambdas.clip(0, out=lambdas)
        middles, absent = np.median(masses, axis=1), np.asarray(~lambdas.any(axis=1))
        both = len(lambdas) == 2
        evident = absent[middles.argmax()] if both else middles.max() > USUAL_MASSES[1]
        for mass in masses:
            table.require((mass > 0.1) & (mass < 1000), mass, MASS_COMPLAINT)
        if self.black_hole or (evident and self.black_hole is None):
            if self.lambda_prior:
                raise InputError("lambda_prior is for two neutron stars")
            part = self._companion(columns, masses, lambdas, weights)
            return wrapped(part, 0.0, self.neutron_star_probability), columns
        if self.neutron_star_probability < 1:
            raise InputError("neutron_star_probability is for a mass, or a black hole's companion")
        for name in TIDES[:2] if not (both or "lambda_tilde" in columns) else ():
            columns.use(name, len(weights))  # refuses the one that is missing
        if absent.any():
            raise InputError(f"{table.source}: a neutron star's Λ is 0 in every sample")
        table.require(masses.max(axis=0) < 10, masses.max(axis=0), MASS_COMPLAINT)
        if both and self.lambda_prior:
            raise InputError("lambda_prior is for samples of lambda_tilde alone")
        if self.lambda_prior:
            ratios = masses.min(axis=0, keepdims=True) / masses.max(axis=0)
            if typed:  # any of the drawn ratios may be a sample's own
                ratios = np.quantile(ratios, np.linspace(0, 1, 65))[:, None]
            weights = weights * _without_tidal_prior(table, ratios, lambdas[0], self.lambda_prior)
        elif not both:
            columns.remarks.append("prior taken as flat in lambda_tilde; else set lambda_prior")
        return merger_from_samples(self.name, masses, lambdas, weights), columns
