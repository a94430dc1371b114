import json

import numpy as np
import pytest
import spacy
import srsly
from spacy.language import Language
from spacy.training import Example

from spacy_authorsent.errors import InputError, ModelError, SettingError
from spacy_authorsent.pipeline.examples import make_doc, make_example
from spacy_authorsent.training.stages import train_stage

MIXED = "The room was dirty, but the staff were friendly and helpful."


@pytest.fixture(scope="module")
def rows(sample):
    return list(srsly.read_jsonl(sample / "reviews.jsonl"))


def train(rows, lang="en", before=(), initialize=None, **settings):
    nlp = spacy.blank(lang)
    for name in before:
        nlp.add_pipe(name)
    rater = nlp.add_pipe("jast_rater", config={"n_iter": 40, **settings})
    rater.initialize(lambda: (make_example(nlp, row) for row in rows), nlp=nlp, **initialize or {})
    return nlp


@pytest.fixture(scope="module")
def nlp(rows):
    return train(rows)


@pytest.fixture(scope="module")
def rater(nlp):
    return nlp.get_pipe("jast_rater")


def rate(nlp, text, author=None):
    return nlp(make_doc(nlp, {"text": text, "author": author}))


def correlation(nlp, rows):
    expected = [rate(nlp, row["text"], row["author"])._.expected_rating for row in rows]
    return np.corrcoef(expected, [row["rating"] for row in rows])[0, 1]


@pytest.mark.parametrize(("config", "least"), [("rater", 0.8), ("rater_paper", 0.2)])
def test_the_configs_train_with_spacys_loop(rows, config, least):
    overrides = {"components.jast_rater.n_iter": 40, "components.jast_rater.tilt": 0.8}
    assert correlation(train_stage(config, rows[:170], rows[170:], overrides), rows[170:]) > least


def test_outputs_are_consistent_plain_data(nlp):
    doc = rate(nlp, MIXED, "guest02")
    values, probabilities = np.transpose(doc._.rating_probs)
    aspects = {aspect["name"]: aspect for aspect in json.loads(json.dumps(doc._.aspects))}

    assert values.tolist() == [1, 2, 3, 4, 5]
    assert (probabilities.sum(), probabilities @ values) == pytest.approx((1, doc._.expected_rating))
    assert sum(aspect["weight"] for aspect in aspects.values()) == pytest.approx(1)
    assert aspects["service"]["sentiment"] > 0 > aspects["cleanliness"]["sentiment"]
    assert [MIXED[start:end] for start, end in aspects["cleanliness"]["evidence"]] == ["dirty"]
    assert (doc[3]._.topic, doc[3]._.topic_sentiment) == (aspects["cleanliness"]["topic"], -1)
    assert doc[0]._.topic is doc[0]._.topic_sentiment is None
    assert (doc._.author_known, doc._.rating_evidence) == (True, 5)


@pytest.mark.parametrize("text", ["", " \n", "?!", "<br/>"])
def test_a_text_without_words_has_no_rating(nlp, text):
    doc = nlp(text)
    assert (doc._.rating, doc._.expected_rating, doc._.rating_probs, doc._.aspects) == (None, None, None, [])


def test_unknown_words_and_authors_are_flagged(nlp):
    doc = rate(nlp, "Zxqv wvut", "stranger")

    assert (doc._.rating_evidence, doc._.author_known) == (0, False)
    assert doc._.expected_rating == nlp("Zxqv wvut")._.expected_rating == pytest.approx(3, abs=0.7)


def test_the_explanation_adds_up_to_the_score(nlp, rater, rows):
    for row in [*rows[:20], {"text": "Hmm, and so? It is."}, {"text": ""}]:
        parts = rater.explain(make_doc(nlp, row))
        total = sum(parts[key] for key in ("baseline", "author_bias", "length", "other_words"))

        assert total + sum(aspect["contribution"] for aspect in parts["aspects"]) == pytest.approx(parts["score"])
        assert parts["expected_rating"] == rate(nlp, row["text"], row.get("author"))._.expected_rating
        assert all(row["text"][w["start"] : w["end"]] == w["text"] for a in parts["aspects"] for w in a["words"])


def test_markup_is_not_words_and_keeps_offsets_true(nlp):
    doc = nlp("The <b>room</b> was&nbsp;dirty")
    evidence = {doc.text[start:end] for aspect in doc._.aspects for start, end in aspect["evidence"]}

    assert doc._.expected_rating == nlp("The room was dirty")._.expected_rating
    assert "dirty" in evidence <= {"room", "dirty"}


@pytest.mark.parametrize("rule", ["head", "likelihood", "paper"])
def test_every_rule_prefers_praise(rater, rule):
    nlp = spacy.blank("en")
    nlp.add_pipe("jast_rater", config={"rule": rule, "lexical_margin": 0.05}).from_bytes(rater.to_bytes())

    assert nlp("The staff were friendly and helpful.")._.rating > nlp("The staff were rude, the room dirty.")._.rating


def test_a_planted_harsh_author_is_found_despite_an_ordinary_mean(rows):
    harsh = [row | {"author": "harsh", "rating": row["rating"] - 2} for row in rows[:80] if row["rating"] >= 4]
    newcomer = [rows[0] | {"author": "new"}, rows[1] | {"author": "new", "rating": None}]
    nlp = train(rows[80:] + harsh + newcomer)
    table = {row["author"]: row for row in nlp.get_pipe("jast_rater").author_table()}

    assert max(table, key=lambda author: table[author]["harshness"]) == "harsh"
    assert 0.5 < table["harsh"]["harshness_low"] < table["harsh"]["harshness"] < table["harsh"]["harshness_high"]
    assert table["harsh"]["mean_rating"] == pytest.approx(np.mean([row["rating"] for row in harsh]))
    assert [table["new"][key] for key in ("n_reviews", "n_rated", "too_few_reviews")] == [2, 1, True]
    assert rate(nlp, MIXED, "harsh")._.expected_rating < nlp(MIXED)._.expected_rating - 0.5


def test_the_aspect_table(rater):
    table = {row["name"]: row for row in rater.aspect_table()}
    service = table["service"]

    assert [rater.topic_names[row["topic"]] for row in table.values()] == list(table)
    assert 0 < service["effect_low"] < service["effect"] < service["effect_high"]
    assert (
        "staff" in service["words"] and "friendly" in service["positive_words"] and "rude" in service["negative_words"]
    )
    assert service["positive_examples"] and not set(service["positive_examples"]) & set(service["negative_examples"])


def test_facets_rise_with_the_rating(rater):
    facets = rater.author_facets("guest02")
    (service,) = (facet["ratings"] for facet in facets if facet["name"] == "service")

    assert sum(facet["share"] for facet in facets) == pytest.approx(1)
    assert service[0]["liking"] < 0.5 < service[-1]["liking"]
    with pytest.raises(InputError, match="no author 'nobody'"):
        rater.author_facets("nobody")


def test_new_reviews_extend_a_saved_model(nlp, rows, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    rater = loaded.get_pipe("jast_rater")
    meals = [{"text": "Breakfast, coffee, dinner and bread: delicious.", "author": 17, "rating": 2}] * 15
    rater.add_reviews(make_example(loaded, row) for row in [*meals, rows[0]])
    rater.from_bytes(rater.to_bytes())
    before, after = (
        {row["author"]: row["n_reviews"] for row in p.get_pipe("jast_rater").author_table()} for p in (nlp, loaded)
    )

    assert after == before | {"17": 15, rows[0]["author"]: before[rows[0]["author"]] + 1}
    assert rate(loaded, MIXED, "17")._.expected_rating < loaded(MIXED)._.expected_rating - 0.5
    assert rater.author_facets("17")[0]["name"] == "food"
    assert rater.attribute(loaded(meals[0]["text"]), n=2)[0]["author"] == "17"
    with pytest.raises(InputError, match="off the scale"):
        rater.add_reviews([make_example(loaded, rows[0] | {"rating": 9})])


def test_anonymising_leaves_no_author_or_sentence(nlp, rater):
    other = spacy.blank("en")
    anonymous = other.add_pipe("jast_rater").from_bytes(rater.to_bytes())
    anonymous.anonymise()

    assert b"guest02" in rater.to_bytes() and b"guest02" not in anonymous.to_bytes()
    assert b"staff were" in rater.to_bytes() and b"staff were" not in anonymous.to_bytes()
    assert anonymous.author_table() == anonymous.attribute(other(MIXED)) == []
    assert other(MIXED)._.rating_probs == nlp(MIXED)._.rating_probs


@pytest.mark.parametrize(
    "convert",
    [lambda stars: int(stars > 3), lambda stars: stars / 2, lambda stars: 76 + 4 * stars, lambda stars: -1000 / stars],
    ids=["two classes", "half stars", "80 to 100", "uneven"],
)
def test_any_scale(rows, convert):
    converted = [row | {"rating": convert(row["rating"])} for row in rows]
    nlp = train(converted[:170])

    assert correlation(nlp, converted[170:]) > 0.7
    assert nlp.get_pipe("jast_rater").scale == (convert(1), convert(5))


@pytest.mark.parametrize(
    "options",
    [
        {"lang": "xx"},
        {"initialize": {"lexicon": {}, "aspect_seeds": {}}},
        {"bigrams": True, "subjective_only": True, "oversample": True, "topic_words": "content"},
        {"head_tokens": 2000},
        {"head_inputs": ["jast"]},
    ],
    ids=str,
)
def test_other_ways_to_train(rows, options):
    assert correlation(train(rows[:170], **options), rows[170:]) > 0.65


def test_some_ratings_are_enough(rows):
    partly = [row if number < 50 else row | {"rating": None} for number, row in enumerate(rows[:170])]
    assert correlation(train(partly), rows[170:]) > 0.7


def test_two_reviews_are_enough():
    nlp = train([{"text": "zig zig", "rating": 1}, {"text": "zag zag", "rating": 2}])
    assert (nlp("zig")._.rating, nlp("zag")._.rating) == (1, 2)


def test_unsupervised_training_reads_no_rating_and_follows_the_lexicon(rows):
    nlp = train(rows, unsupervised=True)
    unread = train([row | {"rating": "never read"} for row in rows], unsupervised=True)
    lexicon = {word: -score for word, score in nlp.get_pipe("jast_rater").trained.cues.lexicon.items()}
    flipped = train(rows, initialize={"lexicon": lexicon}, unsupervised=True, scale=[1, 5])

    assert unread(MIXED)._.rating_probs == nlp(MIXED)._.rating_probs
    assert (nlp.get_pipe("jast_rater").scale, flipped.get_pipe("jast_rater").scale) == ((0, 1), (1, 5))
    assert correlation(nlp, rows) > 0.6 and correlation(flipped, rows) < -0.6


def test_validation_scores_do_not_leak(rows):
    shuffled = np.random.default_rng(0).permutation([row["rating"] for row in rows]).tolist()
    noisy = [row | {"text": f"{row['text']} x{n}a x{n}a", "rating": shuffled[n]} for n, row in enumerate(rows)]

    assert train(noisy).get_pipe("jast_rater").validation_scores["rating_rmse"] > 0.95 * np.std(shuffled)


def test_a_users_seeds_name_the_first_topics(rows):
    nlp = train(rows, initialize={"aspect_seeds": {"sleep": ["Bed", "quiet"], "meals": ["breakfast", "unseen"]}})

    assert nlp.get_pipe("jast_rater").topic_names[:2] == ["sleep", "meals"]
    assert [token._.topic for token in nlp("bed breakfast")] == [0, 1]


@Language.component("test_rater_upstream")
def mark_quotes_and_groups(doc):
    start, end = doc.text.find("<<"), doc.text.find(">>")
    doc._.opinions = [{"holder": [0, 4], "statement": [[start, end + 2]]}] if start >= 0 else []
    doc._.profile = {"kind": {"label": "grump" if "Well" in doc.text else "other"}}
    return doc


def test_quoted_words_can_be_skipped(rows):
    skipping, reading = (train(rows, before=["test_rater_upstream"], skip_quoted=skip) for skip in (True, False))
    text = "They said << terrible, rude, dirty, stale >> . I loved it."

    assert skipping(text)._.expected_rating == skipping("They said . I loved it.")._.expected_rating
    assert skipping(text)._.expected_rating > reading(text)._.expected_rating + 0.5
    assert skipping("<< terrible >>")._.rating is not None


def test_an_unknown_author_falls_back_on_their_profile_group(rows):
    grumpy = [row | {"text": "Well " + row["text"], "rating": row["rating"] - 2} for row in rows if row["rating"] > 3]
    everyone = rows + [row | {"author": f"grump{n % 9}"} for n, row in enumerate(grumpy)]
    nlp = train(everyone, before=["test_rater_upstream"], fallback_trait="kind", head_inputs=["lexicon", "author"])
    grump, other = (nlp.get_pipe("jast_rater").explain(nlp(start + MIXED)) for start in ("Well ", "Then "))

    assert grump["author_bias"] < other["author_bias"] - 0.5
    assert not grump["author_known"]


@pytest.mark.parametrize(
    ("change", "options", "error", "message"),
    [
        ({"rating": None}, {}, InputError, "no review has a rating"),
        ({"rating": 4}, {}, InputError, "every rating is 4"),
        ({"rating": "good"}, {}, InputError, "must be a number"),
        ({"text": "..."}, {}, InputError, "no reviews with words"),
        ({}, {"scale": [1, 3]}, InputError, "off the scale"),
        ({}, {"unsupervised": True, "lang": "xx"}, InputError, "lexicon"),
        ({}, {"initialize": {"aspect_seeds": {"x": ["unseen"]}}}, SettingError, "aspect 'x'"),
        ({}, {"initialize": {"lexicon": {"good": float("nan")}}}, SettingError, "score for 'good'"),
        ({}, {"scale": [5, 1]}, SettingError, "low to high"),
        ({}, {"scale": [0, 1, 0]}, SettingError, "step"),
        ({}, {"head_inputs": ["magic"]}, SettingError, "head_inputs"),
        ({}, {"rule": "vote"}, SettingError, "rule"),
    ],
)
def test_clear_errors(rows, change, options, error, message):
    with pytest.raises(error, match=message):
        train([row | change for row in rows[:20]], **options)


def test_scores_are_withheld_when_the_reader_dropped_the_authors(nlp, rows):
    examples = [make_example(nlp, row) for row in rows[:10]]
    assert nlp.evaluate(examples)["rating_mae"] < 0.5

    with pytest.warns(UserWarning, match="without their authors"):
        scores = nlp.evaluate([Example(nlp.make_doc(example.text), example.reference) for example in examples])
    assert scores["rating_mae"] is None


@pytest.mark.parametrize(
    ("path", "damage"),
    [
        ("posterior.word_cells", lambda cells: cells + np.uint32(10**8)),
        ("posterior.word_counts", lambda counts: -counts),
        ("posterior.authors.cells", lambda cells: cells + np.uint16(60_000)),
        ("posterior.authors.starts", lambda starts: starts[::-1]),
        ("posterior.hints.seed_topic", lambda topics: topics + np.int16(500)),
        ("posterior.pooled", lambda counts: counts + 1),
        ("vocabulary.words", lambda words: words[1:]),
        ("settings.n_topics", lambda n: n + 100),
        ("settings.n_classes", lambda n: n + 10),
        ("level_ratings", lambda levels: levels[:2]),
        ("head.weights", lambda weights: weights * np.nan),
        ("authors.names", lambda names: names[1:]),
    ],
)
def test_a_damaged_state_is_refused(rater, path, damage):
    copy = spacy.blank("en").add_pipe("jast_rater").from_bytes(rater.to_bytes())
    state = copy.get_state()
    *parents, last = path.split(".")
    part = state["rater"]
    for key in parents:
        part = part[key]
    part[last] = damage(part[last])

    with pytest.raises(ModelError):
        copy.set_state(state)
