"""Fitting a profiler: features out of fold, a classifier over them, and calibration on held-out authors."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from spacy_authorsent.errors import InputError
from spacy_authorsent.pdw.classifiers import Linear, Scaling, calibrate, fit_forest, fit_logistic, fit_naive_bayes
from spacy_authorsent.pdw.corpus import Corpus, Gold, build_corpus
from spacy_authorsent.pdw.features import BagOfWords, DocumentWeights, Matrix
from spacy_authorsent.pdw.folds import deal_folds
from spacy_authorsent.pdw.forest import Forest
from spacy_authorsent.pdw.model import Calibration, Label, ProfileModel, TraitModel
from spacy_authorsent.pdw.ridge import split_by_view
from spacy_authorsent.pdw.scores import trait_scores
from spacy_authorsent.pdw.settings import Settings
from spacy_authorsent.pdw.shards import Engine
from spacy_authorsent.pdw.views import Wording

MAX_GROUPS = 50
# Logistic regression's C, raised for each trait while held-out log loss falls.
STRENGTHS = (0.003, 0.03, 0.3, 3.0)

Fit = Callable[[Matrix, np.ndarray], Linear | Forest]


class _Trial(NamedTuple):
    """How a classifier did on held-out folds."""

    fit: Fit
    calibration: Calibration
    loss: float
    guesses: np.ndarray


def train_profiler(
    texts: Sequence[str],
    authors: Sequence[str],
    labels: Mapping[str, Sequence[Label | None]],
    settings: Settings,
    wording: Wording,
    engine: Engine,
) -> tuple[ProfileModel, dict[str, dict[str, Any]]]:
    """The model, and each trait's scores on held-out authors.

    `labels` gives each trait's value for each text, None where it is missing.
    """
    names, gold = {}, {}
    for trait, values in labels.items():
        names[trait], gold[trait] = encode_trait(trait, values, authors, settings)
    corpus = build_corpus(texts, authors, gold, settings, wording, engine)
    if not any(terms.names for terms in corpus.reader.views):
        raise InputError("no term occurs in two of the training texts, so there is nothing to learn")
    traits, scores = {}, {}
    for trait in labels:
        traits[trait], guesses = _train_trait(corpus, trait, names[trait], gold[trait], settings)
        true = [value for value in labels[trait] if value is not None]
        scores[trait] = trait_scores(true, [names[trait][group] for group in guesses])
    return ProfileModel(corpus.reader, traits), scores


def encode_trait(
    trait: str, values: Sequence[Label | None], authors: Sequence[str], settings: Settings
) -> tuple[list[Label], Gold]:
    """The trait's labels in order, and each document's group and fold. 1 and "1" are one label."""
    for value in values:
        if not isinstance(value, Label | None):
            raise InputError(f"a label of {trait!r} must be a string or a number, not {value!r}")
    by_name = dict(sorted({str(value): value for value in values if value is not None}.items()))
    if len(by_name) > MAX_GROUPS:
        raise InputError(f"{trait!r} has {len(by_name):,} different values; sort them into at most {MAX_GROUPS} groups")
    numbers = {name: group for group, name in enumerate(by_name)}
    groups = np.array([-1 if value is None else numbers[str(value)] for value in values])
    folds = deal_folds(authors, groups, settings.n_folds, settings.seed)
    if any(len(set(groups[(folds >= 0) & (folds != fold)])) < 2 for fold in range(settings.n_folds)):
        raise InputError(
            f"{trait!r} needs at least two different labels with two or more authors each, since it is "
            f"checked on held-out authors; its labels are {list(by_name)}"
        )
    return list(by_name.values()), Gold(groups, folds)


def _train_trait(
    corpus: Corpus, trait: str, labels: list[Label], gold: Gold, settings: Settings
) -> tuple[TraitModel, np.ndarray]:
    """The model, and the group guessed for each labelled document while it was held out."""
    representation = DocumentWeights if settings.representation == "pdw" else BagOfWords
    features = representation(corpus, trait, gold, settings)
    labelled = np.flatnonzero(gold.groups >= 0)
    (groups, folds), trust = gold.take(labelled), corpus.trust[labelled]
    whole, projection = features.whole()
    sizes = np.sqrt(np.concatenate(corpus.mean_square_tf_idf) @ projection.weights.power(2))
    logistic = partial(fit_logistic, n_groups=len(labels), scaling=Scaling(features.is_first_order, sizes))
    candidates: dict[str, list[Fit]] = {
        "logistic": [partial(logistic, strength=strength) for strength in STRENGTHS],
        "naive_bayes": [partial(fit_naive_bayes, n_groups=len(labels))],
        "forest": [partial(fit_forest, n_groups=len(labels), seed=settings.seed)],
    }
    best = None
    for fit in candidates[settings.classifier]:
        trial = _validate(fit, features.split, groups, folds, trust)
        if best is not None and trial.loss >= best.loss:
            break
        best = trial
    assert best is not None

    fitted = best.fit(whole, groups)
    linear = fitted if isinstance(fitted, Linear) else logistic(whole, groups, strength=STRENGTHS[0])
    term_scores = (projection.weights @ linear.coefficients).astype(np.float32)
    model = TraitModel(
        labels,
        split_by_view(term_scores, [len(terms.names) for terms in corpus.reader.views]),
        linear.scores(-projection.offsets).astype(np.float32),
        best.calibration,
        (projection, fitted) if isinstance(fitted, Forest) else None,
    )
    return model, best.guesses


def _validate(
    fit: Fit, split: Callable[[int], tuple[Matrix, Matrix]], groups: np.ndarray, folds: np.ndarray, trust: np.ndarray
) -> _Trial:
    scores = np.zeros((len(groups), groups.max() + 1))
    for fold in np.unique(folds):
        training, held_out = split(fold)
        scores[folds == fold] = fit(training, groups[folds != fold]).scores(held_out)
    calibration, loss = calibrate(scores, groups, trust)
    return _Trial(fit, calibration, loss, calibration.log_probs(scores, trust).argmax(axis=1))
