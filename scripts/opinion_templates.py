"""Model-written sentences that set someone else's view against the writer's, which news seldom does."""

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
    "amazing|delightful|a bargain|very reliable|charming|not bad at all|the best ever|fine|well made|worth the money",
    "negative": "awful|terrible|boring|useless|horrible|a disaster|a waste of money|really bad|a mess|disappointing|"
    "dull|junk|overpriced|not good|not worth it|poor|very flimsy|a failure|ugly|the worst ever",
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
LEADS = ["That said,", "That being said,", "Having said that,", "Needless to say,", "Pros:", "Cons:", "Update:", "Edit:", "Note:", "Verdict:", "Fit:", "Price:", "Plot:"]
FIELDS = {"h": "holder", "e": "expression", "s": "statement", "t": "target"}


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
