"""Registered readers of corpora and lexicons."""

from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry


@registry.readers("authorsent.Corpus.v1")
def create_corpus(
    path: Path | None,
    traits: list[str] | None = None,
    columns: dict[str, str] | None = None,
    encoding: str | None = None,
) -> Callable[[Language], Iterable[Example]]:
    from spacy_authorsent.training.corpus import Corpus

    return Corpus(path, traits=traits or [], columns=columns or {}, encoding=encoding)


@registry.misc("authorsent.Lexicon.v1")
def create_lexicon(path: Path, encoding: str | None = None) -> dict[str, float]:
    from spacy_authorsent.io.lexicon import read_lexicon

    return read_lexicon(Path(path), encoding)
