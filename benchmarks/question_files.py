"""Times question file parsing by size and format: `python -m benchmarks.question_files`."""

import csv
import io
import json
import sys
import time
import tracemalloc
from random import Random
from zipfile import ZipFile

from PIL import Image

from benchmarks.report import Report, run_standalone
from engine.trivia.model.question import Question
from questions.files import build_pack_workbook, parse_questions
from questions.opentdb.result_format import build_result_object

PICTURE_COUNT = 100


def generate_csv(row_count: int, first_number: int = 0) -> bytes:
    """Return a CSV file with `row_count` distinct questions, numbered from `first_number`."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(["Question", "A", "B", "C", "D", "Answer", "Category", "Difficulty"])
    for n in range(first_number, first_number + row_count):
        options = [f"Café {n}", f"Bistro {n}", f"Diner {n}", f"Inn {n}"]
        question = f"Who first served dish {n}, according to the guide?"
        writer.writerow([question, *options, "ABCD"[n % 4], "Food", "easy"])
    return buffer.getvalue().encode()


def generate_picture_zip(row_count: int) -> bytes:
    """Return a ZIP of `row_count` questions, each with a JPEG that compresses like a photograph."""
    buffer, rows = io.BytesIO(), ["Question,Correct Answer,Wrong 1,Wrong 2,Wrong 3,Picture"]
    with ZipFile(buffer, "w") as archive:
        for index in range(row_count):
            noise = Image.frombytes("RGB", (16, 12), Random(index).randbytes(16 * 12 * 3))
            with archive.open(f"{index}.jpg", "w") as stream:
                noise.resize((1280, 960), Image.Resampling.BILINEAR).save(stream, "JPEG")
            rows.append(f"Where is this?,Town {index},Oslo,Lima,Suva,{index}.jpg")
        archive.writestr("quiz.csv", "\n".join(rows))
    return buffer.getvalue()


def serialize_json_lines(questions: list[Question]) -> bytes:
    """Return `questions` as a JSON Lines file."""
    return "\n".join(json.dumps(build_result_object(question)) for question in questions).encode()


def measure_parsing(report: Report, format_name: str, data: bytes, expected_count: int) -> None:
    """Parse `data`, and add its CPU time and peak memory to `report`."""
    start = time.process_time()
    if len(parse_questions(data, "quiz").questions) != expected_count:
        sys.exit("some questions were not read")
    seconds = time.process_time() - start
    # Tracing slows the parser, so memory is measured in a separate run.
    tracemalloc.start()
    parse_questions(data, "quiz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    label = f"{expected_count} rows of {format_name}"
    report.add_metric(f"{label}: CPU (s)", seconds)
    report.add_metric(f"{label}: peak allocations (MiB)", peak / 2**20)


def build_report(
    row_counts: tuple[int, ...] = (5_000, 50_000), picture_count: int = PICTURE_COUNT
) -> Report:
    """Measure each format at each of `row_counts`, and a ZIP of `picture_count` pictures."""
    report = Report("Reading question files")
    for row_count in row_counts:
        csv_data = generate_csv(row_count)
        questions = parse_questions(csv_data, "quiz").questions
        files = {
            "CSV": csv_data,
            "JSON Lines": serialize_json_lines(questions),
            "xlsx": build_pack_workbook(questions),
        }
        for name, data in files.items():
            measure_parsing(report, name, data, row_count)
    picture_zip = generate_picture_zip(picture_count)
    measure_parsing(report, "a ZIP with photographs", picture_zip, picture_count)
    return report


if __name__ == "__main__":
    run_standalone("question_files", build_report)
