"""Fill a folder with the corpora and lexicons that the benchmarks and the real workflow read.

python -m scripts.prepare_corpora OUTPUT_DIR [--source FOLDER] [--assets assets]
"""

import argparse
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scripts.corpus_splits import Splits, drop_seen, split_by_field, split_ratings
from spacy_authorsent.errors import AuthorsentError, InputError
from spacy_authorsent.io.atomic import replacing
from spacy_authorsent.io.corpora.conversion import find_files
from spacy_authorsent.io.corpora.formats import convert, unpacked
from spacy_authorsent.io.writers import write_rows

FOLDERS = ("ratings", "holders", "profiles", "lexicons", "native")
# MD5, which is what project.yml takes, of the official files that we have had in hand.
CHECKSUMS = {
    "review_polarity.tar.gz": "c2b896ed657c84fde6957be09e10bdc3",
    "mpqa_2_0_database.tar.gz": "a4137df924132d052c7beeba28c8e866",
}
# The JAST paper keeps the authors of at least this many polarity reviews.
POLARITY_MIN_REVIEWS = 10
NO_CONVERTER = {
    "ratings/wine": "kaggle.com/zynicide/wine-reviews",
    "holders/gum": "gucorpling.org/gum",
    "holders/zh_cec": "github.com/shijiebei2009/CEC-Corpus",
    "holders/zh_traditional": "github.com/UniversalPropositions/UP_Chinese-GSD",
    "profiles/blogs": "u.cs.biu.ac.il/~koppel/BlogCorpus.htm",
    "profiles/hispablogs": "github.com/autoritas/RD-Lab",
}


class Recipe(NamedTuple):
    """`prepare(output, *assets)` writes the corpus. `by_hand` says where to get what has no direct address."""

    assets: tuple[str, ...]
    prepare: Callable[..., None]
    by_hand: str | None = None


def _rows(
    format_name: str, path: Path, bylines: Path | None = None, scratch: Path | None = None
) -> list[dict[str, Any]]:
    conversion = convert(format_name, path, bylines=bylines)
    for line in conversion.report():
        print("  " + (line.replace(f"{scratch}{os.sep}", "") if scratch else line))
    return conversion.rows


def _write(output: Path, splits: Splits) -> None:
    if empty := [split for split, rows in splits.items() if not rows]:
        raise InputError(f"the {empty[0]} split would be empty, so the download is not the whole corpus")
    for split, rows in splits.items():
        file = output.with_name(f"{output.name}.{split}.jsonl.gz")
        write_rows(file, rows)
        print(f"  {file}: {len(rows):,} rows")


def _polarity(output: Path, reviews: Path, pages: Path) -> None:
    _write(output, split_ratings(_rows("polarity", reviews, pages), POLARITY_MIN_REVIEWS))


def _scale(output: Path, archive: Path) -> None:
    _write(output, split_ratings(_rows("scale", archive)))


def _amazon(output: Path, reviews: Path) -> None:
    _write(output, split_ratings(_rows("amazon", reviews)))


def _mpqa(output: Path, archive: Path) -> None:
    shares = {"train": 0.72, "dev": 0.14, "test": 0.14}
    _write(output, drop_seen(split_by_field(_rows("mpqa", archive), "doc", shares)))


def _polnear(output: Path, archive: Path) -> None:
    with unpacked(archive) as folder:
        data = find_files(folder, "metadata.tsv", "PolNeAR's metadata.tsv")[0].parent
        parts = {
            part.name: _rows("brat", part, scratch=folder)
            for part in sorted(data.iterdir())
            if (part / "attributions").is_dir()
        }
    if missing := {"train", "dev", "test"} - set(parts):
        raise InputError(f"{archive} lacks PolNeAR's {min(missing)} folder")
    shared = [
        {name: row[name] for name in ("id", "doc", "text", "annotations", "author_labelled")} | {"split": split}
        for split, rows in parts.items()
        for row in rows
        if "annotations" in row
    ]
    write_rows(output.with_name("polnear_annotators.jsonl.gz"), shared)
    for rows in parts.values():
        for row in rows:
            row.pop("annotations", None)
    _write(output, drop_seen({split: parts[split] for split in ("train", "dev", "test")}))


def _opener(output: Path, *files: Path) -> None:
    _write(output, drop_seen({file.stem: _rows("semeval", file) for file in files}))


def _hotels(output: Path, archive: Path) -> None:
    _write(output, split_by_field(_rows("pan", archive), "author", {"train": 0.75, "test": 0.25}))


def _hu_liu(output: Path, archive: Path) -> None:
    with unpacked(archive) as folder, replacing(output) as draft:
        shutil.copytree(find_files(folder, "positive-words.txt", "positive-words.txt")[0].parent, draft)


def _ntusd(output: Path, *lists: Path) -> None:
    with replacing(output) as draft:
        draft.mkdir()
        for file in lists:
            try:
                words = file.read_text("cp950").split()
            except UnicodeError as error:
                raise InputError(f"{file} is not Big5 text") from error
            if not words or any(word.startswith("<") for word in words):
                raise InputError(f"{file} is not a list of words")
            (draft / f"{file.stem}.utf8.txt").write_text("\n".join(words) + "\n", encoding="utf-8")


RECIPES = {
    "ratings/polarity": Recipe(("review_polarity.tar.gz", "polarity_html.zip"), _polarity),
    "ratings/scale": Recipe(("scale_data.tar.gz",), _scale),
    "ratings/amazon": Recipe(("reviews_Automotive_5.json.gz",), _amazon),
    "holders/mpqa": Recipe(("mpqa_2_0_database.tar.gz",), _mpqa, "MPQA 2.0, from mpqa.cs.pitt.edu"),
    "holders/polnear": Recipe(("polnear.zip",), _polnear),
    "holders/opener": Recipe(("opener_en/train.json", "opener_en/dev.json", "opener_en/test.json"), _opener),
    "profiles/hotels": Recipe(
        ("pan14-english-reviews.zip",),
        _hotels,
        "the English reviews inside the PAN 2014 training corpus, from doi.org/10.5281/zenodo.3716007",
    ),
    "lexicons/hu-liu": Recipe(("opinion_lexicon.zip",), _hu_liu),
    "lexicons/ntusd": Recipe(("ntusd/positive.txt", "ntusd/negative.txt"), _ntusd),
}


def verify(file: Path) -> None:
    """`spacy project assets` reports success after a failed download or a wrong checksum."""
    if not file.is_file() or not file.stat().st_size:
        raise InputError(f"{file} is missing or empty; run `python -m spacy project assets`")
    if file.name in CHECKSUMS:
        found = hashlib.md5(file.read_bytes(), usedforsecurity=False).hexdigest()
        if found != CHECKSUMS[file.name]:
            raise InputError(f"{file} has the checksum {found}, not {CHECKSUMS[file.name]}; fetch it again")


def from_assets(output: Path, assets: Path) -> Iterator[str]:
    """Prepare every corpus that can be, and yield what went wrong with the others."""
    for name, recipe in RECIPES.items():
        files = [assets / asset for asset in recipe.assets]
        if recipe.by_hand and not files[0].exists():
            print(f"{name}: FETCH BY HAND {recipe.by_hand}, and save it as {files[0]}")
            continue
        print(f"{name}:")
        try:
            for file in files:
                verify(file)
            recipe.prepare(output / name, *files)
        except InputError as error:
            yield f"{name}: {error}"
    for name, home in NO_CONVERTER.items():
        if not (output / f"{name}.train.jsonl.gz").exists():
            print(f"{name}: FETCH BY HAND from {home}, and write its rows as docs/corpora.md describes")


def from_source(output: Path, source: Path) -> None:
    if not any(source.glob("*/*.train.jsonl.gz")):
        raise InputError(f"{source} holds no prepared corpus such as ratings/polarity.train.jsonl.gz")
    files = [file for folder in FOLDERS for file in (source / folder).rglob("*") if file.is_file()]
    if source.resolve() != output.resolve():
        for file in files:
            with replacing(output / file.relative_to(source)) as draft:
                shutil.copyfile(file, draft)
    print(f"{output} has the {len(files):,} files of {source}")
    for name in (*RECIPES, *NO_CONVERTER):
        if not ((source / name).is_dir() or (source / f"{name}.train.jsonl.gz").exists()):
            print(f"{name}: not in {source}")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path, metavar="OUTPUT_DIR")
    parser.add_argument("--source", nargs="?", metavar="FOLDER", help="copy prepared corpora from here, if not empty")
    parser.add_argument("--assets", type=Path, default=Path("assets"), help="where the downloads are")
    options = parser.parse_args(arguments)
    try:
        if options.source:
            from_source(options.output, Path(options.source))
        elif failures := list(from_assets(options.output, options.assets)):
            raise InputError("some corpora were not prepared\n" + "\n".join(failures))
    except (AuthorsentError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
