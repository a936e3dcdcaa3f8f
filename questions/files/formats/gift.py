"""Parses the multiple-choice and true/false questions of Moodle's GIFT format."""

import re
from collections.abc import Iterator

from questions.files.cells import decode_entities, normalize_cell
from questions.files.collector import ParseResultBuilder, RawQuestion
from questions.files.limits import MAX_CELL_LENGTH, check_row_count
from questions.issues import InvalidQuestionError, IssueKind

_SIGNATURE_PATTERN = re.compile(r"\{\s*+(?:[=~]|(?:T|F|TRUE|FALSE)\s*+[#}])", re.IGNORECASE)
# Escaped characters are mapped to lone surrogates, which decoded text cannot contain.
_MASKS = {character: chr(0xD800 + index) for index, character in enumerate("~=#{}:\\")}
_UNMASK_TABLE = {ord(mask): character for character, mask in _MASKS.items()}
_ESCAPE_PATTERN = re.compile(r"\\([~=#{}:\\n])")
_ENTITY_PATTERN = re.compile(r"&#(?=\w{1,8};)")
_IMAGE_TAG_PATTERN = re.compile(r"<img\b([^<>]*+)>", re.IGNORECASE)
_IMAGE_SOURCE_PATTERN = re.compile(r"""\bsrc ?= ?(?:"([^"]+)"|'([^']+)'|(\S+))""", re.IGNORECASE)
_QUESTION_PATTERN = re.compile(r"\s*+(?:::.*?::)?+([^{}]*+)\{([^{}]*+)\}([^{}]*+)", re.DOTALL)
_MARKUP_PATTERN = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_BLOCK_TAG_PATTERN = re.compile(r"</?(?:p|br|div|li)\b[^<>]*>")
_TAG_PATTERN = re.compile(r"</?[a-z][^<>]*>")
_WEIGHT_PATTERN = re.compile(r"\s*%(-?[0-9]+(?:\.[0-9]+)?)%")
_TRUE_FALSE_INDEXES = {"t": 0, "true": 0, "f": 1, "false": 1}


def is_gift(text: str) -> bool:
    """Return True if the start of `text` has a GIFT answer block."""
    return bool(_SIGNATURE_PATTERN.search(text[:16384]))


def parse_gift(text: str, builder: ParseResultBuilder) -> None:
    """Parse the GIFT `text` and add its questions to `builder`."""
    check_row_count(text.count("{"))
    for count, (line_number, category, block) in enumerate(_iterate_blocks(text), 1):
        check_row_count(count)
        with builder.open_row(line_number):
            raw_question = _parse_block(block)
            raw_question.category = category
            builder.add_question(raw_question)


def _iterate_blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield (first line number, category, text with masked escapes) for each question."""
    category, first_line_number = "", 0
    lines: list[str] = []
    is_open = is_closed = False
    for number, raw_line in enumerate(text.split("\n"), 1):
        if len(raw_line) > MAX_CELL_LENGTH:
            raise InvalidQuestionError(IssueKind.CELL_TOO_LONG, limit=MAX_CELL_LENGTH)
        line = _ESCAPE_PATTERN.sub(lambda match: _MASKS.get(match[1], " "), raw_line.strip())
        if line.startswith("//"):
            continue
        is_category = line.upper().startswith("$CATEGORY:")
        starts_question = (is_open or is_closed) and ("{" in line or line.startswith("::"))
        if lines and (is_category or starts_question or not (line or is_open)):
            yield first_line_number, category, "\n".join(lines)
            lines, is_open, is_closed = [], False, False
        if is_category:
            category = _clean_text(line.partition(":")[2].rpartition("/")[2])
        elif line:
            first_line_number = first_line_number if lines else number
            lines.append(_ENTITY_PATTERN.sub("&" + _MASKS["#"], line))
            is_closed |= "}" in line
            is_open = (is_open or "{" in line) and not is_closed
    if lines:
        yield first_line_number, category, "\n".join(lines)


def _parse_block(block: str) -> RawQuestion:
    """Parse one GIFT choice or true/false question, or raise `InvalidQuestionError`."""
    if not (match := _QUESTION_PATTERN.fullmatch(block)):
        raise InvalidQuestionError(IssueKind.NO_ANSWER)
    prefix, body, suffix = match.groups()
    markup = _MARKUP_PATTERN.match(prefix)
    is_html = bool(markup and markup[1] == "html")
    has_blank = bool(_clean_text(suffix, is_html=is_html))
    text = _clean_text(f"{prefix}_____{suffix}" if has_blank else prefix, is_html=is_html)
    body, _, general_feedback = body.partition("####")
    index = _TRUE_FALSE_INDEXES.get(body.partition("#")[0].strip().lower())
    if index is None:
        options, correct_indexes, feedback = _parse_choices(body.strip(), is_html=is_html)
    else:
        options, correct_indexes, feedback = ["True", "False"], (index,), ""
    return RawQuestion(
        text,
        options,
        correct_indexes,
        is_ordered=True,
        explanation=_clean_text(general_feedback or feedback, is_html=is_html),
        picture=_find_picture(prefix + suffix) if is_html else "",
    )


def _find_picture(markup: str) -> str:
    """Return the source of the `<img>` in `markup`, or "" without one; raise if it has several."""
    tags = _IMAGE_TAG_PATTERN.findall(markup)
    if len(tags) > 1:
        raise InvalidQuestionError(IssueKind.SEVERAL_PICTURES)
    if not tags:
        return ""
    tag = _clean_text(tags[0], is_html=True)
    source = _IMAGE_SOURCE_PATTERN.search(tag)
    return (source[1] or source[2] or source[3]) if source else f"<img {tag}>"


def _parse_choices(body: str, *, is_html: bool) -> tuple[list[str], tuple[int, ...], str]:
    """Return (options, indexes of those with positive weight, best first, the best's feedback)."""
    if "~" not in body or not body.startswith(("=", "~")):
        raise InvalidQuestionError(IssueKind.NOT_MULTIPLE_CHOICE)
    # With one choice on each line, an unescaped "=" inside a choice is text.
    choices = re.split(r"\n(?=[=~])", body)
    if len(choices) == 1 or any("~" in choice[1:] for choice in choices):
        choices = re.split(r"(?=[=~])", body)[1:]
    options, weights, feedbacks = [], [], []
    for choice in choices:
        weight = _WEIGHT_PATTERN.match(choice, 1)
        option, _, feedback = choice[weight.end() if weight else 1 :].partition("#")
        options.append(_clean_text(option, is_html=is_html))
        weights.append(float(weight[1]) if weight else 100 * choice.startswith("="))
        feedbacks.append(feedback)
    if (max_weight := max(weights)) <= 0:
        raise InvalidQuestionError(IssueKind.NO_ANSWER)
    # A choice with partial credit is neither the answer nor a fair wrong option.
    correct_indexes = sorted(
        (index for index, weight in enumerate(weights) if weight > 0),
        key=lambda index: weights[index] < max_weight,
    )
    return options, tuple(correct_indexes), feedbacks[correct_indexes[0]]


def _clean_text(text: str, *, is_html: bool = False) -> str:
    """Strip the format marker and HTML tags, restore escapes, and normalize and decode `text`."""
    if markup := _MARKUP_PATTERN.match(text):
        text, is_html = text[markup.end() :], markup[1] == "html"
    if is_html:
        text = _TAG_PATTERN.sub("", _BLOCK_TAG_PATTERN.sub(" ", text))
    return decode_entities(normalize_cell(text.translate(_UNMASK_TABLE).replace("\n", " ")))
