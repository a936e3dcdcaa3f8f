"""Applies an Excel number format to a value. Babel supplies the digits and the month names."""

import decimal
import re
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import lru_cache
from locale import windows_locale

lazy from babel import dates, localedata, numbers

from questions.files.cells import CellErrorText
from questions.normalization import normalize_whitespace

# Excel displays these two formats in the viewer's locale, which the file does not record.
_REGIONAL_DATE_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_TOKEN_PATTERN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+'
    r"|(?:[#0?]+ +)?[#0?]+/(?:[#?]+|[0-9]+)|(?:[#0?]|\.(?=[#0?]))[#0?,.]*(?:e[+-]0+)?|.",
    re.IGNORECASE,
)
_DIGITS_PATTERN = re.compile(r"\.?[#0?]")
_DURATION_PATTERN = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_LOCALE_PATTERN = re.compile(r"\[\$[^\]-]*-([^\],]+)")
_CONDITION_PATTERN = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[0-9.]+)\]")
_CLDR_FIELDS = {
    "y": ("yy", "yy", "yyyy"),
    "m": ("M", "MM", "MMM", "MMMM", "MMMMM"),
    "d": ("d", "dd", "EEE", "EEEE"),
    "h": ("H", "HH"),
    "s": ("s", "ss"),
}
_SECONDS_BY_UNIT = {"h": 3600, "m": 60, "s": 1}
_EXACT_INTEGER_LIMIT = 10**15
_MAX_FORMAT_LENGTH = 255


def is_duration_format(number_format: str) -> bool:
    """Return True if `number_format` shows elapsed time, as `[h]:mm` does."""
    return bool(_DURATION_PATTERN.search(number_format))


def format_value(
    value: float | date | time | timedelta, number_format: str, language: str | None
) -> str:
    """Return `value` as Excel displays it. `language` applies if the format names no locale."""
    if isinstance(value, bool):
        return str(value).upper()
    number_format = number_format[:_MAX_FORMAT_LENGTH]
    try:
        if isinstance(value, timedelta):
            text = _format_duration(value, _split_sections(number_format)[0])
        elif isinstance(value, date | time):
            text = _format_date(
                value, _REGIONAL_DATE_FORMATS.get(number_format, number_format), language
            )
        else:
            text = _format_number(value, _split_sections(number_format))
    except ArithmeticError, ValueError:
        return CellErrorText("#####")
    return normalize_whitespace(text)


@lru_cache(maxsize=256)
def _split_sections(number_format: str) -> list[list[str]]:
    """Tokenize `number_format` into one token list per semicolon-separated section."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN_PATTERN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _format_literal(token: str) -> str:
    """Return the text that a quoted, escaped, padding or bracketed format token displays."""
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":  # padding
            return " "
        case "[":  # a currency, or an invisible color, condition or locale
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token


def _find_locale(number_format: str, language: str | None) -> str:
    """Return the format's language code, else `language`, else a guess of Spanish or English."""
    if match := _LOCALE_PATTERN.search(number_format):
        tag = match[1]
        if re.fullmatch("[0-9A-Fa-f]{3,8}", tag):
            tag = windows_locale.get(int(tag, 16) & 0xFFFF, "")
        if localedata.exists(code := re.split("[-_]", tag)[0].lower()):
            return code
    literals = "".join(map(_format_literal, _split_sections(number_format)[0]))
    return language or ("es" if re.search(r"\bdel?\b", literals) else "en")


def _format_date(value: date | time, number_format: str, language: str | None) -> str:
    """Format a date or time by an Excel `number_format`, or as ISO if it has no date fields."""
    if isinstance(value, time):
        value = datetime.combine(date(1899, 12, 31), value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    tokens = _split_sections(number_format)[0]
    fields = dates.DateTimeFormat(value, _find_locale(number_format, language))
    units = "".join(token[0].lower() for token in tokens if token[0].lower() in _CLDR_FIELDS)
    if not units:
        return value.isoformat(" ").removesuffix(" 00:00:00")
    has_period = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    parts, unit_index = [], 0
    for token in tokens:
        unit = token[0].lower()
        if unit in _CLDR_FIELDS:
            field = _CLDR_FIELDS[unit][min(len(token), len(_CLDR_FIELDS[unit])) - 1]
            # "m" means minutes after hours or before seconds, and otherwise the month.
            is_minute = units[:unit_index].endswith("h") or units[unit_index:].startswith("ms")
            if (field in ("M", "MM") and is_minute) or (unit == "h" and has_period):
                field = field.lower()
            parts.append(fields[field])
            unit_index += 1
        elif token.lower() in ("am/pm", "a/p"):
            parts.append(token.split("/")[value.hour >= 12])
        elif re.fullmatch(r"\.0+", token):
            parts.append(f".{value.microsecond:06}"[: len(token)])
        else:
            parts.append(_format_literal(token))
    return "".join(parts)


def _format_duration(value: timedelta, tokens: list[str]) -> str:
    """Format `value` by the tokens of an Excel elapsed-time format such as `[h]:mm`."""
    total_seconds = round(abs(value.total_seconds()), 3)
    parts = ["-" if value < timedelta() else ""]
    for token in tokens:
        elapsed = _DURATION_PATTERN.fullmatch(token)
        field = elapsed[1] if elapsed else token
        if unit_seconds := _SECONDS_BY_UNIT.get(field[0].lower()):
            count = int(total_seconds // unit_seconds)
            parts.append(str(count if elapsed else count % 60).zfill(len(field)))
        elif re.fullmatch(r"\.0+", token):
            parts.append(f"{total_seconds % 1:.3f}"[1 : len(token) + 1])
        else:
            parts.append(_format_literal(token))
    return "".join(parts)


def _select_section(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """Return (the tokens for `value`, whether they omit a negative value's sign)."""
    conditions = [_CONDITION_PATTERN.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition:
                return tokens, False
            bound = float(condition[2])
            relation = "<" if value < bound else ">" if value > bound else "="
            if relation in condition[1]:
                return tokens, False
        return ["General"], False
    if value < 0 and len(sections) > 1 and "@" not in sections[1]:
        return sections[1], True
    return sections[2 if value == 0 and len(sections) > 2 else 0], False


def _format_number(value: float, sections: list[list[str]]) -> str:
    """Format `value` by the section of an Excel number format that applies to it."""
    tokens, omits_sign = _select_section(value, sections)
    number = abs(decimal.Decimal(f"{value:.15g}")) * 100 ** tokens.count("%")
    placeholders = [token for token in tokens if _DIGITS_PATTERN.match(token)]
    digit_groups = iter(_format_digit_groups(number, placeholders))
    parts = ["-" if value < 0 and not omits_sign else ""]
    for token in tokens:
        if token.lower() in ("general", "@"):
            # Excel's notation, such as 1.23457E+11, would make different options look identical.
            is_integer = number == int(number) and number < _EXACT_INTEGER_LIMIT
            parts.append(str(int(number)) if is_integer else f"{float(number):.10G}")
        else:
            parts.append(next(digit_groups) if token in placeholders else _format_literal(token))
    return "".join(parts)


def _format_digit_groups(number: decimal.Decimal, placeholders: list[str]) -> list[str]:
    """Return the text for each of `placeholders`. A format such as `000-0000` has several."""
    if not placeholders:
        return []
    digits = _format_digits(number, "".join(placeholders))
    groups = []
    for placeholder in reversed(placeholders[1:]):
        groups.append(digits[-len(placeholder) :])
        digits = digits[: -len(placeholder)]
    return [digits, *reversed(groups)]


def _format_digits(number: decimal.Decimal, pattern: str) -> str:
    """Format `number` by an Excel digit or fraction pattern, rounding decimals half up."""
    if "/" in pattern:
        return _format_fraction(Fraction(number), pattern)
    # Each trailing comma divides by 1,000.
    number /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    with decimal.localcontext(prec=400, rounding=decimal.ROUND_HALF_UP):
        return numbers.format_decimal(number, pattern.rstrip(",").replace("?", "#").upper(), "en")


def _format_fraction(number: Fraction, pattern: str) -> str:
    """Format `number` as the nearest simple or mixed fraction that `pattern` allows."""
    whole, remainder = divmod(number, 1) if " " in pattern else (0, number)
    denominator_pattern = pattern.rpartition("/")[2]
    if denominator_pattern.isdigit():
        denominator = int(denominator_pattern)
    else:
        denominator = remainder.limit_denominator(10 ** len(denominator_pattern) - 1).denominator
    numerator = round(remainder * denominator)
    if numerator == 0 or (numerator == denominator and " " in pattern):
        return str(whole + bool(numerator))
    return f"{whole or ''} {numerator}/{denominator}".strip()
