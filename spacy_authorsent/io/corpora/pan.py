"""PAN's author profiling data: an XML file for each author, and their labels in truth.txt."""

from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from spacy_authorsent.errors import InputError
from spacy_authorsent.io.corpora.conversion import Conversion, find_files, read_lines
from spacy_authorsent.io.files import reading

TRUTH_FILE = "truth.txt"
SEPARATOR = ":::"
# The columns of truth.txt after the author, by their number. 2017 has a language variety in place of the age.
TRAITS = {
    1: ("gender",),
    2: ("gender", "age"),
    7: ("gender", "age", "extroverted", "stable", "agreeable", "conscientious", "open"),
}
UNKNOWN = ("", "xx", "xx-xx")
TEXT_TAGS = ("document", "conversation")


def read_pan(path: Path, encoding: str | None = None) -> Conversion:
    """A row for each author, with all their documents in one text. Labels come from truth.txt in the same folder."""
    conversion = Conversion()
    files = find_files(path, "*.xml", "PAN .xml files")
    for folder in sorted({file.parent for file in files}):
        truth = _read_truth(folder / TRUTH_FILE, encoding) if (folder / TRUTH_FILE).exists() else {}
        for file in (file for file in files if file.parent == folder):
            labels, _ = truth.pop(file.stem, (None, None))
            if labels is None:
                conversion.note(f"authors with no line in {TRUTH_FILE}, kept without labels", file)
            text = _read_documents(file, encoding)
            conversion.rows.append({"id": file.stem, "author": file.stem, "text": text, **(labels or {})})
        for _, place in truth.values() if path.is_dir() else ():
            conversion.note("labelled authors with no .xml file, left out", place)
    return conversion


def _read_truth(file: Path, encoding: str | None) -> dict[str, tuple[dict[str, str | None], str]]:
    truth: dict[str, tuple[dict[str, str | None], str]] = {}
    for line, place in read_lines(file, encoding):
        author, *values = (cell.strip() for cell in line.split(SEPARATOR))
        if not author or len(values) not in TRAITS:
            raise InputError(f"{place}: expected AUTHOR:::GENDER:::AGE, not {line[:80]!r}")
        if author in truth:
            raise InputError(f"{place}: {author} is already labelled at {truth[author][1]}")
        is_variety = len(values) == 2 and values[1].lower() not in UNKNOWN and not values[1][0].isdigit()
        names = ("gender", "variety") if is_variety else TRAITS[len(values)]
        labels = [None if value.lower() in UNKNOWN else value.lower() for value in values]
        truth[author] = dict(zip(names, labels, strict=True)), place
    return truth


def _read_documents(file: Path, encoding: str | None) -> str:
    with reading(file, encoding):
        # Without a named encoding, the file's own declaration holds.
        content = file.read_text(encoding) if encoding else file.read_bytes()
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f"{file}, line {error.position[0]}: not valid XML ({ErrorString(error.code)})") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{file}, line 1: cannot use the encoding that it declares ({error})") from error
    if root.tag != "author":
        raise InputError(f"{file}, line 1: expected an <author> element, not <{root.tag}>")
    documents = ("".join(element.itertext()).strip() for element in root.iter() if element.tag in TEXT_TAGS)
    return "\n\n".join(filter(None, documents))
