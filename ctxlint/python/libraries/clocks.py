"""How often a time changes once it is formatted, cut or reduced to a field."""

import re
from collections.abc import Collection

from ctxlint.prompt import CHANGES, Change

_FIELDS: dict[str, Change] = {
    **dict.fromkeys(("date", "year", "month", "day", "weekday", "isoweekday", "days"), "day"),
    **dict.fromkeys(("isocalendar", "toordinal", "to_date_string", "tm_year", "tm_mday"), "day"),
    **dict.fromkeys(("hour", "tm_hour"), "hour"),
    **dict.fromkeys(("tzinfo", "tzname", "utcoffset", "dst", "tm_zone", "timezone_name"), "never"),
}
_ISO_DATE, _ISO_HOUR = len("2027-01-01T"), len("2027-01-01T09:")
_HOUR, _DAY = 3600, 86400


def of_field(name: str) -> Change:
    return _FIELDS.get(name, "request")


def of_pattern(pattern: str) -> Change:
    """Judge a `strftime` pattern, or one in the style of Arrow."""
    if "%" not in pattern:
        is_date = "YY" in pattern and not re.search("mm|ss|HH|hh", pattern)
        return "day" if is_date else "request"
    codes = set("".join(re.findall(r"%[-_#:^0]?([A-Za-z])", pattern))) - set("Zz")
    if not codes.isdisjoint("MSfsTXcrR"):
        return "request"
    return "hour" if not codes.isdisjoint("HIklp") else "day" if codes else "never"


def of_start(length: int) -> Change:
    """Judge the first characters of an ISO time."""
    return "request" if not 0 < length <= _ISO_HOUR else "day" if length <= _ISO_DATE else "hour"


def of_unit(seconds: int) -> Change:
    """Judge a time that is counted in whole units, as in `age // 86400`."""
    return "day" if seconds >= _DAY else "hour" if seconds >= _HOUR else "request"


def of_rounding(fields: Collection[str]) -> Change:
    """Judge `replace(minute=0, second=0)`."""
    return "day" if "hour" in fields else "hour" if "minute" in fields else "request"


def of_code(code: str) -> Change:
    """Judge a placeholder such as `{now:%d %b}` or `{{ now.date() }}`."""
    fields = [of_field(name) for name in re.findall(r"[.|]\s*(\w+)", code)]
    has_pattern = "%" in code and not code.startswith(("%", "{%"))
    return min([of_pattern(code) if has_pattern else "request", *fields], key=CHANGES.index)
