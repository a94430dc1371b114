"""A Thinc model's weights as arrays, and back again with every shape checked.

Attributes are left out: they are settings, and come from the config.
"""

from typing import Any

import numpy as np
from thinc.api import Model

from spacy_authorsent.checks import check_array
from spacy_authorsent.crf.hashing import N_SLOTS, slot_rows
from spacy_authorsent.errors import ModelError
from spacy_authorsent.pipeline.layers.common import Layer

# Far above any trained weight, and low enough that sums and exponentials of weights stay finite.
LARGEST_WEIGHT = {"transitions": 100.0}
LARGEST_OTHER_WEIGHT = 1e6


def model_state(model: Model) -> list[dict[str, Any]]:
    return [
        {
            "name": node.name,
            "dims": {name: int(node.get_dim(name)) for name in node.dim_names if node.has_dim(name)},
            "params": {
                name: node.ops.to_numpy(node.get_param(name)) for name in node.param_names if node.has_param(name)
            },
            "shims": [np.frombuffer(shim.to_bytes(), np.uint8) for shim in node.shims],
        }
        for node in model.walk()
    ]


def load_model_state(model: Model, state: list[dict[str, Any]]) -> None:
    nodes = list(model.walk())
    if len(nodes) != len(state):
        raise ModelError(f"it has {len(state)} layers, and the config describes {len(nodes)}")
    for node, saved in zip(nodes, state, strict=True):
        for name, size in saved["dims"].items():
            if not isinstance(size, int) or size < 0 or (name != "nV" and node.maybe_get_dim(name) not in (None, size)):
                raise ModelError(f"{node.name} has {name} = {size!r}, and the config gives {node.maybe_get_dim(name)}")
            node.set_dim(name, size, force=True)
        if isinstance(node, Layer):
            _load_checked(node, saved["params"])
        else:
            for name, array in saved["params"].items():
                check_array(name, array, np.float32, array.shape)
                node.set_param(name, node.ops.asarray_f(array))
        for shim, data in zip(node.shims, saved["shims"], strict=True):
            shim.from_bytes(data.tobytes())


def _load_checked(layer: Layer, params: dict[str, Any]) -> None:
    for name, shape in layer.shapes(layer).items():
        label = f"{layer.name}.{name}"
        if name == "slots":
            array = check_array(label, params[name], np.int32, shape, low=0, below=N_SLOTS)
            layer.attrs["rows"] = slot_rows(array)
        elif name == "stems":
            array = check_array(label, params[name], np.uint32, shape)
        else:
            limit = LARGEST_WEIGHT.get(name, LARGEST_OTHER_WEIGHT)
            array = check_array(label, params[name], np.float32, shape, low=-limit, below=limit)
        layer.set_param(name, array)
