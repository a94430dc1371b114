"""The components beside other components, and in other people's processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

import spacy_authorsent
from spacy_authorsent.errors import NotTrainedError

FACTORIES = ["author_opinion", "opinion_holder", "pdw_profiler", "jast_rater"]
OUTPUT = {"author_opinion": "sentence_opinions", "opinion_holder": "opinions", "pdw_profiler": "profile"}


def python(program, **options):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_other_pipelines_import_nothing_heavy_and_gain_no_extension():
    program = """
import sys
sys.modules["numba"] = sys.modules["sklearn"] = None
import spacy
nlp = spacy.blank("en")
print(nlp.has_factory("jast_rater"), spacy.tokens.Doc.has_extension("rating"), len(nlp("It works")))
"""
    assert python(program) == "True False 2"


def test_the_bundle_needs_no_other_import_and_keeps_a_users_author():
    program = """
import sys, spacy
spacy.tokens.Doc.set_extension("author", default="ours")
doc = spacy.load("spacy_authorsent")("A wonderful film. I loved it.")
print(doc._.author, doc._.rating >= 4, {"sklearn", "pandas", "torch"} & set(sys.modules))
"""
    assert python(program) == "ours True set()"


def test_a_read_only_installation_and_home(tmp_path):
    package = tmp_path / "spacy_authorsent"
    shutil.copytree(Path(spacy_authorsent.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    # Permissions do not bind root, so files stand where the cache folders would go.
    for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))}
    program = "import spacy_authorsent as s; print(s.load()('I loved it.')._.rating >= 4, s.__file__)"
    printed = python(program, cwd=tmp_path, env={**environment, "HOME": str(tmp_path / "home")})
    assert printed == f"True {package / '__init__.py'}"


@pytest.mark.parametrize("factory", FACTORIES)
def test_an_untrained_component_says_so_also_after_saving(factory, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        with pytest.raises(NotTrainedError, match=factory):
            pipeline("Some text.")


@pytest.mark.parametrize("factory", FACTORIES)
def test_each_works_alone(factory, sample_nlp, analyse):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, source=sample_nlp)
    assert sum(bool(found[OUTPUT.get(factory, "rating")]) for found in analyse(nlp)) >= 3


def test_sourced_beside_a_textcat(sample_nlp, analyse, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat")
    labelled = [Example.from_dict(nlp.make_doc("a"), {"cats": {"x": 1.0, "y": 0.0}})]
    nlp.initialize(lambda: labelled)
    for name in FACTORIES:
        nlp.add_pipe(name, source=sample_nlp)
    assert analyse(nlp) == expected
    assert set(nlp("I loved it.").cats) == {"x", "y"}
    assert "cats_score" in nlp.evaluate(labelled)


def test_sourced_into_spacys_english_pipeline():
    pytest.importorskip("en_core_web_sm")
    nlp, ours = spacy.load("en_core_web_sm"), spacy.load("spacy_authorsent")
    for name in ours.pipe_names:
        nlp.add_pipe(name, source=ours)
    text = "Maria Okafor said that the plan was a disaster. I think it is wonderful."
    doc = nlp(text)
    assert [span.text for span in doc.spans["holders"]] == ["Maria Okafor"] == [entity.text for entity in doc.ents]
    assert doc._.rating == ours(text)._.rating
    first, second = doc.sents
    assert first._.author_opinion < 0.5 < second._.author_opinion
