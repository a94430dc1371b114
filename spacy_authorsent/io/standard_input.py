"""Standard input as a file, since every input is read twice: once to check it, once to use it."""

import shutil
import sys
from pathlib import Path

from spacy_authorsent.io.files import open_text
from spacy_authorsent.io.tables import find_delimited_header


def save_standard_input(folder: Path, text_column: str, encoding: str | None) -> Path:
    """Named for what its first line shows: a JSON object, a header with the text's column, or plain text."""
    path = folder / "stdin"
    with path.open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    with open_text(path, encoding) as stream:
        first = next((line for line in stream if line.strip()), "")
    is_json = first.lstrip().startswith(('{"', '{ "', '[{"'))
    extension = ".jsonl" if is_json else ".csv" if find_delimited_header([first], [text_column]) else ".txt"
    return path.rename(path.with_suffix(extension))
