"""How a model was made and scored, in prose for a paper's methods section."""

from collections.abc import Mapping

import sample_corpora
from engine.evaluation.intervals import RESAMPLES
from engine.evaluation.scores import Score
from engine.formats import citations
from engine.formats.citations import Work
from engine.formats.reproduce import other_version
from engine.formats.run_file import installed_versions
from engine.model import Model
from engine.settings import METHOD_NAMES, SPECS, in_effect
from engine.text import phrases
from engine.text.conditions import described, whole_name
from engine.text.fields import some_of
from engine.text.options import AUTO, ReadingOptions

_LIBRARY_TITLES = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}
_METHOD_TITLES = {
    "ppmi": "positive pointwise mutual information",
    "svd": "a truncated singular value decomposition of positive pointwise mutual information",
    "sgns": "skip-gram with negative sampling",
    "cbow": "continuous bag of words with negative sampling",
}


class _Cited(set[str]):
    def __call__(self, work: Work | None) -> str:
        if work:
            self.add(work.full)
        return f" ({work.short})" if work else ""


def methods_paragraph(model: Model, scores: Mapping[str, Score]) -> str:
    """The paragraph, and below it the references."""
    cite = _Cited()
    sentences = [*_training(model, cite), *_scoring(scores, cite), _software(model)]
    return "\n\n".join([" ".join(sentences), *sorted(cite)])


def _training(model: Model, cite: _Cited) -> list[str]:
    size = f"{len(model.words):,} words in {model.vectors.shape[1]:,} dimensions"
    if not (model.settings and model.origin):
        return [f"We used vectors for {size}, which were trained elsewhere."]
    method, origin = model.settings.method, model.origin
    title = _METHOD_TITLES.get(method, METHOD_NAMES[method])
    values = [
        f"{_lowered(SPECS[name].title)} = {SPECS[name].show(value)}"
        for name, value in in_effect(model.settings).items()
        if name != "method"
    ]
    sample = sample_corpora.CORPORA.get(model.corpus.sample or "") if model.corpus else None
    reading = model.reading or ReadingOptions()
    name = sample.title if sample else whole_name(origin.name, reading.where)
    corpus = f"corpus “{name}” of {origin.tokens:,} tokens"
    if reading.where:
        chosen = described(reading.where, most=None, quotes=True)
        corpus = f"texts with {chosen} in the corpus “{name}”, which have {origin.tokens:,} tokens"
    return [
        f"We trained vectors for {size} by {title}{cite(citations.OF_METHODS.get(method))}, on the "
        f"{corpus}.",
        *([f"Its source: {sample.credit}"] if sample else []),
        _reading(reading),
        *_phrases(reading, cite),
        f"The settings{cite(citations.PAPER)} were: {', '.join(values)}.",
    ]


def _reading(options: ReadingOptions) -> str:
    split = {"words": "into words", "spaces": "at spaces", "characters": "into characters"}
    text = "The text was " + ("lower-cased and " if options.lowercase else "")
    text += f"split {split[options.tokenizer]}"
    text += f" by the rules for the language “{options.language}”" if options.language else ""
    text += f", less {len(options.stop_words):,} stop words" if options.stop_words else ""
    return f"{text}; no window crossed the end of a document (a {options.documents})."


def _phrases(options: ReadingOptions, cite: _Cited) -> list[str]:
    if options.phrases == AUTO:
        return [
            f"In {phrases.PASSES} passes over the whole corpus, adjacent words were joined into "
            f"phrases if they occurred together at least {phrases.MIN_COUNT} times with a "
            f"normalised PMI{cite(citations.NORMALISED_PMI)} above {phrases.THRESHOLD}."
        ]
    if not options.phrases:
        return []
    listed = some_of([f"“{phrase}”" for phrase in options.phrases], 5)
    return [f"These phrases each became one token: {listed}."]


def _scoring(scores: Mapping[str, Score], cite: _Cited) -> list[str]:
    def listed(analogies: bool) -> str:
        return "; ".join(
            f"{each.title}{cite(citations.OF_TEST_SETS.get(each.test_set.name))} {each.show()} "
            f"[{each.show(each.low)}, {each.show(each.high)}] on {each.covered:,} of "
            f"{each.total:,} items"
            for each in scores.values()
            if each.value is not None and each.is_analogy == analogies and not each.is_twins
        )

    sentences = []
    if similarity := listed(False):
        sentences.append(f"Spearman's correlation of cosines with the ratings was: {similarity}.")
    if analogies := listed(True):
        sentences.append(f"Accuracy on analogies{cite(citations.ANALOGY_RULES)} was: {analogies}.")
    if sentences:
        sentences.append(
            "Items with an unknown word were left out. Brackets hold 95% intervals from "
            f"{RESAMPLES:,} bootstrap resamples of the word pairs, which do not cover the seed."
        )
    sentences += [_twins(each) for each in scores.values() if each.is_twins and each.value]
    unscored = dict.fromkeys(each.test_set.title for each in scores.values() if each.value is None)
    return sentences + ([f"There was no score on {', '.join(unscored)}."] if unscored else [])


def _twins(score: Score) -> str:
    return (
        f"As a test with pseudo-words, we renamed {score.total:,} "
        "words in a random half of their documents and trained again. With r the rank of the new "
        "name among the word's neighbours and V the vocabulary's size, 1 - mean(ln r) / ln V was "
        f"{score.show()} (95% bootstrap interval {score.show(score.low)} to "
        f"{score.show(score.high)}), on the {score.covered:,} words with a vector for both names."
    )


def _software(model: Model) -> str:
    versions = installed_versions()
    ours = f"Embedding Lab {versions.pop('embedding-lab', '')}".strip()
    others = ", ".join(f"{_LIBRARY_TITLES[name]} {number}" for name, number in versions.items())
    # A saved run may have been trained by another version.
    used = f"{'Training and scoring' if model.corpus else 'Scoring'} used {ours} ({others})."
    if model.settings and (other := other_version(model.settings, model.method_version)):
        return f"{used} Training used {other}, which gives other vectors for the same seed."
    return used


def _lowered(title: str) -> str:
    return title[0].lower() + title[1:]
