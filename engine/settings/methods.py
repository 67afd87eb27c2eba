"""The table of methods. Whatever depends on the method asks its row, never its name.

The method called NAME is explained, and written out in plain NumPy, in `engine/methods/NAME.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Group = Literal[
    "common", "pmi", "smoothing", "dense", "spectrum", "descent", "negatives", "log counts"
]
"""Each setting belongs to one group, and a method reads whole groups. So neither table lists the
other's rows, and either can grow alone."""


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    label: str
    hint: str
    reads: tuple[Group, ...]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where they are not the settings table's."""
    learns_from: str
    """The stage before its own: "text", "counts", or a method with sparse vectors."""
    trainer: str
    """The module in `engine.methods` that has its `train` and its `cost`."""
    version: int = 1
    """Raise it whenever the result changes, to retire what users have cached."""

    @property
    def stages(self) -> tuple[str, ...]:
        """Those between the text and post-processing, in order. The last is its own."""
        if self.learns_from in METHODS:
            return *METHODS[self.learns_from].stages, self.name
        return ("counts", self.name) if self.learns_from == "counts" else (self.name,)

    @property
    def has_context_vectors(self) -> bool:
        """Without them, a word's vector is sparse, with a column for each context."""
        return "dense" in self.reads


_WORD2VEC = {"shift": 5.0, "epochs": 5, "learning_rate": 0.075}

# fmt: off
METHODS = {method.name: method for method in (
    Method(
        name="ppmi", label="PPMI", hint="Counts: a long, sparse vector",
        reads=("common", "pmi", "smoothing"),
        learns_from="counts", trainer="fast.ppmi"),
    Method(
        name="svd", label="SVD", hint="Counts, then compresses",
        reads=("common", "pmi", "smoothing", "dense", "spectrum"),
        learns_from="ppmi", trainer="fast.svd", version=3),
    Method(
        name="sgns", label="SGNS", hint="Predicts: word2vec's skip-gram",
        reads=("common", "pmi", "smoothing", "dense", "descent", "negatives"), defaults=_WORD2VEC,
        learns_from="text", trainer="fast.sgns", version=4),
    Method(
        name="glove", label="GloVe", hint="Fits the log counts",
        reads=("common", "smoothing", "dense", "descent", "log counts"),
        defaults={"epochs": 15, "learning_rate": 0.05},
        learns_from="counts", trainer="fast.glove"),
    Method(
        name="cbow", label="CBOW", hint="Predicts: word2vec's CBOW",
        reads=("common", "pmi", "smoothing", "dense", "descent", "negatives"), defaults=_WORD2VEC,
        learns_from="text", trainer="fast.cbow", version=3),
)}
# fmt: on
