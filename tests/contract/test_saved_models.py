"""A saved model opens whole in later releases; a damaged one gives an error, not a crash."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from spacy_authorsent.errors import ModelError
from spacy_authorsent.pipeline.examples import make_doc
from spacy_authorsent.pipeline.saving import ARRAYS_FILE, FORMAT_VERSION, STATE_FILE

FIXTURES = Path(__file__).parent / "saved_models"
FACTORIES = ["author_opinion", "opinion_holder", "pdw_profiler", "jast_rater"]
TEXT = 'Maria Okafor said, "The staff were rude." I loved the bright room and the fair price.'


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item) for item in value]
    return pytest.approx(value, abs=2e-3) if isinstance(value, float) else value


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_each_format_gives_its_recorded_output(version, outputs):
    nlp = spacy.load(FIXTURES / f"format_{version}")
    assert nlp.pipe_names == FACTORIES
    for row in srsly.read_jsonl(FIXTURES / f"format_{version}.expected.jsonl"):
        found = outputs(nlp(make_doc(nlp, row)))
        assert {name: found[name] for name in row["outputs"]} == approximately(row["outputs"])


@pytest.fixture(params=FACTORIES)
def saved(request, tmp_path):
    """A component in its pipeline, and a copy of its folder to damage."""
    nlp = spacy.load(FIXTURES / f"format_{FORMAT_VERSION}")
    folder = shutil.copytree(FIXTURES / f"format_{FORMAT_VERSION}" / request.param, tmp_path / "copy")
    return nlp, nlp.get_pipe(request.param), folder


def test_only_json_and_arrays_are_saved(sample_model):
    for factory in FACTORIES:
        assert {path.name for path in (sample_model / factory).iterdir()} == {STATE_FILE, ARRAYS_FILE}


def test_a_newer_format_is_refused_by_name(saved):
    _, component, folder = saved
    srsly.write_json(folder / STATE_FILE, {"format_version": FORMAT_VERSION + 1, "state": {}})
    with pytest.raises(ModelError, match=f"format version {FORMAT_VERSION + 1}.*upgrade"):
        component.from_disk(folder)


@pytest.mark.parametrize("name", [STATE_FILE, ARRAYS_FILE])
def test_a_cut_or_missing_file_is_refused(saved, name):
    _, component, folder = saved
    content = (folder / name).read_bytes()
    for length in (len(content) // 2, 0):
        (folder / name).write_bytes(content[:length])
        with pytest.raises(ModelError, match="damaged"):
            component.from_disk(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match="damaged"):
        component.from_disk(folder)


def test_a_pickled_array_is_refused_unrun(saved, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    _, component, folder = saved
    np.savez(folder / ARRAYS_FILE, array_0=np.array([Touch()]))
    with pytest.raises(ModelError):
        component.from_disk(folder)
    assert not (tmp_path / "ran").exists()


def loads(nlp, component, folder):
    """Whether the folder loads. If it does, predicting must be safe: CI repeats this with bounds checking."""
    try:
        component.from_disk(folder)
    except ModelError:
        return False
    nlp(make_doc(nlp, {"text": TEXT, "author": "guest01"}))
    return True


def test_edited_arrays_are_refused_or_harmless(saved):
    nlp, component, folder = saved
    with np.load(folder / ARRAYS_FILE) as archive:
        arrays = dict(archive)

    def loads_with(name, array):
        np.savez(folder / ARRAYS_FILE, **{**arrays, name: array})
        return loads(nlp, component, folder)

    for name, array in arrays.items():
        assert not loads_with(name, array[..., None]), name
        loads_with(name, np.atleast_1d(array)[: array.size // 2])
        if array.size and array.dtype.kind == "f":
            assert not loads_with(name, array * np.nan), name
        elif array.dtype.kind == "i":
            loads_with(name, np.full_like(array, np.iinfo(array.dtype).max))
            loads_with(name, np.full_like(array, -7))


def test_edited_json_is_refused_or_harmless(saved):
    nlp, component, folder = saved
    original = (folder / STATE_FILE).read_text("utf-8")
    choose = random.Random(0)
    refused = 0
    for _ in range(60):
        document = json.loads(original)
        parent, key = document, "state"
        while isinstance(parent[key], (dict, list)) and parent[key] and (key == "state" or choose.random() < 0.8):
            parent = parent[key]
            key = choose.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = choose.choice([-1, 0, 10**6, "x", [], {}])
        (folder / STATE_FILE).write_text(json.dumps(document), "utf-8")
        refused += not loads(nlp, component, folder)
    assert refused >= 20
