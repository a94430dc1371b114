"""The CRF as a Thinc layer."""

from functools import partial
from typing import Any

import numpy as np

from spacy_authorsent.crf.inference import Chain
from spacy_authorsent.crf.schemes import Scheme
from spacy_authorsent.pipeline.layers.common import Backprop, Layer, Shapes


def crf(scheme: Scheme) -> Layer:
    """(emissions, sentence bounds) to a `Chain`. It backpropagates the two gradients of `Chain.loss`."""
    params = {"transitions": None}
    return Layer("crf", partial(_forward, scheme), _shapes, init=_init, dims={"nI": scheme.n_tags}, params=params)


def _shapes(model: Layer) -> Shapes:
    return {"transitions": (model.get_dim("nI") + 1,) * 2}


def _init(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.set_param("transitions", np.zeros(_shapes(model)["transitions"], np.float32))


def _forward(
    scheme: Scheme, model: Layer, inputs: tuple[np.ndarray, np.ndarray], is_train: bool
) -> tuple[Chain, Backprop]:
    def backprop(gradients: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        d_emissions, d_transitions = gradients
        model.inc_grad("transitions", d_transitions.astype(np.float32))
        return d_emissions

    emissions, bounds = inputs
    return Chain(scheme, emissions, model.get_param("transitions"), bounds), backprop
