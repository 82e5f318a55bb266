"""The versions that a result depends on."""

import functools
from importlib import metadata

__version__ = "0.2.0"

NUMERICAL_PACKAGES = ("emcee", "llvmlite", "numba", "numpy", "scipy")
PLOTTING_PACKAGES = ("matplotlib", "pandas", "seaborn")


@functools.cache
def versions(packages: tuple[str, ...] = NUMERICAL_PACKAGES) -> dict[str, str]:
    found = {"eosinfer": __version__}
    for package in packages:
        try:
            found[package] = metadata.version(package)
        except metadata.PackageNotFoundError:  # Snakemake's own environment, under --sdm conda
            found[package] = "absent"
    return found
