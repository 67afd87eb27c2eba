"""Slow, dense, obvious versions of the engine's mathematics. They share no code with it."""

from collections import Counter

import numpy as np

HOLE = None


def documents(corpus):
    words = [corpus.types[token] for token in corpus.tokens]
    return [words[a:b] for a, b in zip(corpus.bounds[:-1], corpus.bounds[1:], strict=True)]


def vocabulary(texts, min_count=1, max_vocab=None):
    seen = Counter(word for text in texts for word in text)
    frequent = [word for word in seen if seen[word] >= min_count]
    return sorted(frequent, key=lambda word: (-seen[word], word))[:max_vocab]


def thinned(texts, words, survives, delete_rare, subsample_mode):
    """`survives` says, for each token of the whole text, whether subsampling spares it."""
    known, survives, result = set(words), iter(survives), []
    for text in texts:
        result.append([])
        for word in text:
            is_spared = next(survives)
            if word in known and is_spared:
                result[-1].append(word)
            elif subsample_mode == "clean" if word in known else not delete_rare:
                result[-1].append(HOLE)
    return result


def distance_weight(distance, window, weighting):
    weights = {"flat": 1, "linear": (window - distance + 1) / window, "harmonic": 1 / distance}
    return weights[weighting]


def counts(texts, words, window, weighting):
    index = {word: row for row, word in enumerate(words)}
    matrix = np.zeros((len(words), len(words)))
    for text in texts:
        for i, word in enumerate(text):
            for j in range(max(0, i - window), min(len(text), i + window + 1)):
                if i != j and word is not HOLE and text[j] is not HOLE:
                    weight = distance_weight(abs(i - j), window, weighting)
                    matrix[index[word], index[text[j]]] += weight
    return matrix


def pmi(matrix, alpha):
    """Minus infinity for a pair that was never seen."""
    word_totals, context_totals = matrix.sum(axis=1), matrix.sum(axis=0)
    smoothed = np.array([total**alpha if total else 0 for total in context_totals])
    result = np.full(matrix.shape, -np.inf)
    w, c = np.nonzero(matrix)
    result[w, c] = np.log(matrix[w, c] * smoothed.sum() / (word_totals[w] * smoothed[c]))
    return result


def ppmi(matrix, alpha, shift):
    shifted = pmi(matrix, alpha) - np.log(shift)
    return np.where(shifted > 1e-12, shifted, 0)


def svd_vectors(matrix, dim, eig, add_context):
    u, s, v_transposed = np.linalg.svd(matrix)
    dim = min(dim, np.linalg.matrix_rank(matrix))
    factor = u[:, :dim] + v_transposed[:dim].T if add_context else u[:, :dim]
    return factor * s[:dim] ** eig


def unit(vectors, axis=1):
    length = np.linalg.norm(vectors, axis=axis, keepdims=True)
    return np.where(length > 1e-9, vectors / np.maximum(length, 1e-9), 0)


def normalized(vectors, mode):
    axes = {"none": [], "row": [1], "column": [0], "both": [0, 1]}
    for axis in axes[mode]:
        vectors = unit(vectors, axis)
    return vectors


def dense(vectors):
    return np.asarray(vectors.toarray() if hasattr(vectors, "toarray") else vectors, np.float64)


def cosines(vectors):
    rows = unit(dense(vectors))
    return rows @ rows.T


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def negative_sampling_step(inputs, contexts, targets, labels, rate):
    """Moves `contexts`, and returns the inputs' change and the loss before the step."""
    chance = sigmoid(inputs @ contexts[targets].T)
    gradient = rate * (labels - chance)
    change = gradient @ contexts[targets]
    np.add.at(contexts, targets, gradient.T @ inputs)
    return change, -np.log(np.where(labels == 1, chance, 1 - chance)).sum()


def _blocks(targets):
    labels = np.arange(len(targets)) == 0
    return [(targets[at : at + 6], labels[at : at + 6]) for at in range(0, len(targets), 6)]


def skip_gram(words, contexts, windows, targets, rates):
    """Trains in place, ten inputs and six targets a step. Returns each position's loss."""
    losses = np.zeros(len(windows))
    for position, window in enumerate(windows):
        for batch in (window[at : at + 10] for at in range(0, len(window), 10)):
            for block, labels in _blocks(targets[position]):
                change, loss = negative_sampling_step(
                    words[batch], contexts, block, labels, rates[position]
                )
                np.add.at(words, batch, change)
                losses[position] += loss
    return losses


def cbow(words, contexts, windows, targets, rates):
    losses = np.zeros(len(windows))
    for position, window in enumerate(windows):
        if len(window):
            mean, moved = words[window].mean(axis=0, keepdims=True), 0
            for block, labels in _blocks(targets[position]):
                change, loss = negative_sampling_step(
                    mean + moved, contexts, block, labels, rates[position]
                )
                moved = moved + change
                losses[position] += loss
            np.add.at(words, window, moved)
    return losses


def glove(words, contexts, cells, x_max, rate):
    """Trains in place. Each side is a dict of `vectors`, `biases` and their accumulators."""
    loss = 0
    for i, j, count in cells:
        w, c = words["vectors"][i].copy(), contexts["vectors"][j].copy()
        error = w @ c + words["biases"][i] + contexts["biases"][j] - np.log(count)
        weighted = min(1, (count / x_max) ** 0.75) * error
        loss += weighted * error / 2
        for side, row, other in ((words, i, c), (contexts, j, w)):
            gradient = rate * weighted * other
            side["vectors"][row] -= gradient / np.sqrt(side["vector_squares"][row])
            side["vector_squares"][row] += np.mean(gradient**2)
            side["biases"][row] -= weighted / np.sqrt(side["bias_squares"][row])
            side["bias_squares"][row] += weighted**2
    return loss


def analogy_scores(all_cosines, a, a_star, b, rule, is_sparse):
    if rule == "add":
        return all_cosines[a_star] - all_cosines[a] + all_cosines[b]
    to_a, to_a_star, to_b = (
        all_cosines[row] if is_sparse else (all_cosines[row] + 1) / 2 for row in (a, a_star, b)
    )
    return to_a_star * to_b / (to_a + 0.01)


def answers_correctly(all_cosines, question, rule, is_sparse):
    """Whether the expected word, alone, has the highest score among the candidates."""
    a, a_star, b, expected = question
    scores = analogy_scores(all_cosines, a, a_star, b, rule, is_sparse)
    best_rival = np.delete(scores, list(question)).max(initial=-np.inf)
    return expected not in (a, a_star, b) and scores[expected] > best_rival + 1e-9
