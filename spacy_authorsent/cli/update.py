"""`authorsent update`"""

from pathlib import Path
from typing import Annotated

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.rows import Columns, Source


def update(
    input_path: options.Input,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the updated model.")],
    model: options.Model = None,
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    author_column: options.AuthorColumn = "author",
    item_column: options.ItemColumn = "item",
    rating_column: options.RatingColumn = "rating",
) -> None:
    """Add new reviews and authors to a trained rater, without training from scratch."""
    from spacy_authorsent.analysis.models import load_pipeline, model_files, require_component
    from spacy_authorsent.cli.terminal import note
    from spacy_authorsent.pipeline.examples import make_example
    from spacy_authorsent.training.saved import check_model_folder, save_model

    check_model_folder(output, [input_path, *model_files(model)])
    nlp = load_pipeline(model)
    rater = require_component(nlp, "jast_rater")
    columns = Columns(text=text_column, author=author_column, rating=rating_column, item=item_column)
    labels = Labels(scale=rater.scale)
    rows = list(read_labelled(Source(input_path, columns, encoding), labels))
    rater.add_reviews((make_example(nlp, row) for row in rows), nlp=nlp)
    save_model(nlp, output)
    note(f"Added {len(rows):,} reviews and saved the model to {output}")
