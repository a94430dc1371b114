"""Sending a pipeline to workers, which need no shared disk for it and load it once."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from spacy_authorsent.analysis.findings import AddedFields
from spacy_authorsent.analysis.stream import analyze_records
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.rows import Columns

# The one pipeline that this process holds, by digest.
_loaded: dict[str, Language] = {}
# A memory zone belongs to the whole vocabulary, so a worker's threads take turns.
_turn = Lock()


@dataclass(frozen=True, repr=False)
class ShippedPipeline:
    config: str
    weights: bytes
    digest: str

    @classmethod
    def of(cls, nlp: Language) -> "ShippedPipeline":
        config, weights = nlp.config.to_str(), nlp.to_bytes()
        return cls(config, weights, hashlib.sha256(config.encode() + weights).hexdigest())

    def as_task(self) -> Any:
        """One node of a graph: unlike scattered data, the scheduler can send it again if a worker dies."""
        from dask import delayed

        return delayed(self, name=f"pipeline-{self.digest}", traverse=False)

    @contextmanager
    def loaded(self) -> Iterator[Language]:
        with _turn:
            if self.digest not in _loaded:
                _loaded.clear()
                config = Config().from_str(self.config, interpolate=False)
                _loaded[self.digest] = load_model_from_config(config).from_bytes(self.weights)
            yield _loaded[self.digest]


def analyzed_rows(nlp: Language, records: Iterable[Record], columns: Columns) -> Iterator[dict[str, Any]]:
    added = AddedFields(nlp)
    return (added.add_to(record.fields, finding) for record, finding in analyze_records(nlp, records, columns))
