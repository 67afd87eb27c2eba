"""The hot loops of GloVe."""

import numpy as np

from engine.methods.fast.simd import claim, parts, row, splat, total
from engine.runtime.compiled import inlined, kernel, random_fraction

# Beside each vector: its bias, and the AdaGrad accumulators G of the vector and of the bias.
BIAS, VECTOR_G, BIAS_G = range(3)
SIDE_COLUMNS = 4  # A power of two, so that no row straddles two cache lines.
_CELLS_AHEAD = 6

Side = tuple[np.ndarray, np.ndarray]


@kernel
def shuffled_buckets(
    row_starts: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    group: int,
    groups: int,
    key: np.uint64,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One word group's cells, sorted by context group and shuffled within each.

    Returns the bounds of the context groups, each cell's word and context as places within
    their groups, and its count.
    """
    divisor = np.uint32(groups)
    bounds = np.zeros(groups + 1, np.int64)
    for word in range(group, len(row_starts) - 1, groups):
        for cell in range(row_starts[word], row_starts[word + 1]):
            bounds[np.uint32(columns[cell]) % divisor + 1] += 1
    for bucket in range(groups):
        bounds[bucket + 1] += bounds[bucket]
    places = np.empty((bounds[-1], 2), np.uint16)
    values = np.empty(bounds[-1], np.float32)
    ends = bounds.copy()
    for place, word in enumerate(range(group, len(row_starts) - 1, groups)):
        for cell in range(row_starts[word], row_starts[word + 1]):
            context_place, owner = divmod(np.uint32(columns[cell]), divisor)
            bucket = int(owner)
            # Fisher-Yates, inside out: take a random slot, and move its holder to the end.
            end = ends[bucket]
            slot = bounds[bucket] + int(random_fraction(key, cell) * (end - bounds[bucket] + 1))
            places[end, 0], places[end, 1] = places[slot, 0], places[slot, 1]
            values[end] = values[slot]
            places[slot, 0], places[slot, 1] = place, context_place
            values[slot] = counts[cell]
            ends[bucket] += 1
    return bounds, places, values


@kernel
def train_buckets(
    word_groups: Side,
    context_groups: Side,
    cells: tuple[np.ndarray, np.ndarray, np.ndarray],
    buckets: np.ndarray,
    dim: int,
    learning_rate: float,
) -> np.ndarray:
    """The loss of each of `buckets`: a word group, a context group, and a range of the `cells`."""
    losses = np.empty(len(buckets))
    for index in range(len(buckets)):
        ours, theirs = buckets[index, 0], buckets[index, 1]
        own = slice(buckets[index, 2], buckets[index, 3])
        losses[index] = _train_cells(
            (word_groups[0][ours], word_groups[1][ours]),
            (context_groups[0][theirs], context_groups[1][theirs]),
            cells[0][own],
            cells[1][own],
            cells[2][own],
            dim,
            learning_rate,
        )
    return losses


@inlined
def _train_cells(
    word_group: Side,
    context_group: Side,
    places: np.ndarray,
    log_counts: np.ndarray,
    weights: np.ndarray,
    dim: int,
    learning_rate: float,
) -> float:
    """`glove.update` for each cell in turn. Returns the sum of their losses."""
    (words, word_side), (contexts, context_side) = word_group, context_group
    rate, per_component = np.float32(learning_rate), np.float32(1 / dim)
    loss = 0.0
    for cell in range(len(places)):
        soon = min(cell + _CELLS_AHEAD, len(places) - 1)
        w_soon, c_soon = row(words, places[soon, 0]), row(contexts, places[soon, 1])
        i, j = places[cell, 0], places[cell, 1]
        w, c = row(words, i), row(contexts, j)
        dot, w_squared, c_squared = splat(0), splat(0), splat(0)
        for part in range(parts(words)):
            dot += w[part] * c[part]
            w_squared += w[part] * w[part]
            c_squared += c[part] * c[part]
        error = total(dot) + word_side[i, BIAS] + context_side[j, BIAS] - log_counts[cell]
        pull = weights[cell] * error
        loss += pull * error

        w_step = splat(rate * pull / np.sqrt(word_side[i, VECTOR_G]))
        c_step = splat(rate * pull / np.sqrt(context_side[j, VECTOR_G]))
        for part in range(parts(words)):
            claim(w_soon, part)  # Amid the arithmetic: whole rows at once would stall it.
            claim(c_soon, part)
            w[part], c[part] = w[part] - w_step * c[part], c[part] - c_step * w[part]
        mean_square = rate * pull * rate * pull * per_component
        _update_side(word_side, i, pull, mean_square * total(c_squared))
        _update_side(context_side, j, pull, mean_square * total(w_squared))
    return loss / 2


@inlined
def _update_side(side: np.ndarray, index: int, pull: float, mean_square_gradient: float) -> None:
    side[index, VECTOR_G] += mean_square_gradient
    side[index, BIAS] -= pull / np.sqrt(side[index, BIAS_G])
    side[index, BIAS_G] += pull * pull
