"""The saved form of a component: one JSON file and one archive of arrays. Loading runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from spacy_authorsent.errors import ModelError

FORMAT_VERSION = 1
STATE_FILE = "state.json"
ARRAYS_FILE = "arrays.npz"
ARRAY_MARK = "$array"

State = dict[str, Any]


def encode_state(state: State | None) -> dict[str, bytes]:
    """File contents by name, for nested JSON values and arrays; None is an untrained component."""
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"cannot save a {type(value).__name__}")
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {ARRAY_MARK: name}

    text = json.dumps({"format_version": FORMAT_VERSION, "state": state}, default=set_aside)
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **arrays)
    return {STATE_FILE: text.encode(), ARRAYS_FILE: archive.getvalue()}


def decode_state(files: Mapping[str, bytes]) -> State | None:
    version = json.loads(files[STATE_FILE])["format_version"]
    if version != FORMAT_VERSION:
        raise ModelError(
            f"it has format version {version}, and this release of spacy_authorsent reads version "
            f"{FORMAT_VERSION}; upgrade the package"
        )
    try:
        with np.load(io.BytesIO(files[ARRAYS_FILE]), allow_pickle=False) as archive:
            arrays = dict(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError) as error:
        raise ModelError(f"{ARRAYS_FILE} is damaged") from error

    def put_back(value: dict[str, Any]) -> Any:
        name = value.get(ARRAY_MARK)
        return arrays[name] if len(value) == 1 and isinstance(name, str) else value

    return json.loads(files[STATE_FILE], object_hook=put_back)["state"]
