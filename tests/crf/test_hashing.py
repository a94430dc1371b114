import numpy as np

from spacy_authorsent.crf.hashing import (
    frequent_slots,
    hash_features,
    parse_templates,
    scatter_rows,
    slot_rows,
    sum_rows,
)


def test_features_are_equal_exactly_when_their_values_are():
    random = np.random.default_rng(0)
    word, shape, bounds = random.integers(4, size=60), random.integers(3, size=60), np.array([0, 1, 25, 60])
    templates = parse_templates(("word", "shape", "word[-1]&shape", "word&word[+1]"))
    slots = hash_features(templates, [{"word": word, "shape": shape}[name] for name in templates.columns], bounds)
    values = [
        [
            ("word", word[i]),
            ("shape", shape[i]),
            ("before", None if i in bounds else word[i - 1], shape[i]),
            ("after", word[i], None if i + 1 in bounds else word[i + 1]),
        ]
        for i in range(60)
    ]
    pairs = set(zip(slots.ravel().tolist(), (value for row in values for value in row), strict=True))
    assert len(pairs) == len({slot for slot, _ in pairs}) == len({value for _, value in pairs})


def test_only_frequent_slots_get_rows():
    known = frequent_slots(np.array([7, 7, 7, 3, 3, 3, 3, 9, 9, 5]), min_count=2, limit=2)
    assert slot_rows(known)[[3, 7, 9, 5]].tolist() == [1, 2, 0, 0]


def test_row_sums_and_their_gradient_match_numpy():
    random = np.random.default_rng(0)
    table, rows = random.normal(size=(6, 4)).astype("f"), random.integers(6, size=(9, 3), dtype=np.int32)
    uses = (rows[..., None] == np.arange(6)).sum(axis=1) * (np.arange(6) > 0)
    sums, d_table = np.zeros((9, 4), "f"), np.zeros_like(table)
    sum_rows(table, rows, sums)
    scatter_rows(sums, rows, d_table)
    np.testing.assert_allclose(sums, uses @ table, atol=1e-5)
    np.testing.assert_allclose(d_table, uses.T @ sums, atol=1e-4)
