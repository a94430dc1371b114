"""`authorsent tables`"""

from pathlib import Path
from typing import Annotated, Any

from spacy_authorsent.cli import options
from spacy_authorsent.io.atomic import check_output_files
from spacy_authorsent.io.writers import check_format, write_rows

PRINTED_ROWS = 20
PRINTED_COLUMNS = {
    "aspects": ["aspect", "mention_share", "effect", "positive_words", "negative_words"],
    "authors": ["author", "training_reviews", "mean_rating", "harshness", "too_few_reviews"],
    "terms": ["trait", "group", "term", "view", "weight"],
}


def tables(
    model: options.Model = None,
    aspects: Annotated[Path | None, options.table_option("aspect")] = None,
    authors: Annotated[Path | None, options.table_option("author that the rater was trained on")] = None,
    terms: Annotated[Path | None, options.table_option("of the top terms of each profile group")] = None,
) -> None:
    """Write or print what a model learned: aspects, authors, and each profile group's terms."""
    from spacy_authorsent.analysis.models import find_component, load_pipeline, model_files, require_component
    from spacy_authorsent.cli.terminal import note, show_rows
    from spacy_authorsent.report.tables import Tallies

    paths = {name: path for name, path in {"aspects": aspects, "authors": authors, "terms": terms}.items() if path}
    check_output_files(paths.values(), model_files(model))
    for path in paths.values():
        check_format(path)
    nlp = load_pipeline(model)
    require_component(nlp, "jast_rater", "pdw_profiler")
    for name in paths:
        require_component(nlp, "pdw_profiler" if name == "terms" else "jast_rater")
    tallies = Tallies(nlp)
    for name in paths or PRINTED_COLUMNS:
        profiler = find_component(nlp, "pdw_profiler")
        rows = _term_rows(profiler, 50 if paths else 5) if name == "terms" else tallies.rows(name)
        if paths:
            write_rows(paths[name], rows, rows or [dict.fromkeys(PRINTED_COLUMNS[name], "")])
            note(f"Wrote {len(rows):,} rows to {paths[name]}")
        else:
            show_rows(name.capitalize(), rows if name == "terms" else rows[:PRINTED_ROWS], PRINTED_COLUMNS[name])


def _term_rows(profiler: Any, n_terms: int) -> list[dict[str, Any]]:
    return [
        {"trait": trait, "group": group, **term}
        for trait in (() if profiler is None else profiler.traits)
        for group, terms in profiler.top_terms(trait, n_terms).items()
        for term in terms
    ]
