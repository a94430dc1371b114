"""A document's results depend on the document and the model, and on nothing else."""

import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.util import load_model_from_config

from spacy_authorsent.pipeline.examples import make_doc


@pytest.mark.parametrize("batch_size", [1, 3, 100])
def test_any_batch_size(sample_nlp, analyse, expected, batch_size):
    assert analyse(sample_nlp, batch_size=batch_size) == expected


def test_any_order_and_predicting_changes_no_model(sample_nlp, rows, outputs, expected):
    before = [component.to_bytes() for _, component in sample_nlp.pipeline]
    docs = sample_nlp.pipe(make_doc(sample_nlp, row) for row in reversed(rows))
    assert list(map(outputs, docs))[::-1] == expected
    assert [component.to_bytes() for _, component in sample_nlp.pipeline] == before


def test_a_second_pass_over_a_doc(sample_nlp, rows, outputs, expected):
    assert [outputs(sample_nlp(sample_nlp(make_doc(sample_nlp, row)))) for row in rows] == expected


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_worker_processes(sample_nlp, analyse, expected, method, monkeypatch):
    context = multiprocessing.get_context(method)
    monkeypatch.setattr("spacy.language.mp", context)
    assert analyse(sample_nlp, n_process=2, batch_size=4) == expected


def test_threads(sample_nlp, rows, outputs, expected):
    docs = [make_doc(sample_nlp, row) for row in rows * 8]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(outputs, pool.map(sample_nlp, docs))) == expected * 8


def test_saving_to_disk_and_to_bytes(sample_nlp, analyse, expected, tmp_path):
    sample_nlp.to_disk(tmp_path)
    assert analyse(spacy.load(tmp_path)) == expected
    assert analyse(load_model_from_config(sample_nlp.config).from_bytes(sample_nlp.to_bytes())) == expected


def test_unpickling_in_a_new_process_registers_extensions(sample_nlp, rows, expected):
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(sys.argv[1])._.opinions)"
    printed = subprocess.check_output([sys.executable, "-c", program, rows[12]["text"]], input=pickle.dumps(sample_nlp))
    assert printed.decode().strip() == str(expected[12]["opinions"])


def test_a_docbin_and_json_keep_every_output(sample_nlp, rows, outputs, expected):
    docs = list(sample_nlp.pipe(make_doc(sample_nlp, row) for row in rows))
    stored = DocBin(store_user_data=True).from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    assert list(map(outputs, stored.get_docs(spacy.blank("en").vocab))) == expected
    as_json = docs[12].to_json(underscore=["opinions", "aspects", "rating_probs", "profile"])
    assert Doc(sample_nlp.vocab).from_json(as_json)._.opinions == expected[12]["opinions"]


def test_two_models_in_one_process(sample_nlp, rows, outputs, analyse, expected):
    docs = list(sample_nlp.pipe(make_doc(sample_nlp, row) for row in rows))
    assert analyse(spacy.load("spacy_authorsent")) != expected
    assert list(map(outputs, docs)) == expected


def test_a_memory_zone_keeps_nothing(sample_model, analyse, expected):
    nlp = spacy.load(sample_model)
    sizes = []
    for turn in range(3):
        with nlp.memory_zone():
            assert analyse(nlp) == expected
            nlp(" ".join(f"Word{turn}x{number} said so." for number in range(200)))
        sizes.append((len(nlp.vocab.strings), len(list(nlp.vocab))))
    assert sizes[0] == sizes[-1]
