"""Converts downloaded results to the export format."""

from html import unescape

from questions.opentdb.download import ApiResult
from questions.opentdb.result_format import build_result_object, parse_result_object

CREDIT = (
    "Open Trivia Database (https://opentdb.com), "
    "CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/); HTML entities decoded"
)


def build_export_result(result: ApiResult) -> ApiResult:
    """Return `result` with HTML entities decoded and a credit added, otherwise unedited."""
    return build_result_object(parse_result_object(result)) | {
        "question": unescape(result["question"]),
        "correct_answer": unescape(result["correct_answer"]),
        "incorrect_answers": [unescape(option) for option in result["incorrect_answers"]],
        "credit": CREDIT,
    }
