"""A tiny model-written corpus in each format."""

import json

import pytest

ARTICLE = 'Prices rose.\n\nMaria  Okafor said, "Rents are unfair. We will fight." It is thought that she will win.\n'
EDITORIAL = "I think the plan is foolish.\nMayor Ito hates the plan, and he said that it\nfailed"


def extent(text, words, joint=" "):
    return f"{text.index(words)}{joint}{text.index(words) + len(words)}"


def brat(spans, events):
    lines = [f"T{number}\t{kind} {extent(ARTICLE, words)}\t{words}" for number, (kind, words) in enumerate(spans, 1)]
    return "\n".join([*lines, *events, ""])


def mpqa(*annotations):
    lines = [
        f"{number}\t{extent(EDITORIAL, words, ',')}\tstring\tGATE_{kind}\t {attributes}"
        for number, (words, kind, attributes) in enumerate(annotations)
    ]
    return "\n".join(["# MPQA annotation file", *lines, ""])


def semeval(source, expression, target, polarity):
    text = "We loved the pool but Dad found it cold"
    roles = {"Source": source, "Polar_expression": expression, "Target": target}
    spans = {role: [words, [extent(text, word, ":") for word in words]] for role, words in roles.items()}
    return {**spans, "Polarity": polarity}


FILES = {
    "brat": {
        "text/story.txt": ARTICLE,
        "attributions/story_a1.ann": brat(
            [
                ("Source", "Maria  Okafor"),
                ("Cue", "said"),
                ("Content", '"Rents are unfair. We will fight."'),
                ("Cue", "is thought"),
                ("Content", "she will win"),
                ("Attribution", "said"),
                ("Source", "Prices"),
            ],
            [
                "E1\tAttribution:T6 Source:T1 Cue:T2 Content:T3",
                "E2\tAttribution:T6 Cue:T4 Content2:T5",
                "E3\tAttribution:T6 ",
                "#1\tAnnotatorNotes T1\tA tenant.",
            ],
        ),
        "attributions/story_b2.ann": "",
    },
    "mpqa": {
        "doclist.mpqaOriginalSubset": "day/piece\n",
        "docs/day/piece": EDITORIAL,
        "man_anns/day/piece/gatesentences.mpqa.2.0": mpqa(
            (EDITORIAL[29:], "sentence", ""), ("I think the plan is foolish.", "sentence", "")
        ),
        "man_anns/day/piece/gateman.mpqa.lre.2.0": mpqa(
            ("I", "agent", 'nested-source="w"'),
            ("foolish", "expressive-subjectivity", 'nested-source="w" intensity="high" polarity="negative"'),
            ("Mayor", "objective-speech-event", 'nested-source="w" implicit="true"'),
            ("Mayor Ito", "agent", 'id="Ito" nested-source="w, Ito"'),
            ("he said", "agent", 'nested-source="w, ito"'),
            ("hates", "direct-subjective", 'nested-source="w, ito" intensity="low" attitude-link="a1, a9"'),
            ("hates the plan", "attitude", 'id="a1" target-link="t1, t2"'),
            ("the plan,", "target", 'id="t1"'),
            ("the plan is", "target", 'id="t2"'),
            ("that it\nfailed", "objective-speech-event", 'nested-source="w, ito"'),
        )
        + '99\t900,905\tstring\tGATE_direct-subjective\t nested-source="w"\n',
    },
    "semeval": {
        "dev.json": json.dumps(
            [
                {
                    "sent_id": "hotel/review7-2",
                    "text": "We loved the pool but Dad found it cold",
                    "opinions": [
                        semeval(["We"], ["loved"], ["the pool"], "Positive"),
                        semeval(["Dad"], ["cold", "found"], [], "Negative"),
                        semeval([], ["cold"], ["it"], None),
                    ],
                }
            ]
        )
    },
    "pan": {
        "ann.xml": "<author>\n<documents>\n<document><![CDATA[Café <b>one</b>.\n]]></document>\n"
        "<document>Two &amp; three.</document>\n</documents>\n</author>",
        "bob.xml": "<author><conversations><conversation>Hi.</conversation></conversations></author>",
        "truth.txt": "ann:::FEMALE:::65-xx\ncyd:::MALE:::XX\n",
    },
    "polarity": {
        "neg/cv000_17.txt": "a dull film . \n",
        "pos/cv000_42.txt": "a fine film . \n",
        "pages/42.html": '<H3>reviewed by<BR><A HREF="/ReviewsBy?Ada+Quill">Ada Quill</A></H3>',
        "bylines.tsv": "id\tauthor\ncv000_17\t007\n",
    },
    "scale": {
        "Ada+Quill/id.Ada+Quill": "5\n6\n",
        "Ada+Quill/subj.Ada+Quill": "a joy . i give it * * * . see it ! \nslow . \n",
        "Ada+Quill/rating.Ada+Quill": "0.8\n0.25\n",
        "Ada+Quill/label.3class.Ada+Quill": "2\n0\n",
        "Ada+Quill/label.4class.Ada+Quill": "3\n0\n",
    },
    "amazon": {
        "reviews.json": '{"reviewerID": "R1", "asin": "007", "reviewText": "Fits well.", "overall": 5.0}\n'
        '{"reviewerID": "R2", "asin": "007", "reviewText": "", "overall": 1.0}\n'
    },
}


@pytest.fixture
def corpus(tmp_path):
    """Write a format's files, with `old` replaced by `new` in them, and return their folder."""

    def write(format_name, old="", new=""):
        assert any(old in content for content in FILES[format_name].values())
        for name, content in FILES[format_name].items():
            file = tmp_path / format_name / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.replace(old, new).encode("utf-8", "surrogateescape"))
        return tmp_path / format_name

    return write
