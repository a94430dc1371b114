"""Checked rows to Docs and Examples. Inputs go on both Docs, gold on the reference alone."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_authorsent.extensions import as_lists, register_extensions

ROW_KEY = "authorsent.row"
INPUTS = ("author", "item")


def make_doc(nlp: Language, row: Mapping[str, Any]) -> Doc:
    """A Doc with the row's text, author and item, and none of its gold."""
    doc = nlp.make_doc(row["text"])
    _set_inputs(doc, row)
    return doc


def _set_inputs(doc: Doc, row: Mapping[str, Any]) -> None:
    if not Doc.has_extension("token_topics"):
        register_extensions()
    for name in INPUTS:
        if row.get(name) is not None:
            doc._.set(name, row[name])


def make_example(
    nlp: Language, row: Mapping[str, Any], traits: Iterable[str] = (), *, tokenise: bool = True
) -> Example:
    """Without `tokenise` both Docs are empty, and the text is only in the reference's row."""
    predicted = nlp.make_doc(row["text"] if tokenise else "")
    reference = predicted.copy()
    for doc in (predicted, reference):
        _set_inputs(doc, row)
    reference._.rating = row.get("rating")
    reference._.opinions = row.get("opinions")
    reference._.author_labelled = row.get("author_labelled", True)
    reference._.profile = {trait: {"label": row[trait]} for trait in traits if row.get(trait) is not None}
    reference.user_data[ROW_KEY] = dict(row)
    return Example(predicted, reference)


def example_from_reference(nlp: Language, reference: Doc) -> Example:
    register_extensions()
    inputs = {name: reference._.get(name) for name in INPUTS}
    return Example(make_doc(nlp, {"text": reference.text, **inputs}), reference)


def gold_row(reference: Doc) -> dict[str, Any]:
    """The whole row that a reference was made from; empty if it was made some other way."""
    return as_lists(reference.user_data.get(ROW_KEY, {}))
