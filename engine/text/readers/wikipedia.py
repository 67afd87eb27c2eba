"""WikiExtractor's articles, each between <doc ...> and </doc>. They look like XML, but are not."""

import html
import re
from collections.abc import Iterator

from engine.text.readers.columns import as_paragraph
from engine.text.readers.reading import Reading

OPENING = r'<doc id="[^"]*"[^\n]* title="'

_MARKUP = re.compile(
    r"\A(<doc id=.*|</doc>|Section::::|BULLET::::)|__[A-Z]{3,20}__"
    r"|</?(templatestyles|ref|nowiki|onlyinclude|noinclude|includeonly|section|poem)\b[^<>]*>"
)


def read(file: Reading) -> Iterator[str]:
    """Each title, heading and paragraph has a line of its own."""
    for line in file.lines():
        yield as_paragraph(_MARKUP.sub(" ", html.unescape(line)))
