"""`authorsent explain`"""

import json
from typing import Annotated, Any

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.io.files import Record
from spacy_authorsent.io.rows import Columns, input_row


def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text itself.")],
    model: options.Model = None,
    author: Annotated[str | None, typer.Option(metavar="ID", help="Who wrote it.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show why one text gets its rating and its profile, and which known author it is most like."""
    from spacy_authorsent.analysis.models import find_component, load_pipeline, require_component
    from spacy_authorsent.pipeline.examples import make_doc

    nlp = load_pipeline(model)
    require_component(nlp, "jast_rater", "pdw_profiler")
    doc = nlp(make_doc(nlp, input_row(Record({"text": text, "author": author}, "TEXT"), Columns())))
    reasons: dict[str, Any] = {}
    if (rater := find_component(nlp, "jast_rater")) is not None and doc._.rating is not None:
        reasons |= {"rating": rater.explain(doc), "likely_authors": rater.attribute(doc)}
    if (profiler := find_component(nlp, "pdw_profiler")) is not None:
        terms = profiler.explain(doc)
        reasons["profile"] = {trait: {**guess, "terms": terms[trait]} for trait, guess in doc._.profile.items()}
    if as_json:
        print(json.dumps(reasons, indent=2))
    else:
        _show(reasons)


def _show(reasons: dict[str, Any]) -> None:
    from spacy_authorsent.cli.terminal import note, show_rows, show_table

    def words(listed: list[dict[str, Any]]) -> str:
        return ", ".join(word["text"] for word in listed)

    if rating := reasons.get("rating"):
        parts = [
            ("baseline", rating["baseline"], ""),
            ("author" if rating["author_known"] else "author (unknown)", rating["author_bias"], ""),
            *((aspect["name"], aspect["contribution"], words(aspect["words"])) for aspect in rating["aspects"]),
            ("other words", rating["other_words"], words(rating["words"])),
            ("length", rating["length"], ""),
            ("= score", rating["score"], ""),
        ]
        title = f"Rating {rating['rating']:g}, expected {rating['expected_rating']:.2f}"
        show_table(title, ["part", "adds", "words"], ([name, f"{value:+.3f}", cue] for name, value, cue in parts))
        show_rows("Most like these authors", reasons["likely_authors"])
    for trait, guess in reasons.get("profile", {}).items():
        if guess["label"] is None:
            note(f"{trait}: no guess")
        else:
            show_rows(f"{trait}: {guess['label']} ({max(guess['probs'].values()):.0%})", guess["terms"])
    if not reasons:
        note("The text has no words, so it gets no rating.")
