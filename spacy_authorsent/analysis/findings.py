"""What a pipeline found in a text, as plain data, and the fields that `analyze` adds to a row."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_authorsent.analysis.models import bounded_vocabulary, find_component, trait_names
from spacy_authorsent.extensions import register_extensions
from spacy_authorsent.io.docbin import pack_docs
from spacy_authorsent.io.rows import Row
from spacy_authorsent.io.values import parse_name
from spacy_authorsent.pipeline.examples import make_doc


class Finding(NamedTuple):
    """A Doc's extensions, free of its vocabulary: cheap to keep and to send between processes."""

    text: str
    author: str | None
    author_known: bool | None
    rating: float | None
    expected_rating: float | None
    rating_evidence: float | None
    aspects: list[dict[str, Any]] | None
    opinions: list[dict[str, Any]] | None
    profile: dict[str, dict[str, Any]] | None
    # Where Docs are the output, a batch's last finding carries them all: serialising each alone is slow.
    packed: bytes = b""

    @classmethod
    def of(cls, doc: Doc, text: str | None = None) -> "Finding":
        if text is None:
            register_extensions()
            text = doc.text
        extensions = doc._
        return cls(text, parse_name(extensions.author), *map(extensions.get, cls._fields[2:-1]))


def analyze_batch(nlp: Language, inputs: Sequence[Row], to_pack: Sequence[Mapping[str, Any]] = ()) -> list[Finding]:
    """Given each row's own fields in `to_pack`, the findings also carry the Docs."""
    with bounded_vocabulary(nlp):
        docs = list(nlp.pipe((make_doc(nlp, row) for row in inputs), batch_size=max(1, len(inputs))))
        findings = [Finding.of(doc, row["text"]) for doc, row in zip(docs, inputs, strict=True)]
        if to_pack:
            findings[-1] = findings[-1]._replace(packed=pack_docs(docs, to_pack))
        return findings


def profile_fields(profile: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    fields = {}
    for trait, guess in profile.items():
        fields[f"predicted_{trait}"] = guess["label"]
        fields[f"predicted_{trait}_probability"] = None if guess["label"] is None else max(guess["probs"].values())
    return fields


class AddedFields:
    """The fields that a pipeline adds to each row."""

    def __init__(self, nlp: Language) -> None:
        # A value of each field's type, from which typed tables take their columns.
        self.example: dict[str, Any] = {}
        if find_component(nlp, "jast_rater") is not None:
            self.example |= {
                "predicted_rating": 0.0,
                "expected_rating": 0.0,
                "rating_evidence": 0,
                "author_known": False,
            }
        if find_component(nlp, "opinion_holder") is not None:
            self.example["predicted_opinions"] = ""
        self.example |= profile_fields({trait: {"label": "", "probs": {"": 0.0}} for trait in trait_names(nlp)})

    def values(self, finding: Finding) -> dict[str, Any]:
        found = {
            **finding._asdict(),
            "predicted_rating": finding.rating,
            "predicted_opinions": finding.opinions,
            **profile_fields(finding.profile or {}),
        }
        return {name: found[name] for name in self.example}

    def add_to(self, fields: Mapping[str, Any], finding: Finding) -> dict[str, Any]:
        return {**fields, **self.values(finding)}
