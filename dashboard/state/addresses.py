"""A source taken apart: a corpus, the phrases that are joined in it, and the slice that is taken.

    sotu~phrases-auto~where-party-Whig~where-party-Democratic~where-year-1840..1855
    sotu~phrase-social security~phrase-new york

All of it is one string, so whatever keeps or compares sources, from links to the history, keeps
slices apart too. An upload's phrases are not here, but among its reading options.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import quote, unquote

from engine.errors import Error
from engine.text.conditions import Where, sliced_name
from engine.text.options import AUTO, Phrases, phrase_list

_LONGEST = 1500
"""In a link, which must hold four of them and pass through servers that stop at 8 KB."""
_PART = re.compile(r"phrases-auto|phrase-(?P<phrase>.+)|where-(?P<field>[^-]+)-(?P<choice>.*)")


@dataclass(frozen=True)
class Address:
    base: str
    """A sample's name, or an upload's or run's prefix and id."""
    phrases: Phrases = ()
    where: Where = ()

    @staticmethod
    @lru_cache(maxsize=256)
    def of(source: str) -> "Address":
        """Parts that say nothing about the corpus are passed over."""
        base, *parts = source.split("~")
        found = [*filter(None, map(_PART.fullmatch, parts))]
        choices: dict[str, tuple[str, ...]] = {}
        for part in found:
            if field := unquote(part["field"] or ""):
                choices[field] = (*choices.get(field, ()), unquote(part["choice"]))
        listed = phrase_list(unquote(part["phrase"]) for part in found if part["phrase"])
        return Address(base, AUTO if "phrases-auto" in parts else listed, tuple(choices.items()))

    @property
    def source(self) -> str:
        parts = [self.base]
        if self.phrases == AUTO:
            parts.append("phrases-auto")
        else:
            parts += [f"phrase-{_escaped(phrase)}" for phrase in self.phrases]
        for field, choices in self.where:
            name = _escaped(field).replace("-", "%2D")
            parts += [f"where-{name}-{_escaped(choice)}" for choice in choices]
        return "~".join(parts)

    @property
    def whole(self) -> "Address":
        return replace(self, where=())

    def title(self, name: str) -> str:
        """For a corpus called `name`."""
        return sliced_name(f"{name} with phrases" if self.phrases else name, self.where)

    def changed(self, phrases: Phrases | None = None, where: Where | None = None) -> str:
        """The source with these in place of its own. It is refused if no link could hold it."""
        source = Address(
            self.base,
            self.phrases if phrases is None else phrases,
            self.where if where is None else where,
        ).source
        if len(quote(source, safe=" ")) > _LONGEST:
            remedy = "Choose fewer values, or a range."
            if phrases:
                remedy = "List fewer. A text that you add yourself can have any number."
            raise Error(f"That is too much for a link to hold. {remedy}")
        return source


def is_part(text: str) -> bool:
    return _PART.fullmatch(text) is not None


def base_of(source: str) -> str:
    return source.partition("~")[0]


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("~", "%7E")
