"""spaCy's own `.spacy` files."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.writers import to_json

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


def read_docs(path: Path, vocab: "Vocab") -> Iterator["Doc"]:
    from spacy.tokens import DocBin

    from spacy_authorsent.extensions import register_extensions

    register_extensions()
    try:
        yield from DocBin(store_user_data=True).from_disk(path).get_docs(vocab)
    except (OSError, ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(f"cannot read {path} as a spaCy DocBin: {error}") from error


def read_docbin(path: Path) -> Iterator[Record]:
    """The row that each Doc was made from, or else its text, inputs and annotations as fields."""
    from spacy.vocab import Vocab

    from spacy_authorsent.extensions import as_lists
    from spacy_authorsent.pipeline.examples import INPUTS, ROW_KEY

    for number, doc in enumerate(read_docs(path, Vocab()), 1):
        fields = as_lists(doc.user_data.get(ROW_KEY))
        if fields is None:
            values = {name: doc._.get(name) for name in (*INPUTS, "rating", "opinions")}
            values.update({trait: guess["label"] for trait, guess in (doc._.profile or {}).items()})
            if not doc._.author_labelled:
                values["author_labelled"] = False
            fields = {"id": number, "text": doc.text, **{k: v for k, v in values.items() if v is not None}}
        yield Record(fields, f"{path}, document {number}")


def pack_docs(docs: Sequence["Doc"], rows: Sequence[Mapping[str, Any]]) -> bytes:
    """A DocBin in which each Doc keeps the fields of its row."""
    from spacy.tokens import DocBin

    from spacy_authorsent.pipeline.examples import ROW_KEY

    for doc, fields in zip(docs, rows, strict=True):
        # Through JSON, since a DocBin cannot hold dates.
        doc.user_data[ROW_KEY] = json.loads(to_json(fields))
    return DocBin(store_user_data=True, docs=docs).to_bytes()


def write_docbin(path: Path, packed: Iterable[bytes]) -> None:
    """A DocBin is built whole in memory."""
    from spacy.tokens import DocBin

    docs = DocBin(store_user_data=True)
    for part in packed:
        docs.merge(DocBin(store_user_data=True).from_bytes(part))
    docs.to_disk(path)
