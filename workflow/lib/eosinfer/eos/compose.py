"""Cold tables in the CompOSE standard (Typel et al. 2022, §4.2), as a folder or a zip."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from eosinfer.arrays import Floats
from eosinfer.errors import InputError
from eosinfer.reading.files import as_text, read_bytes, too_large


def is_compose(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".zip", ".thermo", ".nb")


def _member(path: Path, suffix: str, limit: int) -> tuple[str, str]:
    """The name and the text of eos.thermo or eos.nb."""
    missing = InputError(f"{path}: a CompOSE table needs one eos{suffix}")
    if path.suffix.lower() != ".zip":
        file = path / f"eos{suffix}" if path.is_dir() else path.with_suffix(suffix)
        if not file.exists():
            raise missing
        return str(file), as_text(read_bytes(file, limit), file)
    try:
        with zipfile.ZipFile(path) as archive:
            found = [m for m in archive.infolist() if Path(m.filename).name == f"eos{suffix}"]
            if len(found) != 1:
                raise missing
            if found[0].file_size > limit:
                raise too_large(path, limit)
            source = f"{path}, eos{suffix}"
            return source, as_text(archive.read(found[0]), source)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path}: cannot be read as a zip: {error}") from None


def _leading_numbers(source: str, text: str, counts: tuple[int, int]) -> list[list[float]]:
    """The first numbers of each line: `counts[0]` of the first, and `counts[1]` of the others."""
    rows: list[list[float]] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        count = counts[bool(rows)]
        try:
            rows.append([float(word.upper().replace("D", "E")) for word in line.split()[:count]])
            if len(rows[-1]) < count or not np.isfinite(rows[-1]).all():
                raise ValueError
        except ValueError:
            raise InputError(f"{source}, line {number}: expected {count} finite numbers") from None
    return rows


def read_compose(path: Path, limit: int) -> tuple[Floats, Floats]:
    """P and ε in MeV/fm³, from Q1 = P/n and Q7 = ε/(n m_n) − 1."""
    source, text = _member(path, ".thermo", limit)
    (neutron_mass,), *rows = _leading_numbers(source, text, (1, 10))
    grid = np.ravel(_leading_numbers(*_member(path, ".nb", limit), (1, 1)))
    thermo = np.array(rows).reshape(-1, 10)
    if len(np.unique(thermo[:, [0, 2]], axis=0)) != 1:
        raise InputError(f"{source}: needs one temperature and charge fraction: a cold 1-D table")
    indices = (thermo[:, 1] - grid[0]).astype(int)
    if indices.min() < 0 or indices.max() >= len(grid) - 2:
        raise InputError(f"{source}: refers to densities that eos.nb does not list")
    number_density = grid[2:][indices]
    return thermo[:, 3] * number_density, (thermo[:, 9] + 1) * number_density * neutron_mass
