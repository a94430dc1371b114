import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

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


@pytest.fixture(scope="session")
def authorsent():
    """Run the command in a new process, as a user does."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-m", "spacy_authorsent", *map(str, arguments)]
        environment = {**os.environ, "COLUMNS": "160"}
        result = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def sample_model(authorsent, sample, tmp_path_factory):
    """The folder of all four components, trained on the sample by one command."""
    folder = tmp_path_factory.mktemp("sample_model")
    rows = "".join((sample / f"{name}.jsonl").read_text("utf-8") for name in ("news", "reviews", "profiles"))
    (folder / "all.jsonl").write_text(rows, "utf-8")
    authorsent("train", folder / "all.jsonl", "--traits", "trip,spelling", "-o", folder / "model")
    return folder / "model"


@pytest.fixture(scope="session")
def sample_nlp(sample_model):
    return spacy.load(sample_model)
