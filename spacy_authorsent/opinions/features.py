"""Feature templates for words, and the columns that they read."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from spacy_authorsent.checks import check_choice
from spacy_authorsent.crf.hashing import Templates, hash_features, parse_templates
from spacy_authorsent.errors import SettingError
from spacy_authorsent.lang.marks import Mark
from spacy_authorsent.lang.words import Part, Sentiment
from spacy_authorsent.opinions.words import Sentences

NEAR = 3
DISTANCE_BINS = np.array([1, 2, 3, 4, 6, 10])

# Table 2 of Ku, Lee and Chen (2009), then the context and opinion features of its section 3.3.
PAPER_COLUMNS = (
    "word part is_pronoun is_noun entity after_quote before_colon near_start sentence_length position percent "
    "verb verb_tag verb_is_operator is_operator near_positive near_neutral near_negative"
)
FEATURE_SETS = {
    "forms": "word stem prefix suffix ending shape",
    "classes": "operator role part entity sentiment quoted",
    "phrases": "word&quoted stem word[-1]&word role[-1]&part&role[+1] part[-1]&part&sentiment&quoted "
    "operator&part&quoted role&quoted",
    "window": "word[-2] word[-1] word[+1] word[+2] word[-1]&word word&word[+1] shape[-1] shape[+1] "
    "part[-1]&part part&part[+1] part&operator[+1] part&operator[+2] operator[-1]&part "
    "suffix[-1] suffix[+1] role[-1] role[+1] role[-1]&role role&role[+1] role&entity[+1] role[-1]&entity "
    "entity[-1]&entity entity&entity[+1] operator[+1] operator[-1] word[-1]&part part&word[+1] suffix&cue_distance "
    "part[-1]&part&part[+1] mark[-1]&part clause_word&part entity&cue_distance role&clause_position",
    "paper": f"{PAPER_COLUMNS} word&verb word[-1] word[+1] part[-1] part[+1] part&verb_is_operator&verb_side",
    "chaid": "chaid chaid[-1]&chaid&chaid[+1]",
    "cues": "cue_distance cue_distance&part cue_distance&role cue cue&cue_distance clause_position&part clause_word",
    "tags": "tag",
    "parse": "dep dep&head_operator dep&head",
}


def templates_for(feature_sets: Iterable[str]) -> Templates:
    names = list(feature_sets)
    if not names:
        raise SettingError("features must name at least one feature set")
    for name in names:
        check_choice("each of features", name, FEATURE_SETS)
    return parse_templates(tuple(dict.fromkeys(" ".join(FEATURE_SETS[name] for name in names).split())))


def hash_words(sentences: Sentences, templates: Templates) -> np.ndarray:
    """(n_words, n_templates) slots."""
    return hash_features(templates, [column(sentences, name) for name in templates.columns], sentences.bounds)


def column(sentences: Sentences, name: str) -> np.ndarray:
    """(n_words,) non-negative integers, worked out once a batch."""
    columns = sentences.words.columns
    if name not in columns:
        if name not in DERIVED:
            needed = {"chaid": 'chaid = "stacked"', "tag": '"TAG" in annotations'}.get(name, '"DEP" in annotations')
            raise SettingError(f"the model's features need the component to have {needed}")
        columns[name] = DERIVED[name](sentences)
    return columns[name]


def _position(sentences: Sentences) -> np.ndarray:
    return np.arange(len(sentences.words)) - sentences.bounds[sentences.of_word]


def _neighbour_is(marks: tuple[int, ...], offset: int, sentences: Sentences) -> np.ndarray:
    same_sentence = np.diff(sentences.of_word) == 0
    matches = np.isin(column(sentences, "mark"), marks)
    found = np.zeros(len(matches), bool)
    if offset < 0:
        found[1:] = matches[:-1] & same_sentence
    else:
        found[:-1] = matches[1:] & same_sentence
    return found


def nearest(sentences: Sentences, flags: np.ndarray) -> np.ndarray:
    """(n_words,) the nearest flagged word of the same sentence, the later one on a tie; -1 if there is none."""
    here, far = np.arange(len(flags)), 2 * len(flags)
    before = np.maximum.accumulate(np.where(flags, here, -far))
    after = np.minimum.accumulate(np.where(flags, here, far)[::-1])[::-1]
    before[before < sentences.bounds[sentences.of_word]] = -far
    after[after >= sentences.bounds[sentences.of_word + 1]] = 2 * far
    found = np.where(after - here <= here - before, after, before)
    return np.where((found >= 0) & (found < len(flags)), found, -1)


def _of_verb(name: str, sentences: Sentences) -> np.ndarray:
    verbs = column(sentences, "verb_index")
    values = sentences.words.columns.get(name, column(sentences, "suffix"))
    return np.where(verbs >= 0, values[verbs], 0)


def _verb_side(sentences: Sentences) -> np.ndarray:
    verbs = column(sentences, "verb_index")
    return np.where(verbs >= 0, np.clip(verbs - np.arange(len(verbs)), -NEAR, NEAR) + NEAR + 1, 0)


def _near(kinds: tuple[int, ...], sentences: Sentences) -> np.ndarray:
    found = nearest(sentences, np.isin(column(sentences, "sentiment"), kinds))
    return (found >= 0) & (np.abs(found - np.arange(len(found))) <= NEAR)


def _next_cue(sentences: Sentences) -> np.ndarray:
    """(n_words,) the next operator in the same clause, or -1."""
    n_words, clauses = len(sentences.words), column(sentences, "clause_start")
    operators = np.where(column(sentences, "operator"), np.arange(n_words), n_words - 1)
    following = np.minimum.accumulate(np.append(operators[1:], n_words - 1)[::-1])[::-1]
    is_cue = (column(sentences, "operator")[following] > 0) & (following > np.arange(n_words))
    return np.where(is_cue & (clauses[following] == clauses), following, -1)


def _clause_start(sentences: Sentences) -> np.ndarray:
    opens = column(sentences, "position") == 0
    opens[1:] |= np.isin(column(sentences, "mark")[:-1], (Mark.COMMA, Mark.COLON))
    return np.maximum.accumulate(np.arange(len(opens)) * opens)


def _cue_distance(sentences: Sentences) -> np.ndarray:
    cues = column(sentences, "cue_index")
    return np.where(cues >= 0, DISTANCE_BINS.searchsorted(cues - np.arange(len(cues)), "right"), 0)


DERIVED: dict[str, Callable[[Sentences], np.ndarray]] = {
    "quoted": lambda s: s.quotations > 0,
    "is_pronoun": lambda s: column(s, "part") == Part.PRON,
    "is_noun": lambda s: np.isin(column(s, "part"), (Part.NOUN, Part.PROPN)),
    "is_operator": lambda s: column(s, "operator") > 0,
    "after_quote": partial(_neighbour_is, (Mark.CLOSING_QUOTE, Mark.STRAIGHT_QUOTE, Mark.CLOSING_BRACKET), -1),
    "before_colon": partial(_neighbour_is, (Mark.COLON,), 1),
    "position": _position,
    "near_start": lambda s: column(s, "position") < NEAR,
    "sentence_length": lambda s: s.lengths[s.of_word] // 5,
    "percent": lambda s: 10 * column(s, "position") // s.lengths[s.of_word],
    "clause_start": _clause_start,
    "clause_position": lambda s: np.minimum(np.arange(len(s.words)) - column(s, "clause_start"), NEAR),
    "clause_word": lambda s: column(s, "word")[column(s, "clause_start")],
    "cue_index": _next_cue,
    "cue": lambda s: column(s, "stem")[column(s, "cue_index")] * (column(s, "cue_index") >= 0),
    "cue_distance": _cue_distance,
    "verb_index": lambda s: nearest(s, column(s, "part") == Part.VERB),
    "verb": partial(_of_verb, "stem"),
    # Without a tagger, a verb's suffix stands in for its tag.
    "verb_tag": partial(_of_verb, "tag"),
    "verb_is_operator": lambda s: _of_verb("operator", s) > 0,
    "verb_side": _verb_side,
    "near_positive": partial(_near, (Sentiment.POSITIVE, Sentiment.VERY_POSITIVE)),
    "near_neutral": partial(_near, (Sentiment.NEUTRAL,)),
    "near_negative": partial(_near, (Sentiment.NEGATIVE, Sentiment.VERY_NEGATIVE)),
}
