"""Snowball's stemmers. They run in C where PyStemmer is installed, and in Python elsewhere."""

import snowballstemmer

# By ISO 639-1 code, which the Python stemmers do not know.
ALGORITHMS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "porter", "es": "spanish",
    "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali",
    "nl": "dutch", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "cs": "czech", "fa": "persian", "pl": "polish",
}  # fmt: skip


def stem_word(algorithm: str, word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return snowballstemmer.stemmer(algorithm).stemWord(word)
