import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from analysis_lib import read_listings
from analysis_lib.parallel import use_workers
from tests.simulated import simulate

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def one_core_each():
    """The tests run side by side, and OpenMP crawls when threads outnumber the cores."""
    use_workers(1)


@pytest.fixture(autouse=True)
def seeded():
    """An estimator without a `random_state`, and scikit-learn's own checks, draw from NumPy's global generator."""
    np.random.seed(0)  # noqa: NPY002


@pytest.fixture
def two_threads():
    use_workers(2)
    yield
    use_workers(1)


@pytest.fixture
def listings():
    return read_listings(simulate(600))


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("COMPENDIUM_DATA", ""))
    if not (folder / "extra").is_dir():
        pytest.skip("COMPENDIUM_DATA does not name a folder with the real data")
    return folder
