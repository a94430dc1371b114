"""One gold standard from several annotators' opinions (sections 4.3 and 4.4)."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from spacy_authorsent.opinions.gold import Annotation, Record

AGREEMENTS = ("strict", "lenient")
DISPUTED_AUTHOR = ("author", "other", "drop")


def _holder_key(record: Record) -> Any:
    return record["holder"] if isinstance(record["holder"], str) else tuple(record["holder"])


def merge_annotations(
    by_annotator: Mapping[str, list[Record]], *, author_labelled: bool, agreement: str, disputed_author: str
) -> Annotation:
    """A text has opinions if all annotators ("strict") or most ("lenient") find some. One that only some do
    is left unannotated. Its holders are those that most of the finders name, or else the most named.

    Where only some of them name the author, `disputed_author` makes it the author's, someone else's, or
    drops the text.
    """
    finders = [records for records in by_annotator.values() if records]
    needed = len(by_annotator) if agreement == "strict" else len(by_annotator) // 2 + 1
    if len(finders) < needed or not finders:
        agreed_none = by_annotator and len(by_annotator) - len(finders) >= needed
        return Annotation([] if agreed_none else None, author_labelled)
    votes = Counter(key for records in finders for key in dict.fromkeys(map(_holder_key, records)))
    author_votes = votes.pop("author", 0)
    is_disputed = 0 < author_votes < len(finders)
    if is_disputed and disputed_author == "drop":
        return Annotation(None, author_labelled)
    holders = [key for key, count in votes.most_common() if 2 * count > len(finders)]
    if author_votes and (not is_disputed or disputed_author == "author"):
        holders.append("author")
    holders = holders or [key for key, _ in votes.most_common(1)]

    def first_records(key: Any) -> list[Record]:
        return next(filter(None, ([r for r in records if _holder_key(r) == key] for records in finders)))

    return Annotation([record for key in holders for record in first_records(key)], author_labelled)
