"""Putting claims to the test on a corpus: one study of all their models, which they share."""

from collections.abc import Iterable
from functools import partial

from engine.errors import Error
from engine.experiments.claim import Claim
from engine.experiments.claims import CLAIMS, PAPER_CORPUS, PAPER_TOKENS, PAPER_WORDS
from engine.experiments.judging import Finding, judge
from engine.experiments.study import Part, Setup, Study
from engine.text.vocabulary import vocabulary_size


def trial(setup: Setup, names: Iterable[str] = tuple(CLAIMS)) -> Study[Finding]:
    claims = claims_called(names).items()
    return Study(setup, (Part(c.configurations, partial(judge, name, c)) for name, c in claims))


def claims_called(names: Iterable[str]) -> dict[str, Claim]:
    try:
        return {name: CLAIMS[name] for name in names}
    except KeyError as unknown:
        raise Error(
            f"There is no claim “{unknown.args[0]}”. Choose from {', '.join(CLAIMS)}."
        ) from None


def both_sizes(setup: Setup) -> str:
    words = vocabulary_size(setup.corpus, setup.base.min_count, setup.base.max_vocab)
    return (
        f"This corpus has {len(setup.corpus.tokens):,} tokens and a vocabulary of {words:,} words. "
        f"The paper's {PAPER_CORPUS} had {PAPER_TOKENS / 1e9:g} billion tokens and "
        f"{PAPER_WORDS:,} words."
    )
