"""t-SNE (van der Maaten and Hinton 2008) for thousands of words, with no random step in it.

With q = 1 / (1 + d²) for two points at a distance d, and Z the sum of all q, point i is pulled by

    Σ p_ij · q_ij · (y_j - y_i)    and pushed by    Σ q_ij² · (y_i - y_j) / Z

where p is above 0 only for neighbours. The push is half the downhill slope of the field Σ q, which
is a convolution, and so takes one Fourier transform of a grid and one back. On a wide map
the grid weakens the push between the very closest points, which `spread` makes up for.

Points are complex numbers.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import fft

from engine.runtime.progress import Progress

_EXACT_UP_TO = 400
_WIDEST_CELL = 0.7
"""Of the grid. The field of a point falls to a half within 1."""
_FEWEST_CELLS, _MOST_CELLS = 96, 384
_MOMENTUM = 0.8
_LONGEST_STEP = 3
_ELBOW_ROOM = 0.4
"""The distance that points keep, as a share of that between evenly spread ones."""


class Phase(NamedTuple):
    steps: int
    exaggeration: float = 1
    """Of the pull. Above 1, clusters gather and can pass through each other."""
    tether: float = 0
    """Each point's pull to where it started, as a share of that to all its neighbours."""


def descend(
    start: np.ndarray, nearest: np.ndarray, phases: Sequence[Phase], progress: Progress
) -> np.ndarray:
    """`nearest` is a `neighbor_graph`."""
    others, weights = _edges(nearest)
    points = home = start.astype(np.complex64)
    done, total = 0, sum(phase.steps for phase in phases)
    for steps, exaggeration, tether in phases:
        velocity, gains = (
            np.zeros(2 * len(points), np.float32),
            np.ones(2 * len(points), np.float32),
        )
        for _ in range(steps):
            progress("Laying out the map", (done := done + 1) / total)
            force = _pull(points, others, weights) + len(points) / exaggeration * push(points)
            force += tether * _spring(home - points)
            parts = force.astype(np.complex64).view(np.float32)
            # A coordinate that keeps its direction gathers speed.
            gains = np.where(parts * velocity > 0, gains + 0.2, gains * 0.8 + 0.01)
            velocity = np.clip(_MOMENTUM * velocity + gains * parts, -_LONGEST_STEP, _LONGEST_STEP)
            points = points + velocity.view(np.complex64)
    return points - points.mean()


def rehomed(points: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """Each point that has lost its neighbours, or is NaN, put beside the most central of them.

    The pull fades with distance, so descent alone would leave it stranded among strangers.
    """
    others, weights = _edges(nearest)
    # Later neighbours, and the point's own place most of all, win a tie.
    places = np.column_stack([points[others], points]).astype(np.complex64)
    closeness = np.nan_to_num(1 / (1 + _squared(places[:, :, None] - places[:, None, :-1]) / 25))
    support = (closeness * weights[:, None, :]).sum(axis=2)
    support[:, :-1] -= weights  # A neighbour does not vouch for itself.
    support[:, -1] = 1.5 * support[:, -1] + 0.02
    best = np.where(np.isnan(places), -1, support).argmax(axis=1)
    aside = np.where(best < others.shape[1], 0.3 * _directions(len(points)), 0)
    return places[np.arange(len(points)), best] + aside


def spread(points: np.ndarray) -> np.ndarray:
    """Points that lie on each other, moved apart, so that zooming in shows every one."""
    area = 2 * np.pi * _squared(points - points.mean()).mean()
    room = _ELBOW_ROOM * np.sqrt(area / len(points))
    points = points + 0.05 * room * _directions(len(points))
    for _ in range(8):
        # The few nearest only, or a thousand equal vectors would make half a million pairs.
        others = nearest_points(points, min(4, len(points) - 1))
        apart = points[:, None] - points[others]
        distances = np.maximum(np.abs(apart), 1e-9)
        points = points + (0.5 * apart * np.maximum(room / distances - 1, 0)).sum(axis=1)
    return points


def nearest_points(points: np.ndarray, count: int) -> np.ndarray:
    from scipy.spatial import KDTree  # Slow to import, and the server's start needs none of it.

    plane = np.column_stack([points.real, points.imag])
    return KDTree(plane).query(plane, count + 1)[1][:, 1:]


def push(points: np.ndarray) -> np.ndarray:
    if len(points) <= _EXACT_UP_TO:
        return _push_pair_by_pair(points)
    x, y = points.real - points.real.min(), points.imag - points.imag.min()
    size, cell = _grid(float(max(x.max(), y.max())))
    (across, column), (up, row) = (np.modf(each / cell + 1) for each in (x, y))
    # Each point is shared among the four corners of its cell.
    corners = (row * size + column).astype(np.intp) + np.array([[0], [1], [size], [size + 1]])
    shares = np.stack([(1 - across) * (1 - up), across * (1 - up), (1 - across) * up, across * up])
    mass = np.bincount(corners.ravel(), shares.ravel(), size * size).astype(np.float32)
    # Twice the size, so that nothing wraps round. One axis at a time skips the rows of padding.
    spectrum = fft.fft(fft.rfft(mass.reshape(size, size), 2 * size), 2 * size, axis=0)
    field = fft.irfft(fft.ifft(spectrum * _kernel(size, cell), axis=0)[:size])[:, :size].ravel()
    slope_x, slope_y = (
        ((field[corners + step] - field[corners - step]) * shares).sum(axis=0) for step in (1, size)
    )
    z = max(float(field @ mass) - len(points), len(points) / 10)
    return (slope_x + 1j * slope_y) / (-4 * cell * z)


def _push_pair_by_pair(points: np.ndarray) -> np.ndarray:
    x, y = (np.subtract.outer(each, each) for each in (points.real.copy(), points.imag.copy()))
    q = 1 / (1 + x * x + y * y)
    np.fill_diagonal(q, 0)
    squares = q * q
    return (np.vecdot(squares, x) + 1j * np.vecdot(squares, y)) / q.sum()


def _grid(extent: float) -> tuple[int, float]:
    """The cells along a side, and their width. Few choices, so that kernels are used again."""
    cell = min(max(extent / _FEWEST_CELLS, 1e-3), max(_WIDEST_CELL, extent / _MOST_CELLS))
    cell = _WIDEST_CELL * 2 ** (np.ceil(2 * np.log2(cell / _WIDEST_CELL)) / 2)
    return fft.next_fast_len(8 * int(extent / cell / 8 + 1.5), real=True), float(cell)


@lru_cache(maxsize=8)
def _kernel(size: int, cell: float) -> np.ndarray:
    squares = np.square(cell * fft.fftfreq(2 * size, 1 / (2 * size)))
    spectrum = fft.rfft2(1 / (1 + squares[:, None] + squares)).real
    # Sharing among corners, both ways, and slopes across two cells blur the field. This undoes it.
    blur = np.outer(np.sinc(fft.fftfreq(2 * size)), np.sinc(fft.rfftfreq(2 * size))) ** 7
    return (spectrum / blur).astype(np.float32)


def _edges(nearest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's neighbours, and their weights, which fall with the rank and add up to 1."""
    weights = 1 / np.sqrt(1 + np.arange(nearest.shape[1], dtype=np.float32))
    others = np.where(nearest < 0, np.arange(len(nearest))[:, None], nearest)
    return others, weights / weights.sum() * (nearest >= 0)


def _pull(points: np.ndarray, others: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Half of each edge's pull acts on either end."""
    pulls = _spring(points[others] - points[:, None]) * weights
    x, y = (np.bincount(others.ravel(), e.ravel(), len(points)) for e in (pulls.real, pulls.imag))
    return (pulls @ np.ones(others.shape[1], np.complex64) - (x + 1j * y)) / 2


def _spring(apart: np.ndarray) -> np.ndarray:
    return apart * (1 / (1 + _squared(apart)))


def _squared(apart: np.ndarray) -> np.ndarray:
    return apart.real * apart.real + apart.imag * apart.imag


def _directions(count: int) -> np.ndarray:
    """All different: each is turned from the last by the golden angle."""
    return np.exp(2.399963229728653j * np.arange(count))
