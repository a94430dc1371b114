"""Model-written short reviews, made from templates and the lexicon.

The corpora hold few texts of one sentence, and nothing on most domains. These teach the bundled rater
that lexicon words mean the same anywhere, and what negation and contrast do to them.
"""

import random
from collections.abc import Iterator
from typing import Any

from spacy_authorsent.lang.sentiment import default_lexicon

ADJECTIVE_ENDINGS = ("ful", "ous", "ive", "ant", "ent", "able", "ible", "less", "ish", "ic", "al", "y", "ing", "ed")
THINGS = "it,this,this one,the book,the food,the room,the service,the app,the story,the sound,the quality,the place"
GOOD = "good great nice excellent wonderful amazing fantastic lovely perfect helpful fun beautiful clean friendly"
BAD = "bad terrible awful horrible poor boring dirty rude useless disappointing dull ugly broken annoying weak"
# Frames, with what makes each good, and then bad.
VERDICTS = {
    "I {} it": "love|loved|like|liked|enjoyed|recommend / hate|hated|dislike|regret buying|do not like|don't love",
    "I {} this": "would recommend|really like|like|will buy more of / would not recommend|don't like|didn't enjoy",
    "we {} again": "will come|would go|would order|will stay / will never come|would not go|won't order|won't stay",
    "it {}": "works|works well|worked fine|held up|is worth the money / broke|doesn't work|stopped working|fell apart",
    "it was {}": "worth it|a pleasure|a joy|the best|a bargain / not worth it|a waste of time|a mess|the worst",
    "I {}": "have no complaints|had no problems|can't complain|am very pleased / want a refund|had problems|gave up",
    "I can't {}": "recommend it enough|praise it enough|fault it|ask for more / recommend it|stand it|praise it|use it",
    "I couldn't {}": "be happier|ask for better|put it down / be more disappointed|finish it|get it to work",
    "{}": "five stars|5 stars|ten out of ten|never fails|no regrets / one star|1 star|zero stars|never again|avoid it",
}
NEGATIONS = ("was not", "is not", "isn't", "wasn't", "is not very", "was never", "was not at all")
NOUNS = "product book food service story place sound experience purchase"
# So that a sentence's last word is not always the one that matters.
TAILS = ("", "", "", " this time", " when we tried it last week", " from start to finish", " as far as I can tell")
DEGREES = ("", "", "very ", "really ", "so ", "quite ")


def template_reviews(n_reviews: int) -> Iterator[dict[str, Any]]:
    draw, lexicon = random.Random(0), default_lexicon("en")
    listed = [word for word in lexicon if word.isalpha() and word.endswith(ADJECTIVE_ENDINGS)]
    adjectives = {
        good: (common.split(), [word for word in listed if lexicon[word] * (1 if good else -1) >= 1.7])
        for good, common in ((True, GOOD), (False, BAD))
    }

    def clause(good: bool) -> tuple[str, int]:
        """A clause with this sentiment, and the stars that it would get alone."""
        kind, thing, strong = draw.random(), draw.choice(THINGS.split(",")), 5 if good else draw.choice([1, 1, 2])
        if kind < 0.25:
            frame, fillers = draw.choice(list(VERDICTS.items()))
            return frame.format(draw.choice(fillers.split(" / ")[not good].split("|"))), strong
        if kind < 0.45:
            adjective = draw.choice(draw.choice(adjectives[not good]))
            return f"{thing} {draw.choice(NEGATIONS)} {adjective}", 4 if good else draw.choice([1, 2, 2])
        adjective = draw.choice(draw.choice(adjectives[good]))
        if kind < 0.6:
            return f"{adjective} {draw.choice(NOUNS.split())}", strong
        return f"{thing} {draw.choice(['is', 'was'])} {draw.choice(DEGREES)}{adjective}", strong

    for _ in range(n_reviews):
        good, kind = draw.random() < 0.5, draw.random()
        text, stars = clause(good)
        if kind < 0.25:
            frame = draw.choice(["{}, but {}", "{} but {}", "although {}, {}", "{}; however, {}"])
            text, stars = frame.format(clause(not good)[0], text), 4 if good else 2
        elif kind < 0.45:
            text, stars = f"{clause(good)[0]}{draw.choice([' and', '.'])} {text}", 5 if good else 1
        elif kind < 0.48:
            first, second = draw.sample(adjectives[good][0], 2)
            text, stars = f"it is not only {first} but {draw.choice(['', 'also '])}{second}", 5 if good else 1
        yield {
            "text": text[0].upper() + text[1:] + draw.choice(TAILS) + draw.choice([".", ".", "!", ""]),
            "rating": stars,
        }
