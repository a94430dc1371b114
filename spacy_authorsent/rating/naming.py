"""Words that describe a topic."""

import numpy as np

from spacy_authorsent.jast.coding import RARE_WORD
from spacy_authorsent.jast.posterior import Posterior
from spacy_authorsent.jast.tables import NEGATIVE, POSITIVE

NAME_WORDS = 3


class TopicWords:
    def __init__(self, posterior: Posterior, names: list[str]) -> None:
        self.counts, self.names = posterior.topic_word_counts, names
        self.totals, self.polarity = self.counts.sum(axis=(1, 2)), posterior.hints.polarity

    def about(self, topic: int, n_words: int) -> list[str]:
        """What the topic is about: its words outside the lexicon."""
        return self._best(self.counts[:, :, topic].sum(axis=1) * (self.polarity == 0), n_words)

    def with_label(self, topic: int, label: int, n_words: int) -> list[str]:
        """The words that lean toward the `POSITIVE` or the `NEGATIVE` label, more than the topic does."""
        own, opposite = self.counts[:, label, topic], self.counts[:, POSITIVE + NEGATIVE - label, topic]
        return self._best(np.maximum(own - opposite * (own.sum() + 1) / (opposite.sum() + 1), 0), n_words)

    def _best(self, counts: np.ndarray, n_words: int) -> list[str]:
        """Frequent here, and more so than elsewhere."""
        relevance = counts * np.sqrt(counts / np.maximum(self.totals, 1))
        relevance[RARE_WORD] = 0
        return [self.names[row] for row in np.argsort(-relevance, kind="stable")[:n_words] if relevance[row]]

    def topic_names(self, seeded: list[str]) -> list[str]:
        """Distinct names: the aspect's for a seeded topic, and its top words for another."""
        names = list(seeded)
        for topic in range(len(seeded), self.counts.shape[2]):
            name = ", ".join(self.about(topic, NAME_WORDS))
            names.append(name if name and name not in names else f"{name} (topic {topic})".strip())
        return names
