"""The layouts that one tab has seen, and which of them the next starts from."""

from collections.abc import Container
from dataclasses import dataclass, field

from engine.analysis.atlas import Atlas, Layout
from engine.analysis.colorings import Coloring

Name = tuple[str, tuple[float, ...]]
"""A `Spot`."""

_MOST_POINTS = 400_000
"""About 20 MB, with their neighbours."""


@dataclass(eq=False)
class Album:
    """It outlasts a socket, so a model keeps its map however often the reader comes back to it."""

    atlas: Atlas | None = None
    layouts: dict[Name, Layout] = field(default_factory=dict)
    reseeded: dict[Name, Layout] = field(default_factory=dict)
    latest: dict[str, Layout] = field(default_factory=dict)
    """What each panel showed last at rest, which may be of an earlier atlas."""
    clusters: tuple[str, Coloring] | None = None
    """With the key of their model."""

    def open(self, atlas: Atlas) -> None:
        if atlas != self.atlas:
            self.atlas, self.layouts, self.reseeded, self.clusters = atlas, {}, {}, None

    def start_for(self, letter: str, spot: Name) -> Layout | None:
        """The nearest stop's, or else the panel's own last one, or else another panel's."""

        def distance(other: Name) -> tuple[int, float]:
            gaps = [abs(a - b) / (a + b) for a, b in zip(spot[1], other[1], strict=True) if a != b]
            return len(gaps), sum(gaps)

        if related := [other for other in self.layouts if other[0] == spot[0]]:
            return self.layouts[min(related, key=distance)]
        own = self.latest.get(letter)
        current = (
            each for each in (own, *self.latest.values()) if each and each.atlas == self.atlas
        )
        return next(current, own)

    def trim(self, in_use: Container[Name]) -> None:
        for kept in (self.layouts, self.reseeded):
            idle = [spot for spot in kept if spot not in in_use]
            while idle and self.atlas and 2 * len(kept) * len(self.atlas.words) > _MOST_POINTS:
                del kept[idle.pop(0)]
