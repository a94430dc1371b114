"""`authorsent evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.errors import InputError
from spacy_authorsent.io.atomic import check_output_files, replacing
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Columns, Source

# Test rows may go a little past the ratings that training happened to see.
SCALE_MARGIN = 0.15


def evaluate(
    context: typer.Context,
    input_path: options.Input,
    model: options.Model = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write the scores as JSON.")
    ] = None,
    scale: options.Scale = None,
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = "id",
    author_column: options.AuthorColumn = "author",
    item_column: options.ItemColumn = "item",
    rating_column: options.RatingColumn = "rating",
    opinions_column: options.OpinionsColumn = "opinions",
) -> None:
    """Score a model on labelled rows."""
    from spacy_authorsent.analysis.models import find_component, load_pipeline, model_files, trait_names
    from spacy_authorsent.analysis.scores import named_figures, score_rows
    from spacy_authorsent.cli.terminal import show_figures

    columns = Columns(text_column, id_column, author_column, rating_column, item_column, opinions_column)
    source = Source(input_path, columns, encoding)
    check_output_files(filter(None, [output]), [*source.files, *model_files(model)])
    nlp = load_pipeline(model, options.parse_overrides(context))
    rater = find_component(nlp, "jast_rater")
    if rater is not None and scale is None:
        low, high = rater.scale
        scale = (low - SCALE_MARGIN * (high - low), high + SCALE_MARGIN * (high - low))
    labels = Labels(trait_names(nlp), ratings=rater is not None, scale=scale)
    rows = list(read_labelled(source, labels))
    figures = named_figures(score_rows(nlp, rows))
    if not figures:
        raise InputError(f"{input_path} has no labels for any of {', '.join(nlp.pipe_names)}")
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    show_figures(f"Scores on {len(rows):,} rows", figures)
