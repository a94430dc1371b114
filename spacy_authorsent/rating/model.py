"""A trained rater, and its one way of analysing reviews."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.checks import check_setting
from spacy_authorsent.errors import ModelError
from spacy_authorsent.jast.posterior import AuthorCounts, Posterior, Reading, sum_by_doc
from spacy_authorsent.jast.rules import by_likelihood, by_paper, lexical_choice
from spacy_authorsent.jast.settings import MAX_LEVELS, MAX_WORDS
from spacy_authorsent.jast.tables import Sizes
from spacy_authorsent.rating.aspects import AspectFigures, discussed_topics, named_topics
from spacy_authorsent.rating.cues import NEGATOR, SYMBOL, WORD, Cues, Marks
from spacy_authorsent.rating.effects import Effects
from spacy_authorsent.rating.head import Head, token_signals
from spacy_authorsent.rating.ordinal import check_values, expected_ratings, median_ratings
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Texts
from spacy_authorsent.rating.vocabulary import Vocabulary


class Analysis(NamedTuple):
    """A batch of reviews, read. The score is the baseline, the two parts and the tokens' contributions."""

    texts: Texts
    kept: np.ndarray | slice  # Which of the given tokens these are.
    marks: Marks
    reading: Reading
    aspects: np.ndarray  # (n_tokens,) the topics, where the review discusses them
    contributions: np.ndarray  # (n_tokens,)
    # The rest are (n_docs,).
    authors: np.ndarray
    author_parts: np.ndarray
    length_parts: np.ndarray
    scores: np.ndarray
    evidence: np.ndarray  # Content words and negators that training or the lexicon had something on.
    has_words: np.ndarray


class Verdicts(NamedTuple):
    values: np.ndarray  # (J,) the possible ratings
    probabilities: np.ndarray  # (n_docs, J)
    ratings: np.ndarray
    expected: np.ndarray


@dataclass(frozen=True)
class Rater:
    settings: RaterSettings  # As trained.
    cues: Cues
    vocabulary: Vocabulary
    posterior: Posterior
    level_ratings: np.ndarray  # (R,) what JAST's rating levels stand for
    values: np.ndarray  # (J,) the scale
    head: Head
    authors: Effects
    groups: Effects
    topic_names: list[str]
    n_seeded: int
    aspect_figures: AspectFigures
    validation_scores: dict[str, float | None]

    @cached_property
    def named_topics(self) -> np.ndarray:
        return named_topics(self.posterior)

    def analyse(self, texts: Texts, authors: Sequence[Hashable], groups: Sequence[Hashable]) -> Analysis:
        """An author who was not seen in training falls back on their group, or else on the population."""
        kept: np.ndarray | slice = slice(None)
        if self.settings.subjective_only:
            texts = texts.keep(kept := self.cues.subjective_tokens(texts))
        marks, numbers = self.cues.mark(texts), self.authors.encode(authors)
        codes = self.vocabulary.encode(texts, marks)
        reading = self.posterior.read(codes, texts.starts, numbers)
        aspects = discussed_topics(reading.tokens.topics, self.named_topics[codes], marks.docs)
        contributions, is_seen = self.head.ngram_contributions(texts, marks)
        contributions += self.head.signal_contributions(token_signals(texts, marks, reading))
        effects = np.where(numbers >= 0, self.authors.means[numbers], self.groups.means[self.groups.encode(groups)])
        author_parts, length_parts = self.head.scalars.author * effects, self.head.length_contributions(texts.lengths)
        is_evidence = (is_seen | (marks.sentiment != 0)) & ((marks.kinds == WORD) | (marks.kinds == NEGATOR))
        words, evidence, meaningful = sum_by_doc(
            np.array([contributions, is_evidence, marks.kinds < SYMBOL]).T, texts.starts
        ).T
        scores = self.head.scalars.baseline + author_parts + length_parts + words
        per_doc = (numbers, author_parts, length_parts, scores, evidence.astype(np.int64), meaningful > 0)
        return Analysis(texts, kept, marks, reading, aspects, contributions, *per_doc)

    def rate(self, analysis: Analysis, rule: str, lexical_margin: float) -> Verdicts:
        values = self.values if rule == "head" else self.level_ratings
        if rule == "head":
            probabilities = self.head.probabilities(analysis.scores, analysis.authors >= 0)
        elif rule == "likelihood":
            # Verdicts come late, and after "but". Lateness averages a third, so these average about 1.
            weights = analysis.marks.emphasis * 0.75 * (1 + analysis.marks.lateness)
            probabilities = by_likelihood(analysis.reading, analysis.texts.starts, weights)
        else:
            probabilities = by_paper(self.posterior, analysis.reading, analysis.texts.starts, analysis.authors)
        ratings = values[probabilities.argmax(axis=1)] if rule == "paper" else median_ratings(probabilities, values)
        if lexical_margin and len(values) > 1:
            balance = sum_by_doc(np.sign(analysis.marks.sentiment), analysis.texts.starts)
            is_close, choices = lexical_choice(probabilities, balance, lexical_margin)
            ratings = np.where(is_close, values[choices], ratings)
        return Verdicts(values, probabilities, ratings, expected_ratings(probabilities, values))

    def without_authors(self) -> "Rater":
        nobody = AuthorCounts(np.zeros(1, np.int64), np.zeros(0, np.uint16), np.zeros(0, np.int32))
        return replace(self, authors=Effects.empty(), posterior=replace(self.posterior, authors=nobody))

    def to_state(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "settings": asdict(self.settings),
            "cues": asdict(self.cues),
            "vocabulary": asdict(self.vocabulary),
            "posterior": self.posterior.to_state(),
            "head": self.head.to_state(),
            "authors": asdict(self.authors),
            "groups": asdict(self.groups),
            "aspect_figures": self.aspect_figures._asdict(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Rater":
        settings, vocabulary = RaterSettings(**state["settings"]), Vocabulary.from_state(state["vocabulary"])
        level_ratings = check_values("rating levels", state["level_ratings"], 1)
        values, authors = check_values("scale values", state["values"], 2), Effects.from_state(state["authors"])
        check_setting("the number of rating levels", len(level_ratings), 1, MAX_LEVELS)
        check_setting("the number of words", len(vocabulary), 1, 2 * MAX_WORDS + 1)
        check_setting("n_seeded", state["n_seeded"], 0, settings.n_topics)
        if len(state["topic_names"]) != settings.n_topics:
            raise ModelError(f"it does not name {settings.n_topics} topics")
        sizes = Sizes(len(vocabulary), settings.n_topics, settings.n_classes, len(level_ratings))
        return cls(
            settings,
            Cues.from_state(state["cues"]),
            vocabulary,
            Posterior.from_state(state["posterior"], settings, sizes, len(authors.names)),
            level_ratings,
            values,
            Head.from_state(state["head"], len(values)),
            authors,
            Effects.from_state(state["groups"]),
            list(map(str, state["topic_names"])),
            state["n_seeded"],
            AspectFigures.from_state(state["aspect_figures"], settings.n_topics),
            dict(state["validation_scores"]),
        )
