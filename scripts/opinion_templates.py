"""Model-written sentences that set someone else's view against the writer's, or within a third person's."""

import re
from random import Random
from typing import Any

WORDS = {
    "who": "critics|the critics|some reviewers|other reviewers|most people|my wife|my husband|my friend|a friend of "
    "mine|my mechanic|the seller|the manufacturer|the reviews|everyone|many customers|others|the salesman|my brother|"
    "the manager|the staff|our guide|one reviewer|experts|the minister|officials|the company|Anna|Mr. Diaz|fans|she|he",
    "thing": "it|it|it|this|this one|the film|the book|the hotel|the room|the plan|the product|the food|the ending|"
    "the battery|the service|the show|the album|the policy|the camera|the pump",
    "positive": "wonderful|great|excellent|brilliant|superb|lovely|a masterpiece|really good|perfect|fantastic|"
    "amazing|delightful|a bargain|very reliable|charming|not bad at all|the best ever|fine|well made|worth the money|"
    "not bad|not too bad|not terrible|never boring|not disappointing|not a problem|never dull|not at all flimsy",
    "negative": "awful|terrible|boring|useless|horrible|a disaster|a waste of money|really bad|a mess|disappointing|"
    "dull|junk|overpriced|not good|not worth it|poor|very flimsy|a failure|ugly|the worst ever|"
    "not great|not very reliable|never charming|not perfect|not at all nice|hardly useful|not a success",
    "positive_verb": "loved|love|liked|enjoyed|adored|really like|recommend|admired|praised",
    "negative_verb": "hated|hate|disliked|did not like|didn't enjoy|regret buying|could not stand|despised|loathed",
}
# Brackets mark the holder (h), an expression (e), the statement (s) and a target (t).
OTHERS = (
    "[h {who}] [e called] [s {thing} {view}]",
    "[h {who}] [e found] [s {thing} {view}]",
    "[h {who}] [e said] [s {thing} was {view}]",
    "[h {who}] [e said] [s that {thing} is {view}]",
    "[h {who}] [e thought] [s {thing} was {view}]",
    "[h {who}] [e told] me [s {thing} was {view}]",
    "[h {who}] [e claimed] [s {thing} would be {view}]",
    "[h {who}] [e described] [s {thing} as {view}]",
    '[h {who}] [e said] [s "{thing} is {view}"]',
    "[e according to] [h {who}], [s {thing} is {view}]",
    "[h {who}] [e {verb}] [s {thing}]",
)
OWN = (
    "I [e {verb}] [t {thing}]",
    "I [e {verb}] [t {thing}]",
    "we [e {verb}] [t {thing}]",
    "I found [t {thing}] [e {view}]",
    "I think [t {thing}] is [e {view}]",
    "I thought [t {thing}] was [e {view}]",
    "[t {thing}] is [e {view}]",
    "[t {thing}] was actually [e {view}]",
    "to me [t {thing}] was [e {view}]",
    "in my opinion [t {thing}] is [e {view}]",
)
REPORTS = ("said", "said that", "added that", "claimed that", "wrote that", "insisted", "noted that", "argued that")
THOUGHTS = ("believes", "thinks", "said", "feels that", "claimed", "had warned that", "insists that", "fears")
NAMES = ("Jones", "Maria Lopez", "Adeyemi", "Senator Brown", "Novak", "the mayor", "the board", "Tanaka", "voters")
FRAMES = (
    "{other}, but {own}.",
    "{other}, but {own}.",
    "{other} but {own}",
    "{other}, yet {own}.",
    "{other}; {own}.",
    "{other}, and {own}!",
    "although {other}, {own}.",
    "while {other}, {own}.",
    "{own}, though {other}.",
    "{own}, but {other}.",
    "{own} even though {other}.",
    "{other}.",
    "{own}.",
    "{lead} {own}.",
)
LEADS = (
    *("That said,", "That being said,", "Having said that,", "Needless to say,"),
    *("Pros:", "Cons:", "Update:", "Edit:", "Note:", "Verdict:", "Fit:", "Price:", "Plot:"),
)
FIELDS = {"h": "holder", "e": "expression", "s": "statement", "t": "target"}


def nested_rows(n_rows: int, seed: int) -> list[dict[str, Any]]:
    """One person reports another's view: "Jones said that the board thinks the plan is fine"."""
    random = Random(seed)
    rows = []
    for _ in range(n_rows):
        outer, inner = random.sample([*NAMES * 3, *WORDS["who"].split("|")], 2)
        thing, view = (
            random.choice(WORDS[name].split("|")) for name in ("thing", random.choice(["positive", "negative"]))
        )
        text = ""
        records: list[dict[str, Any]] = []
        for holder, cues in ((outer, REPORTS), (inner, THOUGHTS)):
            cue = random.choice(cues)
            start, cue_start = len(text), len(text) + len(holder) + 1
            cue_end = cue_start + len(cue.removesuffix(" that"))
            records.append({"holder": [start, cue_start - 1], "expression": [[cue_start, cue_end]]})
            text += f"{holder} {cue} "
        text += f"{thing} is {view}"
        opinions: list[dict[str, Any]] = [
            {**record, "statement": [[record["expression"][0][1] + 1, len(text)]], "parent": parent}
            for record, parent in zip(records, (None, 0), strict=True)
        ]
        rows.append({"text": f"{text[0].upper()}{text[1:]}.", "opinions": opinions})
    return rows


def contrast_rows(n_rows: int, seed: int) -> list[dict[str, Any]]:
    random = Random(seed)

    def clause(templates: tuple[str, ...], polarity: str, side: str) -> str:
        choices = {"who": "who", "thing": "thing", "view": polarity, "verb": f"{polarity}_verb"}
        words = {slot: random.choice(WORDS[name].split("|")) for slot, name in choices.items()}
        return random.choice(templates).format(**words).replace("[", f"[{side}")

    rows = []
    for _ in range(n_rows):
        polarity = random.choice(["positive", "negative"])
        other = clause(OTHERS, random.choice(["positive", "negative"]), "o")
        marked = random.choice(FRAMES).format(lead=random.choice(LEADS), other=other, own=clause(OWN, polarity, "w"))
        records: dict[str, dict[str, Any]] = {}
        text = ""
        for plain, side, field, inside in re.findall(r"([^\[]*)(?:\[(.)(.) ([^\]]*)\])?", marked):
            text += plain + inside
            if side:
                record = records.setdefault(side, {"holder": "author", "polarity": polarity} if side == "w" else {})
                span = [len(text) - len(inside), len(text)]
                record[FIELDS[field]] = span if field == "h" else [span]
        rows.append({"text": text[0].upper() + text[1:], "opinions": list(records.values())})
    return rows
