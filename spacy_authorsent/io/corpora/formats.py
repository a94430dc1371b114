"""Reading a corpus by its format's name, from a file, a folder or an archive."""

import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from spacy_authorsent.checks import check_choice
from spacy_authorsent.errors import InputError, SettingError
from spacy_authorsent.io.corpora.amazon import read_amazon
from spacy_authorsent.io.corpora.brat import read_brat
from spacy_authorsent.io.corpora.conversion import Conversion
from spacy_authorsent.io.corpora.mpqa import read_mpqa
from spacy_authorsent.io.corpora.pan import read_pan
from spacy_authorsent.io.corpora.polarity import read_polarity
from spacy_authorsent.io.corpora.scale import read_scale
from spacy_authorsent.io.corpora.semeval import read_semeval

READERS: dict[str, Callable[..., Conversion]] = {
    "amazon": read_amazon,
    "brat": read_brat,
    "mpqa": read_mpqa,
    "pan": read_pan,
    "polarity": read_polarity,
    "scale": read_scale,
    "semeval": read_semeval,
}
TAR_ENDINGS = (".tar", ".tar.gz", ".tgz")


def convert(format_name: str, path: Path, *, encoding: str | None = None, bylines: Path | None = None) -> Conversion:
    check_choice("the format", format_name, READERS)
    if bylines is not None and format_name != "polarity":
        raise SettingError("only the polarity format takes bylines")
    with ExitStack() as stack:
        folder = stack.enter_context(unpacked(path))
        options = {} if bylines is None else {"bylines": stack.enter_context(unpacked(bylines))}
        conversion = READERS[format_name](folder, encoding, **options)
    if not conversion.rows:
        raise InputError(f"{path} holds no text in the {format_name} format")
    for places in conversion.notes.values():
        places[:] = (place.replace(str(folder), str(path)) for place in places)
    return conversion


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A scratch folder with an archive's contents, which errors call by the archive's name; or else `path`."""
    name = path.name.lower()
    if not (path.is_file() and name.endswith((".zip", *TAR_ENDINGS))):
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if name.endswith(".zip"):
                shutil.unpack_archive(path, scratch, "zip")
            else:
                shutil.unpack_archive(path, scratch, "tar", filter="data")
        except (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"cannot unpack {path}: {error}") from error
        try:
            yield Path(scratch)
        except InputError as error:
            raise type(error)(str(error).replace(scratch, str(path))) from error
