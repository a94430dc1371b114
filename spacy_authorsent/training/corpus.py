"""The corpus reader behind `authorsent.Corpus.v1`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from spacy_authorsent.errors import SettingError
from spacy_authorsent.io.docbin import read_docs
from spacy_authorsent.io.files import format_of
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Columns, Source
from spacy_authorsent.pipeline.examples import example_from_reference, make_example


class Corpus:
    """Examples from any supported file. Unlike spaCy's own reader, it keeps each text's author."""

    def __init__(
        self, path: Path | None, *, traits: Sequence[str], columns: Mapping[str, str], encoding: str | None
    ) -> None:
        if unknown := set(columns) - set(vars(Columns())):
            raise SettingError(f"columns can rename {', '.join(vars(Columns()))}, not {', '.join(unknown)}")
        self.source = Source(Path(path), Columns(**columns), encoding) if path else None
        self.labels = Labels(traits)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.source is None:
            return
        if all(format_of(file) == "spacy" for file in self.source.files):
            # These references may carry tags or entities for other components, so they stay as they are.
            for file in self.source.files:
                yield from (example_from_reference(nlp, doc) for doc in read_docs(file, nlp.vocab))
        else:
            yield from (make_example(nlp, row, self.labels.traits) for row in read_labelled(self.source, self.labels))
