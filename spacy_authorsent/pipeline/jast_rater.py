"""The `jast_rater` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import SettingError
from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.lang.sentiment import aspect_domains
from spacy_authorsent.pipeline.base import Component
from spacy_authorsent.pipeline.rater_examples import EXAMPLE_KEYS, clearest_examples
from spacy_authorsent.pipeline.rater_inputs import DocReader, as_name
from spacy_authorsent.pipeline.saving import State
from spacy_authorsent.pipeline.upstream import training_inputs
from spacy_authorsent.rating import tables
from spacy_authorsent.rating.cues import Cues
from spacy_authorsent.rating.explanation import aspect_records, explain_score, token_columns
from spacy_authorsent.rating.model import Analysis, Rater
from spacy_authorsent.rating.settings import RaterSettings
from spacy_authorsent.rating.texts import Reviews

Row = dict[str, Any]
EXAMPLE_TOKENS = 300_000  # The aspect table's examples come from this much of the training text.


class JastRater(Component, Pipe):
    """Rates a review given its author, and says which aspects and words led to the rating."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: RaterSettings,
        *,
        skip_quoted: bool,
        fallback_trait: str | None,
        scorer: Callable[..., Row] | None,
    ) -> None:
        check_choice("skip_quoted", skip_quoted, [True, False])
        register_extensions()
        self.name, self.settings, self.scorer = name, settings, scorer
        self.reader = DocReader(nlp.tokenizer, skip_quoted, fallback_trait)
        self.lang, self.stop_words = nlp.lang or "xx", sorted(nlp.Defaults.stop_words)
        self.rater: Rater | None = None
        self.examples: list[dict[str, list[str]]] = []

    @property
    def is_trained(self) -> bool:
        return self.rater is not None

    @property
    def trained(self) -> Rater:
        self.require_trained()
        assert self.rater is not None
        return self.rater

    @property
    def scale(self) -> tuple[float, float]:
        """The lowest and the highest rating."""
        return self.trained.values[0].item(), self.trained.values[-1].item()

    @property
    def topic_names(self) -> list[str]:
        return list(self.trained.topic_names)

    @property
    def validation_scores(self) -> dict[str, float | None]:
        """The head's scores on the training reviews, each rated by fits that left it out."""
        return dict(self.trained.validation_scores)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: dict[str, float] | None = None,
        aspect_seeds: dict[str, list[str]] | None = None,
        checkpoint: str | Path | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Train on all the examples. `lexicon` and `aspect_seeds` replace the language's own; {} means none."""
        # Training needs scipy, which prediction should not have to import.
        from spacy_authorsent.rating.training import train_rater

        if nlp is not None and nlp.config["training"].get("max_epochs") == -1:
            raise SettingError(f"'{self.name}' learns from all examples at once, so max_epochs cannot be -1")
        cues, shown = Cues.of_language(self.lang, self.stop_words, lexicon), list[Doc]()
        self.rater = train_rater(
            self._reviews(get_examples(), nlp, self.settings, shown),
            self.settings,
            cues,
            seeds=aspect_seeds,
            domains=list(aspect_domains(self.lang).values()),
            checkpoint=Path(checkpoint) if checkpoint else None,
            scheduler=scheduler,
        )
        if checkpoint:
            Path(checkpoint).unlink()
        self.examples = clearest_examples(self.pipe(doc.copy() for doc in shown), self.settings.n_topics)

    def add_reviews(self, examples: Iterable[Example], *, nlp: Language | None = None) -> None:
        """Learn new authors, and more about known ones, from rated or unrated reviews.

        Pass `nlp` for the components before this one to run on them, as in training.
        """
        from spacy_authorsent.rating.training import extend_rater

        reviews = self._reviews(examples, nlp, self.trained.settings, [])
        if reviews.texts.n_docs:
            self.rater = extend_rater(self.trained, reviews)

    def predict(self, docs: Sequence[Doc]) -> list[Row]:
        """Each Doc's extension values, by name."""
        rater = self.trained
        analysis, spans = self._analyse(rater, docs)
        verdicts = rater.rate(analysis, self.settings.rule, self.settings.lexical_margin)
        values = verdicts.values.tolist()
        columns = {
            "rating": verdicts.ratings.tolist(),
            "expected_rating": verdicts.expected.tolist(),
            "rating_probs": [list(map(list, zip(values, row, strict=True))) for row in verdicts.probabilities.tolist()],
            "rating_evidence": analysis.evidence.tolist(),
            "author_known": (analysis.authors >= 0).tolist(),
            "aspects": aspect_records(rater, analysis, spans),
            "token_topics": token_columns(analysis, spans),
        }
        wordless = {"rating": None, "expected_rating": None, "rating_probs": None}
        return [
            dict(zip(columns, row, strict=True)) | ({} if has_words else wordless)
            for has_words, *row in zip(analysis.has_words.tolist(), *columns.values(), strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[Row]) -> None:
        for doc, values in zip(docs, predictions, strict=True):
            extensions = doc._
            for name, value in values.items():
                extensions.set(name, value)

    def explain(self, doc: Doc) -> Row:
        """The head's `score` as `baseline + author_bias + length + other_words` plus each aspect's contribution."""
        ratings = {key: value for key, value in self.predict([doc])[0].items() if key in ("rating", "expected_rating")}
        return ratings | explain_score(self.trained, *self._analyse(self.trained, [doc]), doc.text)

    def attribute(self, doc: Doc, n: int = 5) -> list[Row]:
        """The `n` known authors likeliest to have written the text."""
        check_setting("n", n, 1, 10**9)
        return tables.likely_authors(self.trained, self._analyse(self.trained, [doc])[0].texts, n)

    def aspect_table(self) -> list[Row]:
        """A row a topic, the most influential in the training reviews first."""
        rows = [
            row | deepcopy(more) for row, more in zip(tables.aspect_table(self.trained), self.examples, strict=True)
        ]
        return sorted(rows, key=tables.by_influence)

    def author_table(self) -> list[Row]:
        """A row a known author. Harshness is how far they rate below what their words suggest."""
        return tables.author_table(self.trained)

    def author_facets(self, author: str) -> list[Row]:
        """What one author cares about, and how much they like each aspect at each rating."""
        return tables.author_facets(self.trained, as_name(author))

    def anonymise(self) -> None:
        """Forget every author and example sentence, keeping what the population taught."""
        self.rater = self.trained.without_authors()
        self.examples = [{key: [] for key in row} for row in self.examples]

    def get_state(self) -> State:
        return {"rater": self.trained.to_state(), "examples": self.examples}

    def set_state(self, state: State) -> None:
        rater = Rater.from_state(state["rater"])
        rows = zip(state["examples"], rater.topic_names, strict=True)
        self.examples = [{key: list(map(str, row[key])) for key in EXAMPLE_KEYS} for row, _ in rows]
        self.rater = rater

    def _analyse(self, rater: Rater, docs: Sequence[Doc]) -> tuple[Analysis, Any]:
        texts, spans = self.reader.read(docs)
        analysis = rater.analyse(texts, [as_name(doc._.author) for doc in docs], list(map(self.reader.group, docs)))
        return analysis, spans[analysis.kept]

    def _reviews(
        self, examples: Iterable[Example], nlp: Language | None, settings: RaterSettings, shown: list[Doc]
    ) -> Reviews:
        """Also collects the first few inputs in `shown`."""

        def pairs() -> Iterator[tuple[Doc, Doc]]:
            n_tokens, annotate = 0, self.reader.skip_quoted or self.reader.fallback_trait is not None
            for doc, reference in training_inputs(examples, nlp, self.name, annotate=annotate):
                n_tokens += len(doc) + 20
                if n_tokens < EXAMPLE_TOKENS:
                    shown.append(doc)
                yield doc, reference

        return self.reader.reviews(pairs(), with_ratings=not settings.unsupervised)
