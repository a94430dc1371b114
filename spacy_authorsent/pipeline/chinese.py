"""A Chinese tokenizer for both scripts that keeps the text's own characters and offsets."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from spacy import attrs
from spacy.parts_of_speech import IDS as PART_IDS
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from spacy_authorsent.errors import SettingError

# By jieba's tag, or else by its first letter.
PARTS = {
    **dict.fromkeys(("nr", "nrt", "nrfg", "ns", "nt", "nz", "j", "eng"), "PROPN"),
    **dict.fromkeys(("n", "vn", "an", "s", "t", "f", "l", "i", "k", "q"), "NOUN"),
    **dict.fromkeys(("a", "b", "z"), "ADJ"),
    **dict.fromkeys(("u", "y"), "PART"),
    **{"v": "VERB", "d": "ADV", "r": "PRON", "p": "ADP", "c": "CCONJ", "m": "NUM", "e": "INTJ", "x": "PUNCT"},
}
ATTACHED_CUE = re.compile("(据?)(.+?)(报道|表示|认为|[称说则]|)")
USER_WORD_FREQUENCY = 100_000
# OpenCC reads a C string, so it would stop at a NUL.
HAN = re.compile("[\u3400-\u9fff]+")


@lru_cache(maxsize=4)
def _engines(names: tuple[str, ...], titles: tuple[str, ...]) -> tuple[Any, Any]:
    """Built on first use and kept out of the tokenizer, since neither can be pickled."""
    try:
        import opencc
        import rjieba
    except ImportError as error:
        raise SettingError('Chinese needs the zh extra: pip install ".[zh]" in the project folder') from error
    converter, segmenter = opencc.OpenCC("t2s"), rjieba.Jieba()
    for words, tag in ((names, "nr"), (titles, "n")):
        for word in words:
            segmenter.add_word(converter.convert(word), USER_WORD_FREQUENCY, tag)
    return converter, segmenter


def _detach_cues(tagged: list[tuple[str, str]], segmenter: Any) -> Iterator[tuple[str, str]]:
    """jieba often joins a speaker to the cue beside it, which would leave the holder no token boundary."""
    for word, tag in tagged:
        match = ATTACHED_CUE.fullmatch(word) if len(word) > 1 else None
        if match and match[2] != word and (len(match[3]) > 1 or not segmenter.has_word(word)):
            before, speaker, after = match.groups()
            parts = [(before, "p"), (speaker, tag if tag.startswith("n") else "n"), (after, "v")]
            yield from (part for part in parts if part[0])
        else:
            yield word, tag


class ChineseTokenizer(DummyTokenizer):
    """Segments and tags the Simplified form of a text, which becomes the tokens' norms."""

    def __init__(self, vocab: Vocab, *, names: Sequence[str], titles: Sequence[str]) -> None:
        self.vocab = vocab
        self.user_words = tuple(names), tuple(titles)

    def __call__(self, text: str) -> Doc:
        converter, segmenter = _engines(*self.user_words)

        def simplify(match: re.Match[str]) -> str:
            simplified = converter.convert(match[0])
            return simplified if len(simplified) == len(match[0]) else match[0]

        pieces: list[list[str]] = []
        for norm, tag in _detach_cues(segmenter.tag(HAN.sub(simplify, text)), segmenter):
            # Dashes, ellipses and blank lines come out a character at a time.
            if pieces and (norm + pieces[-1][0] in ("——", "……") or (norm + pieces[-1][0]).isspace()):
                pieces[-1][0] += norm
            else:
                pieces.append([norm, tag])
        ends = np.cumsum([len(norm) for norm, _ in pieces]).tolist()
        words = [text[end - len(norm) : end] for (norm, _), end in zip(pieces, ends, strict=True)]
        add = self.vocab.strings.add
        values = [(add(norm), add(tag), PART_IDS[PARTS.get(tag) or PARTS.get(tag[:1], "X")]) for norm, tag in pieces]
        doc = Doc(self.vocab, words, [False] * len(words))
        table: Any = np.array(values, np.uint64).reshape(-1, 3)
        return doc.from_array([attrs.NORM, attrs.TAG, attrs.POS], table)
