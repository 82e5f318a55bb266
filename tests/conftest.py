import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, and take the other tests' core
os.environ["OMP_NUM_THREADS"] = "1"  # each core has tests of its own
# Hundreds of processes are started, and each would compile the library anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """Other people's files, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public sample files are not here")
    return folder
