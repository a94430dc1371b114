"""The punctuation that shapes sentences and quotations, in Latin and Chinese scripts."""

import unicodedata


class Mark:
    """Ordered so that each family is a range. Plain ints, as NumPy is slow to compare with an enum."""

    NONE = 0
    DOTTED = 1  # a word that ends in a full stop of its own, such as "U.S."
    OTHER = 2
    COMMA = 3
    COLON = 4
    DASH = 5
    CLOSING_BRACKET = 6
    ELLIPSIS = 7
    STOP = 8
    QUESTION = 9
    EXCLAMATION = 10
    OPENING_QUOTE = 11
    CLOSING_QUOTE = 12
    STRAIGHT_QUOTE = 13
    SINGLE_QUOTE = 14
    SPACE = 15
    LINE = 16
    PARAGRAPH = 17


SPELLINGS = {
    Mark.COMMA: ", ， ; ； ،",
    Mark.COLON: ": ：",
    Mark.DASH: "- -- --- – — ―  ——",
    Mark.CLOSING_BRACKET: ") ] ） 】",
    Mark.ELLIPSIS: "… ……",
    Mark.STOP: ". 。 ． ｡ । ۔",
    Mark.OPENING_QUOTE: "“ „ « 「 ``",
    Mark.CLOSING_QUOTE: "” » 」 ''",
    Mark.STRAIGHT_QUOTE: '" ＂',
    Mark.SINGLE_QUOTE: "' ‘ ’ ` 『 』",
}
MARKS = {spelling: mark for mark, spellings in SPELLINGS.items() for spelling in spellings.split()}


def mark_of(text: str) -> int:
    if text.isalnum():
        return Mark.NONE
    if text in MARKS:
        return MARKS[text]
    if text.isspace():
        n_lines = len(f"_{text}_".splitlines())
        return Mark.SPACE if n_lines == 1 else Mark.LINE if n_lines == 2 else Mark.PARAGRAPH
    if not text.strip("."):
        return Mark.ELLIPSIS
    if not text.strip("?？؟!！"):
        return Mark.EXCLAMATION if text[0] in "!！" else Mark.QUESTION
    if all(unicodedata.category(char)[0] == "P" for char in text):
        return Mark.OTHER
    return Mark.DOTTED if text.endswith(".") else Mark.NONE
