"""Learning opinion operators from training data, beyond the built-in lists."""

import numpy as np

from spacy_authorsent.opinions.gold import Gold
from spacy_authorsent.opinions.words import Words

MIN_USES, MIN_SHARE, LONGEST_CUE = 3, 0.5, 2


def learn_operators(words: Words, gold: Gold) -> list[str]:
    """Words that usually stand, as a short expression, right beside a holder."""
    holder_edges = {edge for span in gold.spans["holder"] for edge in span}
    cues = [
        word
        for start, end in gold.spans["expression"]
        if end - start <= LONGEST_CUE and holder_edges & {start, end}
        for word in range(start, end)
    ]
    is_new = (words.columns["mark"][cues] == 0) & (words.columns["operator"][cues] == 0)
    uses = np.bincount(words.types[cues][is_new], minlength=len(words.spellings))
    totals = np.bincount(words.types, minlength=len(words.spellings))
    return [words.spellings[kind].lower() for kind in np.flatnonzero((uses >= MIN_USES) & (uses >= MIN_SHARE * totals))]
