"""The HTML in which a notebook shows our objects. Every string that goes in stays text."""

from collections.abc import Iterable, Sequence
from html import escape

# Jupyter, old and new, would otherwise typeset whatever stands between two dollar signs.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"
_CELL = "padding:2px 10px;vertical-align:top;overflow-wrap:anywhere"


def card(
    title: str,
    rows: Iterable[Sequence[str]],
    *,
    header: Sequence[str] = (),
    numbers: Sequence[int] = (),
    notes: Iterable[str] = (),
) -> str:
    """A table whose rows start with their names. `numbers` are the columns that align right.

    It sets no colours, so it suits any theme.
    """

    def row(cells: Sequence[str], tag: str) -> str:
        parts = [
            f'<{name} style="{_CELL};text-align:{"right" if at in numbers else "left"}'
            f'{";white-space:nowrap" if at in numbers or not at else ""}">{_text(cell)}</{name}>'
            for at, cell in enumerate(cells)
            for name in ["th" if at == 0 else tag]
        ]
        return f"<tr>{''.join(parts)}</tr>"

    head = f"<thead>{row(header, 'th')}</thead>" if header else ""
    body = "".join(row(cells, "td") for cells in rows)
    below = "".join(f'<div style="font-size:90%;opacity:.75">{_text(note)}</div>' for note in notes)
    return (
        f'<div class="{_NO_MATHS}" style="max-width:56em"><div><b>{_text(title)}</b></div>'
        f'<table style="margin:4px 0;table-layout:auto">{head}<tbody>{body}</tbody></table>'
        f"{below}</div>"
    )


def _text(text: str) -> str:
    # Isolated, so that a right-to-left word does not reorder the cells around it.
    return f"<bdi>{escape(text)}</bdi>"
