import numpy as np
import pytest
from scipy import special, stats

from spacy_authorsent.crf.inference import Chain
from spacy_authorsent.crf.schemes import get_scheme
from spacy_authorsent.errors import ModelError
from spacy_authorsent.opinions import chaid
from spacy_authorsent.opinions.annotators import merge_annotations
from spacy_authorsent.opinions.calibration import Calibration
from spacy_authorsent.opinions.evidence import Evidence
from spacy_authorsent.opinions.features import column
from spacy_authorsent.opinions.holders import choose_by_strategy, labelled_holders
from spacy_authorsent.opinions.losses import self_labelled
from spacy_authorsent.opinions.metrics import error_type
from spacy_authorsent.opinions.sentence_features import sentence_features


def holder_chain(head_scores, bounds):
    emissions = np.column_stack([np.zeros(len(head_scores)), head_scores, np.full(len(head_scores), -20)])
    return Chain(get_scheme("HIO"), emissions, np.zeros((4, 4)), np.array(bounds))


def test_chaid_merges_alike_categories_and_adjusts_scipys_p_value():
    groups, log_p = chaid.merge_categories(np.array([10.0, 60, 12, 58]), np.full(4, 100))
    assert groups.tolist() == [0, 1, 0, 1]
    p_value = stats.chi2_contingency([[22, 178], [118, 82]], correction=False).pvalue
    assert log_p == pytest.approx(np.log(p_value * special.stirling2(4, 2)), abs=0.02)


def test_chaid_finds_a_rule_ignores_noise_and_refuses_a_loop():
    table = np.random.default_rng(0).integers(4, size=(3, 4000)).astype(np.uint64)
    truth = (table[0] < 2) & (table[2] == 3)
    tree = chaid.fit_tree(table, truth)
    assert np.array_equal(tree.predict(table) > 0.5, truth) and set(tree.tests) == {chaid.LEAF, 0, 2}
    assert tree.predict(np.full((3, 1), 99, np.uint64)) < 0.5
    with pytest.raises(ModelError, match="tree"):
        chaid.Tree.from_state({**tree._asdict(), "children": tree.children * 0})


def test_chaid_joins_nouns_and_conjunctions(read):
    sentences = read("Then President Wahid and Clinton praised the plan").sentences
    spans, _ = chaid.join_phrases(sentences, np.array([0.1, 0.1, 0.9, 0.1, 0.1, 0.1, 0.1, 0.1]))
    assert [sentences.words.text(*span) for span in spans] == ["President Wahid and Clinton"]


def test_word_features_of_a_worked_example(read):
    sentences = read('"Great," Okafor said. Rain.').sentences
    assert column(sentences, "verb_is_operator").tolist() == [True] * 7 + [False] * 2
    assert np.flatnonzero(column(sentences, "after_quote"))[-1] == 4
    assert np.flatnonzero(column(sentences, "near_positive")).tolist() == [0, 1, 2, 3, 4]
    assert column(sentences, "cue_distance")[3:6].tolist() == [2, 1, 0]


def test_sentence_features_count_first_person_and_clauses(read):
    features = sentence_features(read("I think, I do, that we won!").sentences)[0]
    assert np.expm1(features[[10, 11, 27, 28]]) == pytest.approx([2, 1, 10, 3])


@pytest.mark.parametrize(
    ("strategy", "is_author", "labelled", "expected"),
    [("A", True, True, "author"), ("A", False, True, (1, 2)), ("A", False, False, "author"),
     ("B", True, True, (1, 2)), ("B", True, False, "author"), ("B", False, False, (1, 2))],
)  # fmt: skip
def test_strategies_follow_the_papers_flowcharts(read, strategy, is_author, labelled, expected):
    chains = {"holder": holder_chain([-9, 3 if labelled else -6, -9], [0, 3])}
    classes = np.array([[0.8, 0.2] if is_author else [0.2, 0.8]])
    evidence = Evidence(read("So Ann says").sentences, chains, None, None, classes, {"holder", "author"})
    (chosen,) = choose_by_strategy(strategy, evidence, Calibration(), labelled_holders(evidence))
    assert [opinion.holder for opinion in chosen] == [expected]


def test_self_training_takes_only_confident_unannotated_sentences_with_a_holder():
    chain = holder_chain([5, -9, 0.2, -9, -9, -9, 5, -9], [0, 2, 4, 6, 8])
    allowed = np.ones((8, 3), bool)
    allowed[6:] = [True, False, False]
    expected = allowed.copy()
    expected[:2] = [[False, True, False], [True, False, False]]
    assert np.array_equal(self_labelled(chain, allowed, 0.7), expected)


ANN, BO, AUTHOR = [{"holder": [0, 3]}], [{"holder": [5, 7]}], [{"holder": "author"}]


@pytest.mark.parametrize(
    ("votes", "agreement", "disputed", "expected"),
    [
        ([ANN, ANN, []], "lenient", "author", ANN),
        ([ANN, ANN, []], "strict", "author", None),
        ([ANN, [], []], "lenient", "author", []),
        ([ANN, BO, BO], "strict", "author", BO),
        ([AUTHOR, AUTHOR, AUTHOR], "strict", "drop", AUTHOR),
        ([ANN, AUTHOR, AUTHOR], "strict", "author", AUTHOR),
        ([ANN, AUTHOR, AUTHOR], "strict", "other", ANN),
        ([ANN, AUTHOR, AUTHOR], "strict", "drop", None),
    ],
)
def test_merges_annotators(votes, agreement, disputed, expected):
    merged = merge_annotations(
        dict(enumerate(votes)), author_labelled=True, agreement=agreement, disputed_author=disputed
    )
    assert merged.opinions == expected


@pytest.mark.parametrize(
    ("proposed", "kind"),
    [((7, 8), "unrelated"), ((0, 6), "one_extra_word"), ((0, 8), "extra_words"), ((0, 3), "title_only"),
     ((0, 2), "modifier_only"), ((3, 5), "incomplete")],
)  # fmt: skip
def test_error_types(read, proposed, kind):
    assert (
        error_type(proposed, (0, 5), read("The famous leader Ann Lee yesterday told reporters").sentences.words) == kind
    )
