import logging
import pickle

import pytest
import spacy

from spacy_authorsent.crf.schemes import SPELLINGS
from spacy_authorsent.errors import InputError, NotTrainedError, SettingError
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.training.stages import stage_config, train_stage

HOLDER = "components.opinion_holder."
TEXT = "The mayor praised the tram line on Monday. Clearly, the budget is a costly mistake."


def holders(doc):
    return [o["holder"] if isinstance(o["holder"], str) else doc.text[slice(*o["holder"])] for o in doc._.opinions]


def without_author(row):
    return {**row, "opinions": [o for o in row["opinions"] if o["holder"] != "author"], "author_labelled": False}


def test_learns_every_field(nlp, news, score):
    scores = score(nlp, news)
    for name in ("holder_span_f", "author_f", "opinion_f", "expression_f", "statement_overlap_f", "target_f"):
        assert scores[name] > 0.9, name
    assert scores["polarity_accuracy"] > 0.9 and scores["sentence_author_f"] > 0.9


def test_writes_records_spans_and_sentences(nlp):
    doc = nlp(TEXT)
    assert doc._.opinions[0] | {"score": 1} == {
        "holder": [0, 9],
        "sentence": [0, 42],
        "score": 1,
        "expression": [[10, 17]],
        "statement": [[18, 31]],
        "target": [[18, 31]],
        "polarity": "positive",
        "holder_name": "The mayor",
        "parent": None,
    }
    assert holders(doc) == ["The mayor", "author"]
    assert [span.text for span in doc.spans["holders"]] == ["The mayor"]
    assert [sentence._.author_opinion > 0.5 for sentence in doc.sents] == [False, True]


def test_a_long_document_gives_each_sentence_its_own_result(nlp):
    scores = [opinion["score"] for opinion in nlp(TEXT)._.opinions]
    assert [opinion["score"] for opinion in nlp(" ".join([TEXT] * 400))._.opinions] == scores * 400


def test_markup_is_not_read_as_words(nlp):
    doc = nlp("<p>The <b>mayor</b> praised the tram line on Monday.</p><p>Clearly, the budget is a costly mistake.</p>")
    assert holders(doc) == ["The <b>mayor", "author"]
    assert [o["score"] for o in doc._.opinions] == [o["score"] for o in nlp(TEXT)._.opinions]


@pytest.mark.parametrize("name", ["author_opinion", "opinion_holder"])
def test_each_works_alone_and_sourced_after_a_sentencizer(nlp, name):
    other = spacy.blank("en")
    other.add_pipe("sentencizer", config={"punct_chars": [";"]})
    other.add_pipe(name, source=nlp)
    _, doc = other.pipe(["Zyxqua.", TEXT.replace(". ", "; <br/> ")])
    assert len(list(doc.sents)) == 2
    if name == "opinion_holder":
        assert holders(doc) == ["The mayor", "author"]
    else:
        assert [sentence._.author_opinion > 0.5 for sentence in doc.sents] == [False, True]


def test_rows_without_author_labels_do_not_teach_never_the_author(train, news, score):
    mixed = news[:120] + [without_author(row) for row in news] * 2
    unflagged = [{**row, "author_labelled": True} for row in mixed]
    assert score(train(mixed, steps=120), news)["author_f"] > 0.9
    assert score(train(unflagged, steps=120), news)["author_f"] < 0.5


def test_without_any_author_label_the_author_is_unknown(train, news):
    doc = train([without_author(row) for row in news])(TEXT)
    assert holders(doc) == ["The mayor"]
    assert [sentence._.author_opinion for sentence in doc.sents] == [None, None]


@pytest.mark.parametrize("tag_set", SPELLINGS)
def test_the_papers_config_learns_with_each_tag_set(train, news, score, tag_set):
    nlp = train(news, {HOLDER + "model.tag_set": tag_set}, "opinions_paper", steps=40)
    assert score(nlp, news)["holder_accuracy"] > 0.9


@pytest.mark.parametrize("settings", [{"strategy": "A"}, {"chaid": "alone", "strategy": "labeller"}])
def test_the_papers_variants_survive_saving(train, news, score, tmp_path, settings):
    nlp = train(news * 3, {HOLDER + key: value for key, value in settings.items()}, "opinions_paper", steps=40)
    nlp.to_disk(tmp_path)
    assert score(nlp, news)["holder_accuracy"] > 0.6
    assert (
        spacy.load(tmp_path)(TEXT)._.opinions
        == pickle.loads(pickle.dumps(nlp))(TEXT)._.opinions
        == nlp(TEXT)._.opinions
    )


def test_a_strategy_needs_the_classifier(train, news):
    nlp = train(news, {"nlp.pipeline": ["opinion_holder"]}, "opinions_paper", steps=1)
    with pytest.raises(SettingError, match="needs author_opinion"):
        nlp(TEXT)


def test_listens_to_a_shared_tok2vec(train, news, score, tmp_path):
    nlp = train(news, {"components.tok2vec.model.depth": 1}, "opinions_tok2vec")
    nlp.to_disk(tmp_path)
    scores = score(spacy.load(tmp_path), news)
    assert scores["holder_span_f"] > 0.8 and scores["sentence_author_f"] > 0.8
    assert [doc._.opinions for doc in nlp.pipe(["", ""])] == [[], []]


@pytest.mark.parametrize("exclusive", [True, False])
def test_accepts_a_textcat_architecture(train, news, tmp_path, exclusive):
    model = {
        "@architectures": "spacy.TextCatBOW.v3",
        "exclusive_classes": exclusive,
        "ngram_size": 1,
        "no_output_layer": False,
        "length": 4096,
    }
    train(news, {"nlp.pipeline": ["author_opinion"], "components.author_opinion.model": model}).to_disk(tmp_path)
    assert [sentence._.author_opinion > 0.5 for sentence in spacy.load(tmp_path)(TEXT).sents] == [False, True]


def test_declared_annotations_must_be_there(train, news):
    with pytest.raises(InputError, match="annotations lists POS"):
        train(news, {HOLDER + "annotations": ["POS"]})
    config = {
        "model": {
            "@architectures": "authorsent.OpinionTagger.v1",
            "encoder": {"@architectures": "authorsent.HashedEncoder.v1", "features": ["parse"]},
        }
    }
    with pytest.raises(SettingError, match='"DEP" in annotations'):
        train(news, {HOLDER + "model": config["model"]})


def test_upstream_config_trains_on_a_frozen_pipeline(news, score):
    pytest.importorskip("en_core_web_sm")
    nlp = train_stage(
        "opinions_upstream",
        news[:40],
        news[40:50],
        {"training.max_steps": 31, "training.eval_frequency": 30, "training.optimizer.learn_rate": 0.02},
    )
    assert score(nlp, news[:40])["holder_span_f"] > 0.5
    assert nlp("<b>The mayor</b> praised it.")[-3].tag_


def test_any_language_trains_from_data_alone(train):
    people, verbs = ["Die Ministerin", "Herr Krause", "Der Verband", "Anna Vogel"], ["lobte", "kritisierte"]
    rows = [
        {"text": f"{opening}{person} {verb} den Plan.", "opinions": [{"holder": [len(opening), len(opening + person)]}]}
        for opening in ("", "Und ")
        for person in people
        for verb in verbs
    ] + [{"text": f"{person} fuhr nach Bonn.", "opinions": []} for person in people]
    doc = train(rows, {"nlp.lang": "de"})("Herr Krause fuhr nach Bonn. Anna Vogel lobte den Plan.")
    assert holders(doc) == ["Anna Vogel"]


def test_spacys_loop_calibrates_on_dev(news):
    # Half of the dev holders are withheld, so a calibrated model has to doubt the rest.
    dev = [{**row, "opinions": row["opinions"] * (index % 2)} for index, row in enumerate(news)]
    nlp = train_stage("opinions", news, dev, {"training.max_steps": 81, "training.eval_frequency": 80})
    scores = [o["score"] for row in news for o in nlp(row["text"])._.opinions if isinstance(o["holder"], list)]
    assert 0.3 < sum(scores) / len(scores) < 0.75


def test_misaligned_gold_is_counted(train, news, caplog):
    rows = [*news, {"text": "Okafor said  so.", "opinions": [{"holder": [0, 3], "target": [[12, 13]]}]}]
    with caplog.at_level(logging.WARNING, "spacy"):
        train(rows, {"nlp.pipeline": ["opinion_holder"]}, steps=0)
    assert ["1 of" in message for message in caplog.messages] == [True, True]
    assert "inside a token" in caplog.text and "cover no token" in caplog.text


def test_learns_operators_and_keeps_a_dictionary(train, news):
    rows = (
        news + [{"text": "Ann warbled that it rains.", "opinions": [{"holder": [0, 3], "expression": [[4, 11]]}]}] * 3
    )
    nlp = train(rows, {"initialize.components.opinion_holder.dictionary": {"titles": ["Warden"]}}, steps=0)
    restored = spacy.blank("en").add_pipe("opinion_holder").from_bytes(nlp.get_pipe("opinion_holder").to_bytes())
    assert "warbled" in dict(restored.dictionary)["operators"] and dict(restored.dictionary)["titles"] == ("Warden",)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("strategy", "C"), ("self_training", 2.0), ("annotations", ["LEMMA"]), ("model.tag_set", "BIO"),
     ("model.encoder.lstm_width", 30), ("model.encoder.depth", 99), ("model.encoder.features", ["nope"])],
)  # fmt: skip
def test_wrong_settings_are_refused(setting, value):
    with pytest.raises(SettingError, match=setting.split(".")[-1]):
        spacy.util.load_model_from_config(stage_config("opinions_paper", {HOLDER + setting: value}), auto_fill=True)


@pytest.mark.parametrize("name", ["author_opinion", "opinion_holder"])
def test_needs_training_and_labels(name):
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    with pytest.raises(NotTrainedError):
        nlp(TEXT)
    with pytest.raises(InputError, match="no opinion"):
        nlp.initialize(lambda: [make_example(nlp, {"text": TEXT, "opinions": []})])
