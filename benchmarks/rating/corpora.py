"""Rating corpora, tokenised once, and raters trained on them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from benchmarks.common import bootstrap, read_corpus
from spacy_authorsent.io.lexicon import read_lexicon
from spacy_authorsent.pipeline.examples import make_example
from spacy_authorsent.pipeline.jast_rater import JastRater
from spacy_authorsent.training.stages import stage_config

NAMES = ("polarity", "scale", "amazon", "wine")


class Outcome(NamedTuple):
    """Gold and predicted ratings. A review without a prediction gets the mean."""

    gold: np.ndarray
    ratings: np.ndarray
    expected: np.ndarray

    @classmethod
    def join(cls, outcomes: Sequence["Outcome"]) -> "Outcome":
        return cls(*map(np.concatenate, zip(*outcomes, strict=True)))

    def measure(self, metric: str, rows: Any = slice(None)) -> float:
        if metric == "RMSE":
            return float(np.sqrt(np.mean((self.expected[rows] - self.gold[rows]) ** 2)))
        errors = np.abs(self.ratings[rows] - self.gold[rows])
        return float(errors.mean() if metric == "MAE" else 100 * (errors < 1e-6).mean())

    def show(self, metric: str) -> str:
        return f"{self.measure(metric):#.{3 if metric == 'accuracy' else 4}g}"

    def with_interval(self, metric: str) -> str:
        low, high = bootstrap(lambda rows: self.measure(metric, rows), len(self.gold))
        return f"{self.show(metric)} ({low:#.3g} to {high:#.3g})"

    def change_from(self, base: "Outcome", metric: str) -> str:
        """The difference, with its paired bootstrap interval."""
        low, high = bootstrap(lambda rows: self.measure(metric, rows) - base.measure(metric, rows), len(self.gold))
        digits = 1 if metric == "accuracy" else 3
        return f"{self.measure(metric) - base.measure(metric):+.{digits}f} ({low:+.{digits}f} to {high:+.{digits}f})"


class Corpus:
    def __init__(self, data: Path, name: str) -> None:
        self.data, self.name = data, name
        self.nlp = spacy.blank("en", config={"nlp": {"tokenizer": stage_config("rater")["nlp"]["tokenizer"]}})
        self.train, self.test = self.read("train"), self.read("test")
        self.folds = np.array([row["fold"] for part in ("train", "test") for row in self.rows(part)])

    def rows(self, part: str) -> list[dict[str, Any]]:
        return read_corpus(self.data, f"ratings/{self.name}.{part}")

    def read(self, part: str) -> list[Example]:
        return [make_example(self.nlp, row) for row in self.rows(part)]

    def split(self, fold: int) -> tuple[list[Example], list[Example]]:
        """Fold 0 is the usual test split."""
        examples = list(zip(self.train + self.test, self.folds, strict=True))
        return [e for e, own in examples if own != fold], [e for e, own in examples if own == fold]

    def component(self, config: str = "rater", **settings: Any) -> JastRater:
        configured = {**stage_config(config)["components"]["jast_rater"], **settings}
        return self.nlp.create_pipe(configured.pop("factory"), config=configured)  # type: ignore[return-value]

    def fit(
        self,
        examples: Sequence[Example] | None = None,
        lexicon: Mapping[str, float] | None = None,
        config: str = "rater",
        **settings: Any,
    ) -> JastRater:
        rater = self.component(config, **settings)
        rater.initialize(lambda: examples or self.train, lexicon=None if lexicon is None else dict(lexicon))
        return rater

    def with_rule(self, rater: JastRater, rule: str) -> JastRater:
        other = self.component(rule=rule)
        other.rater = rater.rater
        return other

    def hu_liu(self) -> dict[str, float]:
        return read_lexicon(self.data / "lexicons/hu-liu", "latin-1")


def gold_ratings(examples: Sequence[Example]) -> np.ndarray:
    return np.array([example.reference._.rating for example in examples], np.float64)


def inputs(examples: Sequence[Example]) -> list[Doc]:
    return [example.predicted for example in examples]


def authors_of(examples: Sequence[Example]) -> list[str]:
    return [doc._.author for doc in inputs(examples)]


def token_lists(examples: Sequence[Example]) -> list[list[str]]:
    return [[token.lower_ for token in doc if not token.is_space] for doc in inputs(examples)]


def evaluate(rater: JastRater, examples: Sequence[Example]) -> Outcome:
    gold = gold_ratings(examples)
    guesses = np.array([(row["rating"], row["expected_rating"]) for row in rater.predict(inputs(examples))], np.float64)
    return Outcome(gold, *np.nan_to_num(guesses, nan=gold.mean()).T)
