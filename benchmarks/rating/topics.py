"""Topic coherence against tomotopy's LDA, and perplexity by size: `python -m benchmarks.rating.topics DATA`."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import tomotopy
import typer
from scipy import sparse

from benchmarks.common import markdown_table, publish
from benchmarks.rating.corpora import Corpus, authors_of, gold_ratings, inputs, token_lists
from spacy_authorsent.jast.selection import choose_sizes

N_WORDS, WINDOW = 10, 10


def npmi(topics: list[list[int]], contexts: sparse.csc_array) -> float:
    """The mean over each topic's pairs of words. `contexts` has a row a context and a column a word."""
    scores = []
    for words in topics:
        present = (contexts[:, words] > 0).astype(np.float64)
        joint = (present.T @ present).toarray() / contexts.shape[0] + 1e-12
        association = np.log(joint / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(joint)
        scores.append(association[np.triu_indices(len(words), 1)].mean())
    return float(np.mean(scores))


def coherence_row(corpus: Corpus) -> list[str]:
    """Both models get the words that the rater allows in topics, and are judged by their most frequent ones."""
    component = corpus.fit()
    rater, (texts, _) = component.trained, component.reader.read(inputs(corpus.train))
    words, posterior = rater.vocabulary.encode(texts, rater.cues.mark(texts)), rater.posterior
    kept = np.flatnonzero(posterior.topic_word_counts.sum(axis=(1, 2))[words])
    texts, words = texts.keep(kept), words[kept]
    lda = tomotopy.LDAModel(k=rater.settings.n_topics, seed=1)
    for start, end in pairwise(texts.starts):
        lda.add_doc(list(map(str, words[start:end])), ignore_empty_words=True)
    lda.train(rater.settings.n_iter, workers=1)
    ours = np.argsort(-posterior.topic_word_counts.sum(axis=1), axis=0, kind="stable")[:N_WORDS].T.tolist()
    peers = [[int(word) for word, _ in lda.get_topic_words(topic, N_WORDS)] for topic in range(lda.k)]

    coherence = tomotopy.coherence.Coherence(
        lda, "c_npmi", WINDOW, targets=list({str(word) for topic in ours + peers for word in topic})
    )
    in_windows = [np.mean([coherence.get_score(list(map(str, t))) for t in topics]) for topics in (ours, peers)]
    reviews = sparse.csc_array((np.ones(len(words)), (texts.docs, words)))
    return [corpus.name, *(f"{score:.3f}" for score in (*in_windows, npmi(ours, reviews), npmi(peers, reviews)))]


def size_table(corpus: Corpus) -> str:
    reviews = token_lists(corpus.train), authors_of(corpus.train), gold_ratings(corpus.train).tolist()
    choice = choose_sizes(*reviews, n_iter=100)
    rows = [[*sizes, f"{perplexity:.1f}"] for sizes, perplexity in sorted(choice.perplexities.items())]
    return markdown_table(["T", "C", f"Held-out perplexity on {corpus.name}"], rows)


def main(data: Path) -> None:
    corpora = [Corpus(data, name) for name in ("polarity", "amazon", "wine")]
    header = ["Corpus", "NPMI in windows, JAST", "LDA", "NPMI in reviews, JAST", "LDA"]
    publish("ratings_coherence", markdown_table(header, map(coherence_row, corpora)))
    publish("ratings_sizes", size_table(corpora[-1]))


if __name__ == "__main__":
    typer.run(main)
