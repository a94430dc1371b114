"""Small layers and helpers that the opinion models share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from spacy_authorsent.crf.products import product

Backprop = Callable[[Any], Any]
Shapes = dict[str, tuple[int, ...]]


class Layer(Model[Any, Any]):
    """A CPU layer that knows the shapes of its parameters, so that loaded ones can be checked."""

    # Thinc's own array types do not admit NumPy's.
    get_param: Any
    set_param: Any
    inc_grad: Any

    def __init__(self, name: str, forward: Callable[..., Any], shapes: Callable[["Layer"], Shapes], **options: Any):
        super().__init__(f"authorsent.{name}", forward, ops=NumpyOps(), **options)
        self.shapes = shapes


def random_weights(*shape: int, fan_in: int) -> np.ndarray:
    return np.random.uniform(-1, 1, shape).astype(np.float32) * np.float32(fan_in**-0.5)


def keep_mask(shape: tuple[int, ...], rate: float) -> np.ndarray:
    """False at about `rate` of the positions. Random bytes cost a fraction of what Thinc's floats do."""
    draws = np.frombuffer(np.random.bytes(int(np.prod(shape))), np.uint8).reshape(shape)
    return draws >= round(256 * rate)


def dropout(values: np.ndarray, rate: float, is_train: bool) -> tuple[np.ndarray, Backprop]:
    if not (is_train and rate):
        return values, lambda gradient: gradient
    mask = keep_mask(values.shape, rate) * np.float32(1 / (1 - rate))
    return values * mask, lambda gradient: gradient * mask


def affine(n_out: int, n_in: int | None = None) -> Layer:
    """(n, nI) to (n, nO)."""
    dims = {"nO": n_out, "nI": n_in}
    return Layer("affine", _affine, _affine_shapes, init=_init_affine, dims=dims, params={"W": None, "b": None})


def _affine_shapes(model: Layer) -> Shapes:
    return {"W": (model.get_dim("nI"), model.get_dim("nO")), "b": (model.get_dim("nO"),)}


def _init_affine(model: Layer, X: Any = None, Y: Any = None) -> None:
    model.set_param("W", random_weights(*_affine_shapes(model)["W"], fan_in=model.get_dim("nI")))
    model.set_param("b", np.zeros(model.get_dim("nO"), np.float32))


def _affine(model: Layer, inputs: np.ndarray, is_train: bool) -> tuple[np.ndarray, Backprop]:
    weights = model.get_param("W")
    outputs = product(inputs, weights, model.get_param("b"))

    def backprop(gradient: np.ndarray) -> np.ndarray:
        model.inc_grad("W", inputs.T @ gradient)
        model.inc_grad("b", gradient.sum(axis=0))
        return gradient @ weights.T

    return outputs, backprop
