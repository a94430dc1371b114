"""The guides' commands run, and the docs' links lead somewhere."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import srsly

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "spacy_authorsent/bundled/MODEL_CARD.md"]


def blocks(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


@pytest.fixture
def run_in_checkout(tmp_path):
    for name in ("corpus", "configs", "scripts", "benchmarks"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "spacy_authorsent").symlink_to(ROOT / "spacy_authorsent")
    shutil.copy(ROOT / "project.yml", tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.mark.parametrize("guide", ["reviews", "news", "profiler", "spacy"])
def test_a_guide_runs_as_written(run_in_checkout, tmp_path, guide):
    page = ROOT / f"docs/guides/{guide}.md"
    run_in_checkout("bash", "-ec", blocks(page, "bash"))
    run_in_checkout(sys.executable, "-c", blocks(page, "python"))
    named = set(re.findall(r"output/[\w.-]*\w", page.read_text("utf-8")))
    assert named and all((tmp_path / name).exists() for name in named)


@pytest.mark.parametrize("page", ["README.md", "docs/opinions.md"])
def test_an_example_with_assertions_holds(page):
    example = blocks(ROOT / page, "python")
    assert "assert" in example
    exec(example, {})


def test_the_papers_guide_runs_on_a_slice_of_each_corpus(run_in_checkout, real_data, tmp_path):
    shutil.copytree(real_data / "lexicons", tmp_path / "my-corpora/lexicons")
    for pattern, n_rows in {"ratings/[pa]*": 40, "holders/[mz]*": 60, "holders/*annot*": 60, "profiles/h*": 30}.items():
        for file in real_data.glob(pattern):
            rows, target = list(srsly.read_gzip_jsonl(file)), tmp_path / "my-corpora" / file.relative_to(real_data)
            target.parent.mkdir(exist_ok=True)
            kept = random.Random(0).sample(rows, n_rows)
            srsly.write_gzip_jsonl(target, [row | {"text": row["text"][:1500]} for row in kept])
    page = ROOT / "docs/guides/papers.md"
    run_in_checkout("bash", "-ec", blocks(page, "bash"))
    named = re.findall(r"metrics/[\w.]*\w", page.read_text("utf-8"))
    assert len(named) == 5 and all((tmp_path / name).stat().st_size > 500 for name in named)


def test_the_sample_workflow_ends_in_a_package_of_all_four(run_in_checkout, tmp_path):
    run_in_checkout(sys.executable, "-m", "spacy", "project", "run", "all")
    program = """
import spacy
nlp = spacy.load(f"packages/{(name := 'en_authorsent_sample')}-0.1.0/{name}/{name}-0.1.0")
doc = nlp("The mayor praised the budget on Monday. Our kids loved the lift.")
assert doc._.rating and doc.spans["holders"] and doc._.profile["trip"]["label"] and doc[:2]._.author_opinion < 1
"""
    run_in_checkout(sys.executable, "-c", program)
    meta = srsly.read_json(tmp_path / "packages/en_authorsent_sample-0.1.0/meta.json")
    assert any(name.replace("-", "_").startswith("spacy_authorsent") for name in meta["requirements"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
