"""A passage of a corpus, with a word and its context marked."""

from html import escape

from dashboard.state.view import LONGEST_WORD
from engine.analysis.passages import Passage
from engine.text.options import ReadingOptions


def passage_html(passage: Passage, reading: ReadingOptions | None) -> str:
    space = "" if reading and reading.tokenizer == "characters" else " "
    tokens = [escape(token[:LONGEST_WORD]) for token in passage.tokens]
    for index, kind in {passage.context_at: "context", passage.word_at: "word"}.items():
        tokens[index] = f'<mark class="{kind}">{tokens[index]}</mark>'
    before, after = passage.is_cut
    text = "… " * before + space.join(tokens) + " …" * after
    source = escape(passage.citation)
    return (
        f'<div class="lab-passage"><div dir="auto">{text}</div>'
        f'<div class="lab-small">{source}</div></div>'
    )
