"""Numbers, years and dates, as people write them in a table or ask for them in a slice.

A date's position is the number yyyymmdd, with 00 for a month or day that is not given.
"""

import calendar
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

Kind = Literal["number", "date", "category"]
Span = tuple[float, float]
"""The lowest and the highest position that a value covers: "1850" holds all of its days."""

YEAR = 10_000
"""A date's position, floor-divided by this, is its year."""

_SAMPLE = 500
_DIGITS = 15
_READABLE_SHARE = 2 / 3
_NO_VALUE = re.compile(
    r"(?i)[-–—?.]*|#?n/?a|#[a-z/0]+[!?]|na[nt]|<na>|null|none|unknown|undated|0000-00-00"
    r"|\[?[nso]\. ?[daj]\.?\]?"
)

# Floats hold 15 digits. Anything longer is an identifier.
_PLAIN = re.compile(r"[-+]?(?=(\D*\d){1,15}\D*$)(\d+\.?\d*|\.\d+)|[-+]?\d(\.\d+)?[eE][-+]?\d\d?")
_FRACTION = re.compile(r"[-+]?\d{1,15}\.\d+")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?((\d+|\d{1,3}(\.\d{3})+),\d+|[1-9]\d{0,2}(\.\d{3})+)")
_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_ROUGH_YEAR = re.compile(
    r"(?i)[\[(]?(?:c|ca|circa|about|um|vers|ad|~|©)?\.? ?(\d{3,4})"
    r"(?: ?[-–/] ?(?:\d{1,2}|\d{4}))? ?(?:\?|\(\?\)|ad|ce|г\.?|年|년)?[\])]?"
)
_BEFORE_CHRIST = re.compile(r"(?i)(?:c\.? ?|ca\.? ?)?(\d{1,4}) ?(?:b\.?c\.?(?:e\.?)?|v\. ?chr\.)")
_DECADE = re.compile(r"(\d{3}0)(?:['’]?s|er)")

_TIME = re.compile(
    r"(?i)[T ,]+\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]\.?m\.?)?"
    r"( ?(Z|UTC|GMT|[A-Z]{1,3}T)\b)?( ?[-+]\d\d(:?\d\d)?)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(?:(\d\d?)[日일.]?)?)?")
_COMPACT = re.compile(r"(1\d{3}|20\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_QUARTER = re.compile(r"(?i)(\d{4})[- ]?Q([1-4])|Q([1-4])[- /](\d{4})")
_EPOCH = re.compile(r"(\d{9,10})(\d{3})?(\.0)?")
_NAMES_A_TIME = re.compile(r"(?i)date|time|created|utc|published")
_DAY_OR_YEAR = re.compile(r"(\d+)(?:st|nd|rd|th|er|º)?")

# English, German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Polish, Russian, Turkish.
_MONTH_NAMES = """
january januar janner janvier enero gennaio janeiro januari styczen stycznia январь января ocak
february februar fevrier febrero febbraio fevereiro februari luty lutego февраль февраля subat
march marz maerz mrz mars marzo marco maart mrt marzec marca март марта mart
april avril abril aprile kwiecien kwietnia апрель апреля nisan
may mai mayo maggio maio mei maj maja маи мая mayıs
june juni juin junio giugno junho czerwiec czerwca июнь июня haziran
july juli juillet julio luglio julho lipiec lipca июль июля temmuz
august aout agosto augustus augusti sierpien sierpnia август августа agustos
september septembre septiembre settembre setembro wrzesien wrzesnia сентябрь сентября eylul
october oktober octobre octubre ottobre outubro pazdziernik pazdziernika октябрь октября ekim
november novembre noviembre novembro listopad listopada ноябрь ноября kasım
december dezember decembre diciembre dicembre dezembro grudzien grudnia декабрь декабря aralık
"""
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES.strip().splitlines(), 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # Both juin and juillet.
}
_BESIDE_A_DATE = re.compile(
    r"of|the|de|del|le|den|г|года|r|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?"
    r"|(mon|diens|donners|frei|sams|sonn)tag|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche"
)


@dataclass(frozen=True)
class Notation:
    """How one field writes its values."""

    kind: Kind
    day_first: bool | None = None
    """Of dates such as 3/4/1850; `None` if nothing in the field tells."""
    decimal_comma: bool = False
    counts_seconds: bool = False

    def span(self, text: str) -> Span | None:
        """`None` if `text` is no value of this kind."""
        if self.kind == "category":
            return None
        if self.kind == "number" and text.isdecimal() and len(text) <= _DIGITS:
            return float(text), float(text)
        text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
        if self.kind == "number":
            return self._number(text)
        if date := self._date(_TIME.sub("", text) if ":" in text else text):
            return date
        years = _years(text.removesuffix(".0"))
        return years and (years[0] * YEAR, years[1] * YEAR + 1231)

    def label(self, position: float) -> str:
        if self.kind == "number":
            return f"{position:.15g}"
        year, rest = divmod(int(position), YEAR)
        return "-".join([str(year), *(f"{part:02}" for part in divmod(rest, 100) if part)])

    def is_ambiguous(self, text: str) -> bool:
        """Whether only the year of this date can be told."""
        found = self.kind == "date" and self.day_first is None and _YEAR_LAST.match(text)
        return bool(found and _day_comes_first(found) is None and int(found[1]) != int(found[3]))

    def _number(self, text: str) -> Span | None:
        text = _BETWEEN_THOUSANDS.sub("", text)
        if self.decimal_comma and _DECIMAL_COMMA.fullmatch(text):
            text = text.replace(".", "").replace(",", ".")
        elif _GROUPED.fullmatch(text):
            text = text.replace(",", "")
        if _FRACTION.fullmatch(text) or _PLAIN.fullmatch(text):
            return float(text), float(text)
        return _years(text)

    def _date(self, text: str) -> Span | None:
        if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return _days(int(found[1]), int(found[2]), int(found[3] or 0))
        if found := _YEAR_LAST.fullmatch(text):
            if self.is_ambiguous(text):
                return _days(int(found[4]), 0, 0)
            day, month = int(found[1]), int(found[3])
            if not (_day_comes_first(found) if self.day_first is None else self.day_first):
                day, month = month, day
            return _days(int(found[4]), month, day) or _days(int(found[4]), day, month)
        if found := _MONTH_AND_YEAR.fullmatch(text):
            return _days(int(found[2]), int(found[1]), 0)
        if found := _QUARTER.fullmatch(text):
            last = int(found[1] or found[4]) * YEAR + 300 * int(found[2] or found[3])
            return last - 200, last + 31
        if self.counts_seconds and (found := _EPOCH.fullmatch(text)):
            moment = datetime.fromtimestamp(int(found[1]), UTC)
            return _days(moment.year, moment.month, moment.day)
        return _date_in_words(text)


def lacks_century(text: str) -> bool:
    return bool(re.match(r"\d\d?([-/.])(\d\d?|[A-Za-z]{3})\1\d\d(?!\d)", text))


def is_no_value(text: str) -> bool:
    """What people put for a number or date that they do not have."""
    return bool(_NO_VALUE.fullmatch(text))


def notation_of(name: str, values: Sequence[str], counts: Sequence[int]) -> Notation:
    """For the field `name`, whose distinct `values` occur that often."""
    step = len(values) // _SAMPLE + 1
    pairs = zip(values[::step], counts[::step], strict=True)
    sample = {value: count for value, count in pairs if not is_no_value(value)}
    number = Notation("number", decimal_comma=any(map(_needs_decimal_comma, sample)))
    date = Notation("date", counts_seconds=bool(_NAMES_A_TIME.search(name)))
    numbers = {value for value in sample if number.span(value)}
    dates = {value: span for value in sample if (span := date.span(value))}
    # 1850 is a number, and so are 1850.5 and 2009/10, although they could pass for dates.
    is_dated = len(dates) >= len(numbers) and any(
        value not in numbers
        or (low % YEAR and not (_FRACTION.fullmatch(value) or _is_season(value)))
        for value, (low, _) in dates.items()
    )
    readable = sum(sample[value] for value in (dates if is_dated else numbers))
    if not readable or readable < _READABLE_SHARE * sum(sample.values()):
        return Notation("category")
    if not is_dated:
        return number
    orders = {_day_comes_first(found) for found in map(_YEAR_LAST.match, values) if found} - {None}
    day_first = orders.pop() if len(orders) == 1 else None
    return Notation("date", day_first, counts_seconds=date.counts_seconds)


def _needs_decimal_comma(value: str) -> bool:
    """As 3,5 and 1.200.000 do, but not 1,200 or 1.200."""
    value = _BETWEEN_THOUSANDS.sub("", value)
    is_english = _GROUPED.fullmatch(value) or _FRACTION.fullmatch(value)
    return bool(_DECIMAL_COMMA.fullmatch(value) and not is_english)


def _is_season(value: str) -> bool:
    found = re.fullmatch(r"(\d{4})[-/](\d\d)", value)
    return bool(found and (int(found[1]) + 1) % 100 == int(found[2]))


def _day_comes_first(date: re.Match[str]) -> bool | None:
    if int(date[3]) > 12:
        return False
    return True if int(date[1]) > 12 or date[2] == "." else None


def _years(text: str) -> Span | None:
    if found := _DECADE.fullmatch(text):
        return int(found[1]), int(found[1]) + 9
    if found := _ROUGH_YEAR.fullmatch(text):
        return int(found[1]), int(found[1])
    found = _BEFORE_CHRIST.fullmatch(text)
    return (-int(found[1]), -int(found[1])) if found else None


def _days(year: int, month: int, day: int) -> Span | None:
    if month > 12 or day > (calendar.monthrange(year or 1, month)[1] if month else 0):
        return None
    first = year * YEAR + month * 100 + day
    return first, first + (0 if day else 31 if month else 1231)


def _date_in_words(text: str) -> Span | None:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text[:60].lower()))
    months, numbers = [], []
    for word in re.findall(r"\w+", plain):
        if found := _DAY_OR_YEAR.fullmatch(word):
            numbers.append(found[1])
        elif word in _MONTHS:
            months.append(_MONTHS[word])
        elif not _BESIDE_A_DATE.fullmatch(word):
            return None
    numbers.sort(key=len, reverse=True)
    if len(months) != 1 or [*map(len, numbers)] not in ([4], [4, 1], [4, 2]):
        return None
    return _days(int(numbers[0]), months[0], int(numbers[1]) if numbers[1:] else 0)
