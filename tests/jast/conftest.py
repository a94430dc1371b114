from types import SimpleNamespace

import numpy as np
import pytest

N_TOPICS, N_AUTHORS = 4, 12


def write_review(rng, interests, rating):
    """By the generative story: a chain of classes, in which topics open and continue."""
    transitions = [[0.05, 0.45, 0.5, 0], [0.1, 0.4, 0.5, 0], [0, 0, 0, 1], [0.5, 0.5, 0, 0]]
    label_chances = [0.05, 0.55, 0.4] if rating else [0.4, 0.55, 0.05]
    words, word_class, topic = [], 3, None
    for _ in range(60):
        word_class = rng.choice(4, p=transitions[word_class])
        if word_class >= 2:
            words.append(f"function{word_class}_{rng.integers(3)}")
            continue
        if word_class == 0 or topic is None:
            topic = rng.choice(N_TOPICS, p=interests)
        label = ["bad", "plain", "good"][rng.choice(3, p=label_chances)]
        words.append(f"topic{topic}_{label}{rng.integers(8)}")
    return words


@pytest.fixture(scope="session")
def planted():
    """Reviews with known topics, by authors who each favour one."""
    rng = np.random.default_rng(0)
    interests = 0.1 + 0.6 * np.eye(N_TOPICS)[np.arange(N_AUTHORS) % N_TOPICS]
    authors, ratings = np.arange(480) % N_AUTHORS, rng.integers(2, size=480)
    texts = [write_review(rng, interests[author], rating) for author, rating in zip(authors, ratings, strict=True)]
    columns = (texts, [f"author{author}" for author in authors], ratings.tolist())
    return SimpleNamespace(
        train=[column[:360] for column in columns],
        test=[column[360:] for column in columns],
        interests=interests,
        # Only three of each eight polar words are given away.
        lexicon={
            f"topic{k}_{w}{i}": s for k in range(N_TOPICS) for w, s in (("good", 1), ("bad", -1)) for i in range(3)
        },
        settings={"n_topics": N_TOPICS, "n_classes": 4, "n_iter": 60},
    )


@pytest.fixture(scope="session")
def same_model():
    def compare(first, second):
        first, second = first.posterior_, second.posterior_
        arrays = zip(*((p.word_counts, p.pooled, *p.authors) for p in (first, second)), strict=True)
        return all(np.array_equal(*pair) for pair in arrays)

    return compare
