import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("AUTHORSENT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("real corpora are absent: set AUTHORSENT_DATA to their folder (see docs/corpora.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def sample():
    """The folder of model-written sample files."""
    return ROOT / "corpus"
