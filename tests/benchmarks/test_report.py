"""The JSON form of a benchmark's report."""

import json
import math

from benchmarks.report import Report, at_least, at_most


def test_encode_json_ratio_with_key_is_at_top_level():
    report = Report("CPU")
    report.add_ratio("A / B", [1, 2, 6], [4, 4, 4], at_most(0.5), key="ratio_to_red")
    report.add_metric("Latency: p99 ms", 7, at_most(5, required=False))

    document = json.loads(report.encode_json("cpu"))

    assert (document["ratio_to_red"], document["latency_p99_ms"]) == (0.5, 7)
    assert document["metrics"][0]["value_range"] == [0.25, 1.5]
    assert [metric["targets"][0]["is_met"] for metric in document["metrics"]] == [True, False]
    assert not document["has_failed"]


def test_encode_json_nan_is_null_and_fails():
    report = Report("Empty")
    report.add_metric("Rate", math.nan, at_least(1))

    document = json.loads(report.encode_json("empty"))

    assert (document["rate"], document["has_failed"]) == (None, True)
