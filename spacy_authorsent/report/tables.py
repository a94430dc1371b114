"""The flat tables, gathered one document at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_authorsent.analysis.findings import Finding
from spacy_authorsent.analysis.models import find_component
from spacy_authorsent.errors import InputError
from spacy_authorsent.io.values import parse_name
from spacy_authorsent.report.aspects import ASPECT_COLUMNS, AspectTally
from spacy_authorsent.report.authors import AUTHOR_COLUMNS, AuthorTally
from spacy_authorsent.report.opinions import HOLDER_COLUMNS, OPINION_COLUMNS, HolderTally, opinion_rows

Table = list[dict[str, Any]]
TABLE_NAMES = ("opinions", "holders", "aspects", "authors")


class Entry(NamedTuple):
    """One analysed document."""

    id: str
    finding: Finding
    group: str | None = None


class Tables(NamedTuple):
    """Lists of rows; `pandas.DataFrame(tables.holders)` makes one a data frame."""

    opinions: Table
    holders: Table
    aspects: Table
    authors: Table


class Tallies:
    """Totals for the named tables. Memory grows with the holders and authors, not with the documents."""

    def __init__(self, nlp: Language | None, names: Iterable[str] = TABLE_NAMES, group_by: str | None = None) -> None:
        self._rater = None if nlp is None else find_component(nlp, "jast_rater")
        self._names = set(names)
        self._holders, self._aspects, self._authors = HolderTally(), AspectTally(), AuthorTally()
        taken = {*OPINION_COLUMNS, *HOLDER_COLUMNS}
        self._group_column = f"group_{group_by}" if group_by in taken else group_by

    def add(self, entry: Entry) -> None:
        if "holders" in self._names:
            self._holders.add(entry.finding, entry.group)
        if "aspects" in self._names:
            self._aspects.add(entry.finding)
        if "authors" in self._names:
            self._authors.add(entry.finding)

    def opinion_rows(self, entry: Entry) -> Iterator[dict[str, Any]]:
        source = {"id": entry.id, "author": entry.finding.author, **self._grouping(entry.group)}
        return ({**source, **row} for row in opinion_rows(entry.finding))

    def rows(self, name: str) -> Table:
        if name == "holders":
            return self._holders.rows(self._group_column)
        return (self._aspects if name == "aspects" else self._authors).rows(self._rater)

    def columns(self, name: str) -> Mapping[str, Any]:
        """A value of the right type for each column that the table has even when it is empty."""
        return {
            "opinions": {"id": "", "author": "", **self._grouping(""), **OPINION_COLUMNS},
            "holders": {**self._grouping(""), **HOLDER_COLUMNS},
            "aspects": ASPECT_COLUMNS,
            "authors": AUTHOR_COLUMNS,
        }[name]

    def _grouping(self, group: str | None) -> dict[str, str | None]:
        return {self._group_column: group} if self._group_column else {}


def entries_of(docs: Iterable[Doc], group_by: str | None = None) -> Iterator[Entry]:
    if group_by and not Doc.has_extension(group_by):
        raise InputError(f"group_by must name a Doc extension, such as 'author'; {group_by!r} is none")
    for number, doc in enumerate(docs, 1):
        yield Entry(str(number), Finding.of(doc), parse_name(doc._.get(group_by)) if group_by else None)


def make_tables(docs: Iterable[Doc], nlp: Language | None = None, *, group_by: str | None = None) -> Tables:
    """Tables of processed Docs, numbered from 1. With `nlp`, they also carry what its rater learned."""
    tallies = Tallies(nlp, group_by=group_by)
    opinions: Table = []
    for entry in entries_of(docs, group_by):
        tallies.add(entry)
        opinions.extend(tallies.opinion_rows(entry))
    return Tables(opinions, *map(tallies.rows, TABLE_NAMES[1:]))
