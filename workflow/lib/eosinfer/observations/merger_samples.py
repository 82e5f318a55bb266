"""A merger's posterior samples, as LIGO and Virgo, bilby and PESummary name them."""

from typing import Annotated

import numpy as np
from pydantic import Field

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.observations.checks import MASS_COMPLAINT, STAR_UNITS
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.entries import FileEntry, Sources
from eosinfer.observations.merger import Merger, merger_from_samples
from eosinfer.observations.tides import component_masses
from eosinfer.observations.samples import TELLING_OF_WEIGHTS, WEIGHT_NAMES, weighted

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
        "redshift": r"z(src|source)?|redshift",
        "luminosity_distance": r"((luminosity|lum)?dist(ance)?|d(ist)?l(um)?)(mpc)?",
    }
    | WEIGHT_NAMES,
    # Radii come with samples that already hold an EoS prior.
    rf"{TELLING_OF_WEIGHTS}|redshift|^z(cos|hel|cmb|obs|host)|^(radius|r)[12]|^(lum.*|dl?)[gk]pc",
    dict.fromkeys(_MASS_NAMES, STAR_UNITS["mass"]) | {"luminosity_distance": {"Mpc": 1.0}},
)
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
    given = (pair for pair in pairs if pair[0] in columns and pair[1] in columns)
    return next(given, ("mass_1", "mass_2"))


class MergerEntry(FileEntry):
    redshift: Annotated[float, Field(ge=0, le=30)] | None = None
    """The host's, in place of the file's redshifts or distances."""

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

    def read(self, sources: Sources) -> tuple[Merger, Columns]:
        table = self.open(sources, MERGER)
        columns = Columns(table, MERGER, self.columns)
        names = _mass_columns(columns)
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
        (first, second, *rest), weights = weighted(
            columns, [*names, "lambda_1", "lambda_2", *remote]
        )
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
        masses, lambdas = np.array([first, second]), np.array(rest[:2])
        if shifted:
            masses = self._to_source_frame(columns, masses, rest[2:])
        elif "source" not in names[0]:
            for label in columns.left_out(r"dist|source|src"):
                raise InputError(
                    f"{table.source}: has a column {label}, so its masses may be in the detector's "
                    "frame; give the entry a `redshift`, which is 0 if they are not"
                )
            columns.remarks.append("masses taken as in the source frame")
        del first, second, rest
        for mass, deformability in zip(masses, lambdas, strict=True):
            table.require((mass > 0.1) & (mass < 10), mass, MASS_COMPLAINT)
            table.require(deformability > -_ROUNDING, deformability, "deformability {} is negative")
        lambdas.clip(0, out=lambdas)
        return merger_from_samples(self.name, masses, lambdas, weights), columns
