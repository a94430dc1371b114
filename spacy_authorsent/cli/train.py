"""`authorsent train`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_authorsent.cli import options
from spacy_authorsent.errors import SettingError
from spacy_authorsent.io.labels import Labels, read_labelled
from spacy_authorsent.io.lexicon import read_lexicon
from spacy_authorsent.io.rows import Columns, Source
from spacy_authorsent.io.seeds import read_aspect_seeds

RATER = "components.jast_rater"
RATER_START = f"initialize.{RATER}"


def train(
    context: typer.Context,
    input_path: options.Input,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the model.")],
    dev: Annotated[Path | None, typer.Option(metavar="FILE", help="Labelled rows to measure on.")] = None,
    lang: Annotated[str, typer.Option(metavar="CODE", help="spaCy's code for the language.")] = "en",
    traits: Annotated[str, typer.Option(metavar="A,B", help="Columns for the profiler to learn.")] = "",
    unsupervised: Annotated[bool, typer.Option("--unsupervised", help="Train a rater, reading no rating.")] = False,
    scale: options.Scale = None,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder of two word lists, or a table of word and score.")
    ] = None,
    lexicon_encoding: Annotated[str | None, options.encoding_option("the lexicon and the seeds")] = None,
    aspect_seeds: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of aspect and words.")] = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Keep this pipeline's other components, frozen.")
    ] = None,
    config: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A config, or the name of one of ours, to train with.")
    ] = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = "id",
    author_column: options.AuthorColumn = "author",
    item_column: options.ItemColumn = "item",
    rating_column: options.RatingColumn = "rating",
    opinions_column: options.OpinionsColumn = "opinions",
) -> None:
    """Train what the file has labels for: ratings, opinions, and any --traits.

    Settings take spaCy-style overrides, such as --components.jast_rater.n_topics 30.
    """
    from spacy_authorsent.analysis.models import OPINION_FACTORIES, load_pipeline
    from spacy_authorsent.cli.terminal import note, show_quality
    from spacy_authorsent.cluster import connect
    from spacy_authorsent.training.plan import Request, plan_stages
    from spacy_authorsent.training.run import run_stages
    from spacy_authorsent.training.saved import check_model_folder, recorded_quality, save_model

    if scale and scale[0] >= scale[1]:
        raise SettingError("--scale takes the lowest rating, then the highest")
    check_model_folder(output, filter(None, [input_path, dev, lexicon, aspect_seeds]))
    checkpoint = output.resolve().with_name(f".{output.resolve().name}.checkpoint")
    overrides: dict[str, Any] = {}
    defaults: dict[str, Any] = {f"{RATER_START}.checkpoint": str(checkpoint)}
    if unsupervised:
        overrides[f"{RATER}.unsupervised"] = True
    if scale:
        overrides[f"{RATER}.scale"] = list(scale)
    if lexicon:
        read_lexicon(lexicon, lexicon_encoding)
        reader = {"@misc": "authorsent.Lexicon.v1", "path": str(lexicon), "encoding": lexicon_encoding}
        defaults |= {f"initialize.components.{name}.lexicon": reader for name in (*OPINION_FACTORIES, "jast_rater")}
    if aspect_seeds:
        overrides[f"{RATER_START}.aspect_seeds"] = read_aspect_seeds(aspect_seeds, lexicon_encoding)
    if scheduler:
        with connect(scheduler):
            defaults |= {
                f"initialize.components.{name}.scheduler": scheduler for name in ("jast_rater", "pdw_profiler")
            }
    trait_list = list(dict.fromkeys(filter(None, map(str.strip, traits.split(",")))))
    request = Request(
        lang, trait_list, unsupervised, config or (), overrides | options.parse_overrides(context), defaults
    )

    columns = Columns(text_column, id_column, author_column, rating_column, item_column, opinions_column)
    labels = Labels(trait_list, ratings=not unsupervised, scale=scale)
    rows = list(read_labelled(Source(input_path, columns, encoding), labels))
    if n_blank := sum(not row["text"].strip() for row in rows):
        note(f"Leaving out {n_blank:,} of {len(rows):,} rows, which have no text")
        rows = [row for row in rows if row["text"].strip()]
    dev_rows = list(read_labelled(Source(dev, columns, encoding), labels)) if dev else []
    stages = plan_stages(rows, request, input_path)
    earlier = load_pipeline(base) if base else None
    if earlier and earlier.lang != lang:
        raise SettingError(f"{base} is for the language {earlier.lang!r}, and --lang is {lang!r}")

    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    nlp = run_stages(stages, rows, dev_rows, traits=trait_list, base=earlier, log=sys.stdout)
    save_model(nlp, output)
    checkpoint.unlink(missing_ok=True)
    show_quality(recorded_quality(nlp))
    note(f"Saved {', '.join(nlp.pipe_names)} to {output}")
