"""Who holds an opinion in each sentence: our joint decision, and the paper's strategies A and B."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from spacy_authorsent.opinions.calibration import Calibration, logit
from spacy_authorsent.opinions.evidence import Candidates, Evidence
from spacy_authorsent.opinions.words import Sentences, Span

STRATEGIES = ("joint", "A", "B", "labeller")
AUTHOR, IMPLICIT = "author", "implicit"
by_score = attrgetter("score")


@dataclass(slots=True, eq=False)
class Opinion:
    """An opinion in word indices. `speaker` is the opinion that names who says this part of a quotation."""

    holder: Span | str
    score: float
    expression: Span | None = None
    statement: list[Span] = field(default_factory=list)
    target: list[Span] = field(default_factory=list)
    polarity: str | None = None
    name: str | None = None
    parent: "Opinion | None" = None
    speaker: "Opinion | None" = None


def _by_sentence(sentences: Sentences, spans: np.ndarray, scores: np.ndarray) -> list[list[Opinion]]:
    found: list[list[Opinion]] = [[] for _ in range(len(sentences))]
    homes = sentences.of_word[spans[:, 0]].tolist()
    for home, (start, end), score in zip(homes, spans.tolist(), scores.tolist(), strict=True):
        found[home].append(Opinion((start, end), score))
    return found


def choose_jointly(
    evidence: Evidence, calibrations: Mapping[str, Calibration], holders: Candidates
) -> list[list[Opinion]]:
    """Every holder that reaches its threshold; failing that, the likeliest one if there is an opinion at all."""
    threshold = calibrations["holder"].threshold
    candidates = _by_sentence(evidence.sentences, holders.spans, calibrations["holder"](holders.logits))
    chosen = [[opinion for opinion in found if opinion.score >= threshold] for found in candidates]
    _, has_opinion = evidence.sentence_probability("opinion", calibrations)
    unnamed = {name: evidence.sentence_probability(name, calibrations) for name in (AUTHOR, IMPLICIT)}
    for name, (probabilities, accepted) in unnamed.items():
        for sentence in np.flatnonzero(accepted & has_opinion).tolist():
            chosen[sentence].append(Opinion(name, float(probabilities[sentence])))
    for sentence in np.flatnonzero(has_opinion).tolist():
        if not chosen[sentence]:
            others = [Opinion(name, float(unnamed[name][0][sentence])) for name in unnamed if name in evidence.fields]
            chosen[sentence] = sorted(candidates[sentence] + others, key=by_score)[-1:]
    return chosen


def labelled_holders(evidence: Evidence) -> Candidates:
    """The holders on the CRF's best path, each with the paper's confidence: that of its first word's tag."""
    spans = evidence.best_path("holder")
    return Candidates(spans, logit(1 - evidence.chains["holder"].marginals()[spans[:, 0], 0]))


def choose_by_strategy(
    strategy: str, evidence: Evidence, calibration: Calibration, holders: Candidates
) -> list[list[Opinion]]:
    """Section 3.5. A trusts the classifier's "author"; B trusts its "someone else", and forces a holder then.

    With "labeller" the classifier is not asked. A sentence that it finds to have no opinion gets none.
    """
    sentences = evidence.sentences
    chosen = _by_sentence(sentences, holders.spans, calibration(holders.logits))
    if strategy == "labeller":
        return chosen
    runners_up = evidence.candidates("holder")
    forced = _by_sentence(sentences, runners_up.spans, calibration(runners_up.logits))
    outside = evidence.chains["holder"].marginals()[:, 0]
    for sentence, (p_author, p_other) in enumerate(np.nan_to_num(evidence.classes).tolist()):
        is_author = p_author > p_other
        if p_author + p_other < 0.5:
            chosen[sentence] = []
        elif strategy == "B" and not is_author and not chosen[sentence]:
            start, end = sentences.bounds[sentence : sentence + 2].tolist()
            word = start + int(outside[start:end].argmin())
            chosen[sentence] = [max(forced[sentence], key=by_score, default=Opinion((word, word + 1), 0.0))]
        elif (strategy == "A" and is_author) or not chosen[sentence]:
            chosen[sentence] = [Opinion(AUTHOR, p_author)] if AUTHOR in evidence.fields else []
    return chosen
