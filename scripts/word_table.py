"""Rebuild the English word table: a small vector, a part of speech and an entity type for each word.

python -m scripts.word_table DATA spacy_authorsent/lang/en/word_table.npz

The vectors come from co-occurrence in the corpora that may ship. The classes are model-labelled: the most
frequent label that en_core_web_sm gives each word there. Saved models depend on this table.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import spacy
import typer
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from benchmarks.common import read_corpus
from spacy_authorsent.lang.words import ENTITIES, PARTS, VECTOR_WIDTH, Entity
from spacy_authorsent.pipeline.word_batch import ENTITY_LABELS

NEWS = ("holders/polnear.train", "holders/gum.train")
REVIEWS = ("holders/opener.train", "ratings/scale.train", "ratings/polarity.train", "ratings/amazon.train")
N_WORDS, N_CONTEXTS = 24_000, 6_000
MIN_COUNT, SIGHTINGS, WINDOW = 4, 4, 4


def word_vectors(stream: np.ndarray, n_rows: int) -> np.ndarray:
    """SVD of positive PMI, with the adjacent words by position and those further off as a bag."""

    def pairs(offsets: list[int]) -> sparse.csr_array:
        words, contexts = np.tile(stream, len(offsets)), np.concatenate([np.roll(stream, o) for o in offsets])
        kept = (words > 0) & (contexts > 0) & (contexts < N_CONTEXTS)
        ones = np.ones(kept.sum(), np.float32)
        return sparse.csr_array((ones, (words[kept], contexts[kept])), (n_rows, N_CONTEXTS))

    def positive_pmi(counts: sparse.csr_array) -> sparse.coo_array:
        cells, smoothed = counts.tocoo(), counts.sum(axis=0) ** 0.75
        expected = counts.sum(axis=1)[cells.row] * smoothed[cells.col] / smoothed.sum()
        cells.data = np.maximum(np.log(cells.data / expected), 0) * cells.data / (cells.data + 1)
        return cells

    further = [sign * offset for sign in (-1, 1) for offset in range(2, WINDOW + 1)]
    blocks = [normalize(positive_pmi(pairs(offsets))) for offsets in ([-1], [1], further)]
    left, strengths, _ = randomized_svd(sparse.hstack(blocks).tocsr(), VECTOR_WIDTH, random_state=0)
    vectors = normalize(left * strengths**0.5)
    vectors -= vectors[1:].mean(axis=0)
    vectors[0] = 0
    return np.clip(np.rint(vectors * 127 / (4 * vectors.std())), -127, 127).astype(np.int8)


def word_classes(sentences: list[list[str]], rows: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """Parts of speech and entity types, (n_rows, 2) each, from enough sentences to see every form a few times."""
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer"])
    seen: Counter[str] = Counter()
    chosen = []
    for sentence in sentences:
        if any(seen[word] < SIGHTINGS and word.lower() in rows for word in sentence):
            seen.update(sentence)
            chosen.append(spacy.tokens.Doc(nlp.vocab, sentence))
    parts, entities = np.zeros((len(rows) + 1, 2, len(PARTS))), np.zeros((len(rows) + 1, 2, len(ENTITIES)))
    for doc in nlp.pipe(chosen, batch_size=128):
        for token in doc:
            if token.pos_ in PARTS:
                form = rows.get(token.lower_, 0), int(token.text[0].isupper())
                parts[form][PARTS.index(token.pos_)] += 1
                entities[form][ENTITY_LABELS.get(token.ent_type_, Entity.NONE)] += 1
    # A form never seen takes the classes of unknown words if capitalised, else of its capitalised form.
    for counts in (parts, entities):
        counts[:, 1] += 1e-3 * counts[0, 1] / counts[0, 1].sum()
    parts[:, 0] += 1e-6 * parts[:, 1]
    return parts.argmax(axis=2).astype(np.uint8), entities.argmax(axis=2).astype(np.uint8)


def reviewer_names(data: Path) -> set[str]:
    """Words of the reviewers' names and ids, which reviews repeat in bylines, unless the news has them too."""

    def words_in(corpora: tuple[str, ...], field: str) -> set[str]:
        texts = (row.get(field, "").lower() for corpus in corpora for row in read_corpus(data, corpus))
        return {word for text in texts for word in re.findall(r"[^\W_]+", text)}

    return words_in(REVIEWS, "author") - words_in(NEWS, "text")


def build(data: Path, output: Path) -> None:
    tokenizer = spacy.blank("en")
    tokenizer.add_pipe("sentencizer")
    sentences: list[list[str]] = []
    counts: Counter[str] = Counter()
    for corpus in NEWS + REVIEWS:
        for doc in tokenizer.pipe(row["text"].replace("’", "'") for row in read_corpus(data, corpus)):
            found = [[token.text for token in sentence if not token.is_space] for sentence in doc.sents]
            sentences += found
            # News counts double: it is the smaller part, and the main use.
            counts.update([word.lower() for sentence in found for word in sentence] * (1 + (corpus in NEWS)))
    words = [word for word, count in counts.most_common(N_WORDS) if count >= MIN_COUNT]
    rows = {word: row for row, word in enumerate(words, 1)}
    stream = np.array([rows.get(word.lower(), 0) for sentence in sentences for word in sentence], np.int32)
    parts, entities = word_classes(sentences, rows)
    vectors = word_vectors(stream, len(rows) + 1)
    private = reviewer_names(data)
    words = [word for word in words if word not in private]
    kept = [0, *(rows[word] for word in words)]
    joined = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(output, words=joined, vectors=vectors[kept], parts=parts[kept], entities=entities[kept])


if __name__ == "__main__":
    typer.run(build)
