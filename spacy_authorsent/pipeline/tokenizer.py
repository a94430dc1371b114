"""spaCy's rule-based tokenizer, made faster on long texts. The tokens are the same."""

from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

CACHED_CHUNKS = 500_000


class PrimedTokenizer(Tokenizer):
    """spaCy caches how it split each run of non-spaces, but only until a text's first special case, such
    as "don't" or a line break. So long texts hardly fill the cache, unless new runs are first split alone.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.max_cache_size = CACHED_CHUNKS
        self._primed: set[str] = set()

    def __call__(self, text: str) -> Doc:
        tokenize = super().__call__
        if len(self._primed) < CACHED_CHUNKS and not self.vocab.in_memory_zone:
            new_chunks = set(text.split()) - self._primed
            for chunk in new_chunks:
                tokenize(chunk)
            self._primed |= new_chunks
        return tokenize(text)


def create_tokenizer(nlp: Language) -> Any:
    """The language's own tokenizer, primed if it is spaCy's rule-based one."""
    tokenizer = registry.resolve({"create": nlp.default_config["nlp"]["tokenizer"]})["create"](nlp)
    if type(tokenizer) is not Tokenizer:
        return tokenizer
    _, arguments, *_ = tokenizer.__reduce__()
    return PrimedTokenizer(*arguments)
