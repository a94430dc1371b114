import errno
import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from spacy_authorsent.errors import InputError
from spacy_authorsent.jast import JAST, sampling
from spacy_authorsent.jast.checkpoint import Checkpoint
from spacy_authorsent.jast.threads import ThreadEngine

DIES_MIDWAY = """
import json, os, signal, sys
from spacy_authorsent.jast import JAST, sampling, threads
sampling.CHECKPOINT_SECONDS = 0
advance = threads.ThreadEngine.advance
threads.ThreadEngine.advance = lambda self, sweeps, priors: (
    os.kill(os.getpid(), signal.SIGKILL) if sweeps.start == 30 else advance(self, sweeps, priors)
)
settings, reviews = json.load(sys.stdin)
JAST(**settings).fit(*reviews, checkpoint=sys.argv[1])
"""


@pytest.fixture(scope="module")
def left_behind(planted, tmp_path_factory):
    path = tmp_path_factory.mktemp("killed") / "checkpoint"
    job = json.dumps([planted.settings, planted.train[:2]])
    assert subprocess.run([sys.executable, "-c", DIES_MIDWAY, path], input=job, text=True).returncode == -signal.SIGKILL
    return path.read_bytes()


@pytest.fixture
def checkpoint(left_behind, tmp_path):
    (tmp_path / "checkpoint").write_bytes(left_behind)
    return tmp_path / "checkpoint"


def test_a_killed_run_resumes_to_the_same_model(planted, checkpoint, same_model, monkeypatch):
    whole, firsts, advance = JAST(**planted.settings).fit(*planted.train[:2]), [], ThreadEngine.advance
    monkeypatch.setattr(ThreadEngine, "advance", lambda *args: firsts.append(args[1].start) or advance(*args))
    resumed = JAST(n_threads=2, **planted.settings).fit(*planted.train[:2], checkpoint=checkpoint)

    assert firsts == [30, 40, 50]
    assert same_model(resumed, whole)
    assert not list(checkpoint.parent.iterdir())


def test_another_runs_checkpoint_is_not_resumed(planted, checkpoint, same_model):
    model = JAST(seed=1, **planted.settings).fit(*planted.train[:2], checkpoint=checkpoint)

    assert same_model(model, JAST(seed=1, **planted.settings).fit(*planted.train[:2]))


def test_an_unrelated_file_is_left_alone(planted, tmp_path):
    (tmp_path / "notes").write_text("precious")
    with pytest.raises(InputError, match="cannot resume"):
        JAST(**planted.settings).fit(*planted.train, checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "precious"


def test_an_edited_checkpoint_never_reaches_a_kernel(planted, checkpoint):
    with np.load(checkpoint) as saved:
        arrays = dict(saved)
    arrays["topics"][7] = 999
    with checkpoint.open("wb") as file:
        np.savez(file, **arrays)
    with pytest.raises(InputError, match="topics holds values"):
        JAST(**planted.settings).fit(*planted.train[:2], checkpoint=checkpoint)


def test_a_full_disk_keeps_the_last_checkpoint(planted, checkpoint, left_behind, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sampling, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(f"{Checkpoint.__module__}.os.fsync", no_space)
    with pytest.raises(OSError, match="No space"):
        JAST(**planted.settings).fit(*planted.train[:2], checkpoint=checkpoint)
    assert [path.read_bytes() for path in checkpoint.parent.iterdir()] == [left_behind]
