"""Pang and Lee's polarity corpus, with each review's author from the pages that it was cut from."""

import re
from pathlib import Path

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, find_files, read_text
from spacy_authorsent.io.readers import read_records
from spacy_authorsent.io.values import parse_name

RATINGS = {"neg": 0, "pos": 1}
BYLINE = re.compile(r'ReviewsBy\?([^"]+)"')


def read_polarity(path: Path, encoding: str | None = None, bylines: Path | None = None) -> Conversion:
    """A row for each review under `neg/` and `pos/`.

    `bylines` is a folder of the pages, where review cv000_29416 has 29416.html, or a table of id and author.
    """
    files = [file for file in find_files(path, "*.txt", "neg/ and pos/ reviews") if file.parent.name in RATINGS]
    if not files:
        raise InputError(f"{path} holds no neg/ and pos/ folders of reviews")
    names = [file.stem for file in files]
    authors = (
        {} if bylines is None else _from_pages(bylines, names) if bylines.is_dir() else _from_table(bylines, encoding)
    )
    conversion = Conversion()
    for file in files:
        author = authors.get(file.stem)
        if author is None:
            conversion.note("reviews with no byline, kept without an author", file)
        text = read_text(file, encoding).replace("\r\n", "\n")
        conversion.rows.append({"id": file.stem, "text": text, "author": author, "rating": RATINGS[file.parent.name]})
    return conversion


def _from_pages(folder: Path, reviews: list[str]) -> dict[str, str | None]:
    pages = {page.stem: page for page in find_files(folder, "*.html", ".html pages")}
    found = {review: pages.get(review.rpartition("_")[2]) for review in reviews}
    bylines = {review: BYLINE.search(read_text(page, "latin-1")) for review, page in found.items() if page}
    return {review: byline[1] for review, byline in bylines.items() if byline}


def _from_table(table: Path, encoding: str | None) -> dict[str, str | None]:
    authors = {}
    for fields, place in read_records(table, ["id", "author"], encoding):
        cells = {str(column).strip().lower(): value for column, value in fields.items()}
        if not {"id", "author"} <= set(cells):
            raise InputError(f"{place}: a table of bylines needs the columns id and author")
        authors[str(parse_name(cells["id"]))] = parse_name(cells["author"])
    return authors
