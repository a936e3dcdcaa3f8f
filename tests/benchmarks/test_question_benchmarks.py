"""The two standalone question benchmarks, at small sizes."""

import json

from benchmarks import question_files, question_supply
from benchmarks.report import run_standalone


def test_question_files_json_flag_prints_each_metric(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["question_files", "--json"])
    run_standalone("question_files", lambda: question_files.build_report((20,), 1))
    document = json.loads(capsys.readouterr().out)
    assert document["20_rows_of_xlsx_peak_allocations_mib"] > 0
    assert len(document["metrics"]) == 8


async def test_question_supply_small_pack_reports_import_and_draw():
    report = await question_supply.build_report((), (20,))
    assert [metric.key for metric in report.metrics] == [
        "pack_of_20_import_s",
        "pack_of_20_longest_event_loop_block_ms",
        "pack_of_20_draw_ms",
    ]
