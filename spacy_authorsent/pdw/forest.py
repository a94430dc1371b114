"""A random forest as arrays, so that it saves without pickle and predicts without scikit-learn."""

from typing import Any, NamedTuple, Self

import numpy as np

from spacy_authorsent.checks import check_array
from spacy_authorsent.errors import ModelError

LEAF = -1


class Forest(NamedTuple):
    """All the trees' nodes in one run. A node's children come after it, so every walk ends."""

    roots: np.ndarray  # (n_trees,)
    children: np.ndarray  # (n_nodes, 2) for values up to the threshold and above it; LEAF at a leaf
    features: np.ndarray  # (n_nodes,)
    thresholds: np.ndarray  # (n_nodes,)
    shares: np.ndarray  # (n_nodes, n_groups)

    @classmethod
    def from_scikit_learn(cls, forest: Any, n_groups: int) -> Self:
        trees = [estimator.tree_ for estimator in forest.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.concatenate([np.stack([tree.children_left, tree.children_right], axis=1) for tree in trees])
        shares = np.zeros((len(children), n_groups), np.float32)
        shares[:, forest.classes_] = np.concatenate([tree.value[:, 0] for tree in trees])
        return cls(
            roots.astype(np.int64),
            np.where(children == LEAF, LEAF, children + roots.repeat(sizes)[:, None]).astype(np.int64),
            np.concatenate([tree.feature for tree in trees]).clip(min=0).astype(np.int64),
            np.concatenate([tree.threshold for tree in trees]),
            shares,
        )

    def vote(self, features: Any) -> np.ndarray:
        """(n_documents, n_groups) mean leaf shares, for dense or sparse (n_documents, n_features)."""
        n_documents = features.shape[0]
        nodes = np.tile(self.roots, n_documents)
        walking = np.arange(len(nodes))
        while len(walking := walking[self.children[nodes[walking], 0] != LEAF]):
            here = nodes[walking]
            above = features[walking // len(self.roots), self.features[here]] > self.thresholds[here]
            nodes[walking] = self.children[here, above.astype(np.intp)]
        return self.shares[nodes].reshape(n_documents, len(self.roots), self.shares.shape[1]).mean(axis=1)

    def scores(self, features: Any) -> np.ndarray:
        """Log votes, with one more vote shared by all groups, since no forest is certain."""
        return np.log(self.vote(features) + 1 / (len(self.roots) * self.shares.shape[1]))

    @classmethod
    def from_state(cls, state: dict[str, Any], n_features: int, n_groups: int) -> Self:
        thresholds = check_array("the forest's thresholds", state["thresholds"], np.float64, (None,))
        n_nodes = len(thresholds)
        roots = check_array("the forest's roots", state["roots"], np.int64, (None,), low=0, below=n_nodes)
        children = check_array("the forest's children", state["children"], np.int64, (n_nodes, 2), below=n_nodes)
        splits = np.flatnonzero(children[:, 0] != LEAF)
        if not len(roots) or (children[splits] <= splits[:, None]).any():
            raise ModelError("the forest's nodes do not form trees")
        return cls(
            roots,
            children,
            check_array("the forest's features", state["features"], np.int64, (n_nodes,), low=0, below=n_features),
            thresholds,
            check_array("the forest's shares", state["shares"], np.float32, (n_nodes, n_groups), low=0, below=1.001),
        )
