import json
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
import srsly
from spacy.training import Example

from spacy_authorsent.errors import InputError, ModelError, NotTrainedError, SettingError
from spacy_authorsent.factories.profiler import TERM_WEIGHTS
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.training.stages import train_stage

BUSINESS = "I needed a desk and fast wifi for a client call."
PAPER = {"views": [{"unit": "stem"}], "term_weights": ["authorsent.SupervisedUnique.v1"], "first_order": False}
CONFIGS = {
    "default": {},
    "first order alone": {"term_weights": [], "first_order_prior": None},
    "forest": {**PAPER, "classifier": "forest", "n_folds": 3},
    "bayes": {**PAPER, "classifier": "naive_bayes", "normalize": False},
    "bow forest": {**PAPER, "representation": "bow", "classifier": "forest", "normalize": False, "n_folds": 3},
    "bow bayes": {**PAPER, "representation": "bow", "classifier": "naive_bayes", "normalize": False},
    "bow logistic": {**PAPER, "representation": "bow"},
}


@pytest.fixture(scope="module")
def rows(sample):
    return list(srsly.read_jsonl(sample / "profiles.jsonl"))


def train(rows, traits=("trip",), **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("pdw_profiler", config=config)
    nlp.initialize(lambda: [make_example(nlp, row, traits) for row in rows])
    return nlp


@pytest.fixture(scope="module")
def nlp(rows):
    return train_stage("profiler", rows, traits=["trip", "spelling"])


@pytest.fixture(scope="module")
def profiler(nlp):
    return nlp.get_pipe("pdw_profiler")


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
def test_learns_and_gives_the_same_in_any_batch_and_after_saving(rows, config, tmp_path):
    nlp = train(rows[:90], **config)
    texts = ["", "…", *(row["text"] for row in rows[90:])]
    profiles = [nlp(text)._.profile for text in texts]
    assert json.loads(json.dumps(profiles, allow_nan=False)) == profiles
    assert all(sum(profile["trip"]["probs"].values()) == pytest.approx(1) for profile in profiles)
    assert np.mean([p["trip"]["label"] == row["trip"] for p, row in zip(profiles[2:], rows[90:], strict=True)]) > 0.8
    assert nlp.get_pipe("pdw_profiler").explain(nlp(BUSINESS))["trip"]
    nlp.to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [doc._.profile for doc in copy.pipe(texts[::-1], batch_size=7)] == profiles[::-1]


def test_training_without_tokens_gives_the_same_model(rows):
    marked = [{**row, "text": f"<p>{row['text']}</p>\r\nCafe\u0301 &amp; bar"} for row in rows]
    untokenised, tokenised = train_stage("profiler", marked, traits=["trip"]), train(marked)
    assert len(untokenised.vocab) < len(tokenised.vocab)
    assert untokenised.get_pipe("pdw_profiler").to_bytes() == tokenised.get_pipe("pdw_profiler").to_bytes()


@pytest.mark.parametrize("weight", TERM_WEIGHTS)
def test_each_registered_weight_trains(rows, weight):
    nlp = train(rows, **{**PAPER, "term_weights": [weight]})
    assert nlp(BUSINESS)._.profile["trip"]["label"] == "business"


def test_a_users_term_weight_is_used(rows):
    def blind(statistics, tf):
        return np.zeros_like(tf)

    spacy.registry.misc.register("test.Blind.v1", func=lambda: blind)
    probs = train(rows, **{**PAPER, "term_weights": ["test.Blind.v1"]})(BUSINESS)._.profile["trip"]["probs"]
    assert probs["business"] == pytest.approx(np.mean([row["trip"] == "business" for row in rows]), abs=0.01)


def test_the_papers_config(rows):
    assert train_stage("profiler_paper", rows, traits=["trip"])(BUSINESS)._.profile["trip"]["label"] == "business"


def test_missing_rare_and_numeric_labels(rows):
    changed = [
        {
            **row,
            "trip": row["trip"] if number % 2 else None,
            "size": None if number % 3 else int(row["spelling"] == "uk"),
        }
        for number, row in enumerate(rows)
    ]
    changed[0]["size"] = 7
    nlp = train(changed, ["trip", "size"])
    profiler = nlp.get_pipe("pdw_profiler")
    assert profiler.traits["size"] == [0, 1, 7]
    counted = profiler.validation_scores["profile_per_trait"]["trip"]["confusion"]
    assert sum(sum(row.values()) for row in counted.values()) == len(rows) // 2
    profile = nlp(rows[1]["text"])._.profile
    assert profile["size"]["label"] == 1 and list(profile["size"]["probs"]) == ["0", "1", "7"]


def test_four_short_texts_are_enough_and_stay_unsure():
    nlp = train([{"text": text, "trip": text[0]} for text in ("a x", "a y", "b x", "b y")])
    assert max(nlp("a")._.profile["trip"]["probs"].values()) < 0.9


@pytest.mark.parametrize("text", ["", " \t", "zzqx thethe roomroom", "很好", "<br>", "x" * 50_000])
def test_no_known_word_means_no_label(nlp, profiler, rows, text):
    guess = nlp(text)._.profile["trip"]
    assert guess["label"] is None
    assert guess["probs"]["business"] == pytest.approx(np.mean([row["trip"] == "business" for row in rows]))
    assert profiler.explain(nlp(text)) == {"trip": [], "spelling": []}


def test_the_threshold_can_be_set_at_loading(nlp, tmp_path):
    guess = nlp("The room.")._.profile["trip"]
    nlp.to_disk(tmp_path)
    for margin, label in [(-1e-6, guess["label"]), (1e-6, None)]:
        threshold = max(guess["probs"].values()) + margin
        strict = spacy.load(tmp_path, config={"components.pdw_profiler.threshold": threshold})
        assert strict("The room.")._.profile["trip"] == {**guess, "label": label}


def test_markup_is_not_words(nlp):
    assert nlp("I needed a <b>desk</b> &amp; wifi.")._.profile == nlp("I needed a desk & wifi.")._.profile


def test_line_ends_and_accents_may_be_stored_either_way(rows):
    nlp = train([{**row, "text": row["text"].replace(". ", ".\n").replace("desk", "café")} for row in rows])
    assert nlp("A cafe\u0301.\r\nThe end.")._.profile == nlp("A café.\nThe end.")._.profile


def test_explanations_are_terms_of_the_text_and_add_up(nlp, profiler):
    terms = profiler.explain(nlp(BUSINESS), n_terms=1000)["trip"]
    assert [term["weight"] for term in terms] == sorted((term["weight"] for term in terms), reverse=True)
    assert all(term["term"] in BUSINESS for term in terms if term["view"] == "character 3")
    assert {term["term"] for term in terms if term["view"] == "word 1"} >= {"desk", "client"}

    def intercept(text):
        uk, us = nlp(text)._.profile["spelling"]["probs"].values()
        for_uk, for_us = (
            sum(term.weight for term in profiler._trained.driving_terms(text, "spelling", group, 1000))
            for group in (0, 1)
        )
        reader, (uk_share, us_share) = profiler._trained.reader, nlp("")._.profile["spelling"]["probs"].values()
        rest = math.log(uk / us) - math.log(uk_share / us_share) - (for_uk - for_us)
        return rest / reader.trust(reader.read([text]))[0]

    assert intercept(BUSINESS) == pytest.approx(intercept("The colour is odd."), abs=1e-3)


def test_top_terms(profiler):
    top = profiler.top_terms("spelling", 30)
    assert any("our" in term["term"] for term in top["uk"]) and any("color" in term["term"] for term in top["us"])
    with pytest.raises(SettingError, match="'trip', 'spelling'"):
        profiler.top_terms("age")


def test_an_authors_profile_pools_their_documents(nlp, profiler):
    docs = list(nlp.pipe([BUSINESS, "The colour of the walls is a bit odd.", ""]))
    profile = profiler.profile_author(iter(docs))
    assert [guess["label"] for guess in profile.values()] == ["business", "uk"]
    assert profiler.profile_author(docs[::-1]) == profile
    assert profiler.profile_author(docs[:1]) == docs[0]._.profile
    assert profiler.profile_author([]) == docs[2]._.profile


@spacy.Language.component("test_quotes")
def mark_quotes(doc):
    start, end = doc.text.find("«"), doc.text.find("»") + 1
    doc._.opinions = [{"holder": "implicit", "statement": [[start, end]]}] if end else []
    return doc


@pytest.mark.parametrize("skip_quoted", [False, True])
def test_skip_quoted_in_training_and_prediction(rows, skip_quoted):
    nlp = spacy.blank("en")
    nlp.add_pipe("test_quotes")
    profiler = nlp.add_pipe("pdw_profiler", config={"skip_quoted": skip_quoted})
    quoting = [{**row, "text": f"{row['text']} «{row['trip']}quote»"} for row in rows]
    nlp.initialize(lambda: [make_example(nlp, row, ["trip"]) for row in quoting])
    assert nlp("businessquote")._.profile["trip"]["label"] == (None if skip_quoted else "business")
    assert bool(profiler.explain(nlp(f"«{BUSINESS}»"))["trip"]) != skip_quoted


def test_scores(nlp, rows):
    examples = [make_example(nlp, row, ["trip"]) for row in [*rows[:3], {"text": "", "trip": "business"}]]
    scores = nlp.evaluate(examples)
    assert scores["profile_accuracy"] == 0.75
    assert scores["profile_per_trait"]["trip"]["confusion"]["business"]["(no label)"] == 1
    assert nlp.evaluate([make_example(nlp, rows[0])])["profile_accuracy"] is None


@pytest.mark.parametrize(
    ("labelled", "message"),
    [
        ([("a x", None)], "no example has a label"),
        ([("a x", "a"), ("b x", "a")], "two different labels"),
        ([("a x", "a"), ("b x", "a"), ("c x", "b")], "two or more authors each"),
        ([("a", "a"), ("b", "a"), ("", "b"), ("d", "b")], "no term occurs in two"),
        ([(f"a {number}", number) for number in range(51)], "at most 50 groups"),
        ([("a", ["a"])], "a string or a number"),
    ],
)
def test_unusable_training_data(labelled, message):
    with pytest.raises(InputError, match=message):
        train([{"text": text, "trip": label} for text, label in labelled], views=[{"unit": "word"}])


def test_gold_in_the_wrong_shape(nlp):
    example = Example(nlp.make_doc("a"), nlp.make_doc("a"))
    example.reference._.profile = {"trip": "business"}
    with pytest.raises(InputError, match="must look like"):
        nlp.create_pipe("pdw_profiler").initialize(lambda: [example])


@pytest.mark.parametrize(
    "config",
    [
        {"threshold": 1.5},
        {"n_folds": 2},
        {"seed": -1},
        {"views": []},
        {"classifier": "svm"},
        {"representation": "bow"},
        {"normalize": False},
        {"term_weights": ["nothing.v1"]},
        {"term_weights": [], "first_order": False},
    ],
)
def test_bad_settings(nlp, config):
    with pytest.raises(SettingError):
        nlp.create_pipe("pdw_profiler", config=config)


def test_a_streamed_corpus_is_refused(rows):
    with pytest.raises(SettingError, match="only 100 examples"):
        train_stage("profiler", rows, overrides={"training.max_epochs": -1}, traits=["trip"])


def test_untrained(nlp):
    with pytest.raises(NotTrainedError):
        nlp.create_pipe("pdw_profiler")(nlp.make_doc("a"))


def test_every_saved_array_of_a_forest_is_checked(rows):
    profiler = train(rows, **CONFIGS["forest"]).get_pipe("pdw_profiler")
    state = profiler.get_state()
    trait = state["traits"]["trip"]
    for owner in (state["reader"]["views"][0], trait, trait["forest"]):
        for name, array in [item for item in owner.items() if isinstance(item[1], np.ndarray)]:
            for damaged in (array[:0], array.astype(np.complex64)):
                owner[name] = damaged
                with pytest.raises(ModelError):
                    profiler.set_state(state)
            owner[name] = array
    trait["forest"]["term_features"] += 2
    with pytest.raises(ModelError, match="term_features"):
        profiler.set_state(state)


def test_loading_and_predicting_import_nothing_heavy(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    script = (
        "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.profile['trip']['label'],"
        "{'sklearn', 'pandas', 'scipy.optimize', 'scipy.stats', 'dask'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path, BUSINESS], text=True) == "business set()\n"
