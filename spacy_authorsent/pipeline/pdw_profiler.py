"""The `pdw_profiler` component: Docs to texts, and probabilities to `doc._.profile`."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_authorsent.checks import check_choice, check_setting
from spacy_authorsent.errors import InputError, ModelError, SettingError
from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.pdw.cluster import dask_engine
from spacy_authorsent.pdw.model import Label, ProfileModel
from spacy_authorsent.pdw.scores import profile_scores, trait_scores
from spacy_authorsent.pdw.settings import Settings
from spacy_authorsent.pdw.shards import LocalEngine
from spacy_authorsent.pdw.views import MAX_TERMS, Wording, digest
from spacy_authorsent.pdw.weights import TermWeight
from spacy_authorsent.pipeline.base import Component
from spacy_authorsent.pipeline.examples import gold_row
from spacy_authorsent.pipeline.markup import strip_markup
from spacy_authorsent.pipeline.saving import State
from spacy_authorsent.pipeline.text import doc_text
from spacy_authorsent.pipeline.upstream import quoted_ranges, text_around, training_inputs
from spacy_authorsent.progress import track

Profile = dict[str, dict[str, Any]]


class PDWProfiler(Component, Pipe):
    """Guesses any traits of a text's author that it was given labels for."""

    def __init__(
        self,
        name: str,
        *,
        settings: Settings,
        wording: Wording,
        threshold: float,
        skip_quoted: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        check_setting("threshold", threshold, 0.0, 1.0)
        register_extensions()
        self.name = name
        self.settings = settings
        self.wording = wording
        self.threshold = threshold
        self.skip_quoted = skip_quoted
        self.scorer = scorer
        self.validation_scores: dict[str, Any] = {}
        self._model: ProfileModel | None = None

    @property
    def is_trained(self) -> bool:
        return self._model is not None

    @property
    def traits(self) -> dict[str, list[Label]]:
        """Each trait's labels."""
        return {name: list(trait.labels) for name, trait in self._trained.traits.items()}

    @property
    def _trained(self) -> ProfileModel:
        self.require_trained()
        assert self._model is not None
        return self._model

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Learn every trait in the references' `._.profile`, on the Dask cluster at `scheduler` if given."""
        # Only training needs scikit-learn, which takes a second to import.
        from spacy_authorsent.pdw.training import train_profiler

        if nlp is not None and nlp.config["training"]["max_epochs"] == -1:
            raise SettingError(f"with training.max_epochs = -1, '{self.name}' would learn from only 100 examples")
        with dask_engine(scheduler) if scheduler else nullcontext(LocalEngine()) as engine:
            texts, authors, gold = [], [], []
            inputs = training_inputs(get_examples(), nlp, self.name, annotate=self.skip_quoted)
            for doc, reference in track(inputs, "Reading", unit="texts"):
                if labels := _gold_labels(reference):
                    texts.append(self._text(doc) if len(doc) else _plain(gold_row(reference).get("text", "")))
                    authors.append(_split_key(reference, texts[-1]))
                    gold.append(labels)
            if not gold:
                raise InputError(
                    f"no example has a label for '{self.name}': name the columns with --traits, or with "
                    "corpora.train.traits in the config, or set the reference Docs' ._.profile"
                )
            traits = dict.fromkeys(trait for labels in gold for trait in labels)
            by_trait = {trait: [labels.get(trait) for labels in gold] for trait in traits}
            self._model, scores = train_profiler(texts, authors, by_trait, self.settings, self.wording, engine)
        self.validation_scores = profile_scores(scores)

    def predict(self, docs: Sequence[Doc]) -> list[Profile]:
        return self._profiles([self._text(doc) for doc in docs])

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Profile]) -> None:
        for doc, profile in zip(docs, predictions, strict=True):
            doc._.profile = profile

    def profile_author(self, docs: Iterable[Doc]) -> Profile:
        """One profile from all of an author's documents, read as one text.

        Multiplying their probabilities would count the writer's quirks afresh in each, and end in certainty.
        """
        # Sorted, since n-grams cross the joins and the order must not matter.
        return self._profiles(["\n\n".join(sorted(map(self._text, docs)))])[0]

    def explain(self, doc: Doc, n_terms: int = 10) -> dict[str, list[dict[str, Any]]]:
        """For each trait, the terms that most drove its label, strongest first; none without a label."""
        check_setting("n_terms", n_terms, 1, MAX_TERMS)
        text, explanation = self._text(doc), {}
        for trait, guess in self.predict([doc])[0].items():
            label, labels = guess["label"], self.traits[trait]
            terms = [] if label is None else self._trained.driving_terms(text, trait, labels.index(label), n_terms)
            explanation[trait] = [term._asdict() for term in terms]
        return explanation

    def top_terms(self, trait: str, n_terms: int = 20) -> dict[str, list[dict[str, Any]]]:
        """For each of the trait's groups, the terms that speak most for it, strongest first."""
        check_choice("trait", trait, self.traits)
        check_setting("n_terms", n_terms, 1, MAX_TERMS)
        return {
            str(label): [term._asdict() for term in self._trained.top_terms(trait, group, n_terms)]
            for group, label in enumerate(self.traits[trait])
        }

    def get_state(self) -> State:
        return {**self._trained.get_state(), "validation_scores": self.validation_scores}

    def set_state(self, state: State) -> None:
        if not isinstance(state["validation_scores"], dict):
            raise ModelError("its validation scores are not a table")
        self._model, self.validation_scores = ProfileModel.from_state(state), state["validation_scores"]

    def _text(self, doc: Doc) -> str:
        return _plain(" ".join(text_around(doc_text(doc), quoted_ranges(doc) if self.skip_quoted else [])))

    def _profiles(self, texts: Sequence[str]) -> list[Profile]:
        probabilities, known = self._trained.predict(texts)
        profiles: list[Profile] = [{} for _ in texts]
        for trait, labels in self.traits.items():
            for profile, probs, has_evidence in zip(profiles, probabilities[trait].tolist(), known, strict=True):
                label = labels[probs.index(max(probs))] if has_evidence and max(probs) >= self.threshold else None
                profile[trait] = {"label": label, "probs": dict(zip(map(str, labels), probs, strict=True))}
        return profiles


def _plain(text: str) -> str:
    # How a system stores accents and line ends says nothing about the writer.
    return unicodedata.normalize("NFC", strip_markup(text)[0].replace("\r\n", "\n"))


def _gold_labels(doc: Doc) -> dict[str, Label]:
    profile = doc._.profile or {}
    if not isinstance(profile, dict) or not all(isinstance(entry, dict) for entry in profile.values()):
        raise InputError(f"._.profile must look like {{'age': {{'label': '18-24'}}}}, not {profile!r}")
    return {trait: entry["label"] for trait, entry in profile.items() if entry.get("label") is not None}


def _split_key(reference: Doc, text: str) -> str:
    """What stays on one side of every split: an author; failing that a document, or copies of one text."""
    if reference._.author not in (None, ""):
        return f"author {reference._.author}"
    document = gold_row(reference).get("doc")
    return f"text {digest(text).hex()}" if document is None else f"doc {document}"


def find_term_weight(name: str) -> TermWeight:
    if name not in registry.misc:
        raise SettingError(f"no term weight is registered as {name!r} in spacy.registry.misc")
    return registry.misc.get(name)()


def score_profiles(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """Scores over the traits that have gold labels and that the profiler was trained on."""
    true, guessed = defaultdict(list), defaultdict(list)
    for example in examples:
        profile = example.predicted._.profile or {}
        for trait, label in _gold_labels(example.reference).items():
            if trait in profile:
                true[trait].append(label)
                guessed[trait].append(profile[trait]["label"])
    return profile_scores({trait: trait_scores(true[trait], guessed[trait]) for trait in true})
