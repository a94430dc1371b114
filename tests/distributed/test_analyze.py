import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest
import srsly

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.rows import Source
from spacy_authorsent.io.writers import write_rows

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 2}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module")
def rows(sample):
    reviews = list(srsly.read_jsonl(sample / "reviews.jsonl"))
    odd = [{"id": "empty", "text": "", "author": None, "rating": None}]
    return [{**row, "id": f"{row['id']}-{copy}"} for copy in range(3) for row in reviews + odd]


def read(path):
    return [record.fields for record in Source(path).records()]


@pytest.mark.parametrize(("given", "wanted"), [("in.jsonl", "out.parquet"), ("in.parquet", "out.jsonl")])
def test_the_output_equals_one_processes(authorsent, client, rows, sample_model, tmp_path, given, wanted):
    write_rows(tmp_path / given, rows)
    if given == "in.parquet":
        # Packed, these repeated rows would be too few bytes to cut.
        unpacked = {"row_group_size": 100, "compression": None, "use_dictionary": False}
        pq.write_table(pq.read_table(tmp_path / given), tmp_path / given, **unpacked)
    command = ["analyze", given, "-m", sample_model, "-o"]
    authorsent(*command, f"one.{wanted}", cwd=tmp_path)
    authorsent(*command, wanted, "--scheduler", client.scheduler.address, cwd=tmp_path)
    assert len(list((tmp_path / wanted).glob("part-*"))) > 1
    assert read(tmp_path / wanted) == read(tmp_path / f"one.{wanted}")


def test_a_killed_worker_loses_and_repeats_no_row(client, rows, sample_nlp, tmp_path):
    from spacy_authorsent.distributed.files import analyze_files

    write_rows(tmp_path / "in.jsonl", rows * 6)
    victim = next(iter(client.run(os.getpid).values()))
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(analyze_files, client, sample_nlp, Source(tmp_path / "in.jsonl"), tmp_path / "out.jsonl")
        while not list(tmp_path.glob(".out*/out.jsonl/part-*")):
            assert not run.done(), run.result()
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        assert not run.done()
        assert run.result() == len(rows) * 6
    assert [row["id"] for row in read(tmp_path / "out.jsonl")] == [row["id"] for row in rows] * 6
    assert not list(tmp_path.rglob(".*"))
    client.wait_for_workers(2)


def test_a_bad_row_is_named_by_its_line_before_any_work(client, rows, sample_nlp, tmp_path):
    from spacy_authorsent.distributed.files import analyze_files

    write_rows(tmp_path / "in.jsonl", [*rows, {"body": "x"}])
    with pytest.raises(InputError, match=f"line {len(rows) + 1}: no field named 'text'"):
        analyze_files(client, sample_nlp, Source(tmp_path / "in.jsonl"), tmp_path / "out.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_a_dataframe_gains_the_same_columns(client, rows, sample_nlp):
    import dask.dataframe as dd
    import pandas as pd

    from spacy_authorsent.distributed import analyze_dataframe
    from spacy_authorsent.pipeline.examples import make_doc

    some = rows[150:300]
    frame = dd.from_pandas(pd.DataFrame(some).rename(columns={"text": "body"}), npartitions=3)
    result = analyze_dataframe(frame, sample_nlp, text_column="body").compute()
    docs = list(sample_nlp.pipe(make_doc(sample_nlp, row) for row in some))
    assert list(result["id"]) == [row["id"] for row in some]
    assert list(result["expected_rating"].fillna(-1)) == [doc._.expected_rating or -1 for doc in docs]
    assert list(map(json.loads, result["predicted_opinions"])) == [doc._.opinions for doc in docs]


def test_training_through_the_command(authorsent, client, sample, tmp_path):
    both = (sample / "reviews.jsonl").read_text() + (sample / "profiles.jsonl").read_text()
    (tmp_path / "in.jsonl").write_text(both)
    options = ["--traits", "trip", "--components.jast_rater.n_iter", 10, "--scheduler", client.scheduler.address]
    authorsent("train", "in.jsonl", "-o", "model", *options, cwd=tmp_path)
    authorsent("evaluate", "in.jsonl", "-m", "model", "-o", "scores.json", cwd=tmp_path)
    scores = srsly.read_json(tmp_path / "scores.json")
    assert scores["trip"] > 90 and scores["mae"] < 0.7
    assert "127.0.0.1" not in (tmp_path / "model/config.cfg").read_text()


def test_an_unreachable_scheduler_is_named(authorsent, sample, tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        command = ["analyze", sample / "reviews.jsonl", "-o", tmp_path / "out.jsonl", "--scheduler", address]
        assert f"cannot reach a Dask scheduler at {address}" in authorsent(*command, fails=True).stderr
