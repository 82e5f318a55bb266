"""Cold tables in the CompOSE standard (Typel et al. 2022, §4.2), as a folder or an archive."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading import files
from eosinfer.reading.formats import MAX_BYTES, archive_members
from eosinfer.reading.notation import number

WARMEST = 0.5  # MeV; the coldest slice of a general table is at 0.1
_PARTS = ("thermo", "nb", "t", "yq")


def compose_files(path: Path) -> dict[str, Path]:
    """By their names in the standard, the files of the table that `path` is or belongs to."""
    if path.is_dir():
        return {each.name: each for each in path.glob("eos.*")}
    if not {".thermo", ".nb"} & set(path.suffixes):
        return {}
    stem = path.with_name(path.name.removesuffix(".ns")).with_suffix("")
    names = (part + cold for part in _PARTS for cold in ("", ".ns"))
    found = {f"eos.{name}": stem.with_name(f"{stem.name}.{name}") for name in names}
    return {name: each for name, each in found.items() if each.exists()}


def compose_members(path: Path) -> Mapping[str, files.Opener] | None:
    """None if `path` is no CompOSE table."""
    if path.is_dir() or compose_files(path):
        return {name: files.opener(x) for name, x in compose_files(path).items() if x.is_file()}
    with files.blaming(path):
        members = archive_members(files.opener(path), str(path), MAX_BYTES) or {}
    names = [Path(name).name for name in members]
    if names.count("eos.thermo") > 1:
        raise InputError(f"{path}: holds several CompOSE tables; unpack it, and name one")
    found = dict(zip(names, members.values(), strict=True))
    return found if any(name.startswith("eos.thermo") for name in found) else None


def read_compose(
    path: Path, members: Mapping[str, files.Opener], limit: int
) -> tuple[Floats, Floats]:
    """P and ε in MeV/fm³, from Q1 = P/n and Q7 = ε/(n m_n) − 1."""
    # A general table comes with its cold slice in beta equilibrium.
    cold = ".ns" if "eos.thermo.ns" in members else ""

    def leading_numbers(part: str, counts: tuple[int, int] = (1, 1)) -> list[list[float]]:
        """The first numbers of each line: `counts[0]` of the first, `counts[1]` of the others."""
        if (name := f"eos.{part}{cold}") not in members:
            raise InputError(f"{path}: a CompOSE table needs {name}")
        rows: list[list[float]] = []
        text = files.read_text(members[name], f"{path}, {name}", limit)
        for place, line in enumerate(text.splitlines(), start=1):
            if line.strip() and not line.lstrip().startswith("#"):
                count = counts[bool(rows)]
                rows.append([number(word) for word in line.split()[:count]])
                if len(rows[-1]) < count or not np.isfinite(rows[-1]).all():
                    raise InputError(
                        f"{path}, {name}, line {place}: expected {count} finite numbers"
                    )
        return rows

    def grid(part: str) -> Floats:
        """Its first and last index, then its values."""
        return np.ravel(leading_numbers(part)) if f"eos.{part}{cold}" in members else np.zeros(3)

    needs = "a neutron star needs a cold table in beta equilibrium, such as eos.thermo.ns"
    if len(temperatures := grid("t")[2:]) > 1 or temperatures.max(initial=0) > WARMEST:
        raise InputError(
            f"{path}: eos.t has temperatures up to {temperatures.max():g} MeV; {needs}"
        )
    (neutron_mass, _, leptons), *rows = leading_numbers("thermo", (3, 10))
    thermo, densities = np.array(rows).reshape(-1, 10), np.ravel(leading_numbers("nb"))
    if leptons != 1:
        raise InputError(
            f"{path}: the first line of eos.thermo says that it has no leptons; {needs}"
        )
    if len(np.unique(thermo[:, 1])) < len(thermo) or len(thermo) < 4 or len(densities) < 6:
        raise InputError(
            f"{path}: eos.thermo needs one row for each of at least 4 densities; {needs}"
        )
    # Q5 is the leptons' chemical potential, which is 0 in beta equilibrium.
    if (
        len(charges := grid("yq")[2:]) == 1
        and charges[0] > 0
        and np.median(abs(thermo[:, 7])) > 0.01
    ):
        raise InputError(f"{path}: eos.yq fixes the charge fraction at {charges[0]:g}; {needs}")
    indices = (thermo[:, 1] - densities[0]).astype(int)
    if indices.min() < 0 or indices.max() >= len(densities) - 2:
        raise InputError(f"{path}: eos.thermo refers to densities that eos.nb does not list")
    number_density = densities[2:][indices]
    return thermo[:, 3] * number_density, (thermo[:, 9] + 1) * number_density * neutron_mass
