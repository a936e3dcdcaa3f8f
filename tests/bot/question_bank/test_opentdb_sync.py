import asyncio
import logging

import pytest

from benchmarks.fake_opentdb import generate_results
from bot.config.settings import Settings
from bot.core.clock import Clock
from bot.question_bank import QuestionService
from bot.question_bank.opentdb_lease import DownloadLease, LeaseHeldError
from bot.question_bank.opentdb_sync import (
    SYNC_INTERVAL_SECONDS,
    OpenTDBSync,
    load_downloaded_results,
)
from bot.question_bank.shared_bank import REFRESH_INTERVAL_SECONDS
from engine.trivia.model.question import QuestionFilter, Source
from questions.opentdb.client import OpenTDBUnavailableError

MUSICALS_FILTER = QuestionFilter(categories=("Musicals & Theatres",))


class SkippingClock(Clock):
    """Real time, except that a sleep of 60 s or more lasts until the test ends it."""

    def __init__(self):
        super().__init__()
        self.offset_seconds = 0
        self.long_sleeps = asyncio.Queue()

    def now(self):
        return super().now() + self.offset_seconds

    async def sleep(self, seconds):
        if seconds < 60:
            await super().sleep(seconds)
            return
        wake_event = asyncio.Event()
        self.long_sleeps.put_nowait(wake_event)
        await wake_event.wait()


def build_settings(site, **overrides):
    values = {"opentdb_url": site.url, "opentdb_interval": 0.002, "opentdb_sync": True}
    return Settings(_env_file=None, question_files=(), **values | overrides)


def build_sync(store, site, **overrides):
    async def ignore_progress(done, total):
        pass

    return OpenTDBSync(store, build_settings(site, **overrides), Clock(), ignore_progress)


async def assert_all_downloaded_once(store, site):
    expected = [result["question"] for results in site.results.values() for result in results]
    assert sorted(result["question"] for result in await load_downloaded_results(store)) == sorted(
        expected
    )


@pytest.mark.parametrize("count_offset", [0, 1, 15, -1, -15])
async def test_sync_downloads_everything_despite_wrong_counts(
    question_database, opentdb, count_offset
):
    opentdb.count_offset = count_offset
    assert await build_sync(question_database, opentdb).run_once() == 273
    await assert_all_downloaded_once(question_database, opentdb)


async def test_sync_respects_interval_with_minimal_requests(question_database, opentdb):
    opentdb.interval = 0.02
    await build_sync(question_database, opentdb, opentdb_interval=0.021).run_once()
    assert opentdb.rate_limited_count == 0
    # The counts, a token, six batches, and one request per category to confirm that it is
    # exhausted.
    assert len(opentdb.calls) == 11


@pytest.mark.parametrize("count_offset", [0, 3, -3])
@pytest.mark.parametrize(
    "fault",
    ["rate limit", "rate limit as 200", "markup", "other json", "served but lost", "expire tokens"],
)
async def test_sync_downloads_everything_despite_repeated_faults(
    question_database, opentdb, fault, count_offset
):
    opentdb.count_offset = count_offset
    opentdb.fault = lambda number: fault if number in (1, 4, 5, 9, 13) else None
    await build_sync(question_database, opentdb).run_once()
    await assert_all_downloaded_once(question_database, opentdb)


async def test_outage_backs_off_and_logs_one_line(question_database, opentdb, caplog):
    opentdb.fault = lambda number: "markup" if number > 3 else None
    with (
        caplog.at_level(logging.WARNING),
        pytest.raises(OpenTDBUnavailableError, match="not the JSON"),
    ):
        await build_sync(question_database, opentdb, opentdb_interval=0.005).run_once()
    assert len(opentdb.calls) < 20
    [record] = caplog.records
    assert "\n" not in record.getMessage()
    assert record.exc_info is None


async def test_sync_fails_if_tokens_are_always_rejected(question_database, opentdb):
    opentdb.fault = lambda number: "expire tokens"
    with pytest.raises(OpenTDBUnavailableError, match="tokens"):
        await build_sync(question_database, opentdb).run_once()


async def test_sync_resumes_after_completed_categories(question_database, opentdb):
    opentdb.fault = lambda number: "down" if number > 5 else None
    with pytest.raises(OpenTDBUnavailableError):
        await build_sync(question_database, opentdb).run_once()
    opentdb.fault = lambda number: None
    opentdb.calls.clear()
    await build_sync(question_database, opentdb).run_when_lease_available()
    await assert_all_downloaded_once(question_database, opentdb)
    assert {query.get("category") for _, query in opentdb.calls} == {None, "17", "23"}


async def test_sync_keeps_same_text_questions_and_skips_invalid_ones(
    question_database, opentdb, caplog
):
    [first] = generate_results("History", 1)
    opentdb.add_results([first | {"correct_answer": "Other"}, first | {"incorrect_answers": []}])
    assert await build_sync(question_database, opentdb).run_once() == 274
    assert "cannot be played" in caplog.text


async def test_two_processes_never_send_requests_concurrently(question_database, opentdb):
    opentdb.interval = 0.01
    runs = [
        build_sync(question_database, opentdb, opentdb_interval=0.011).run_when_lease_available()
        for _ in range(2)
    ]
    await asyncio.gather(*runs)
    await assert_all_downloaded_once(question_database, opentdb)
    assert (len(opentdb.calls), opentdb.rate_limited_count) == (12, 0)


async def test_sync_lease_of_dead_process_expires(question_database):
    clock = SkippingClock()
    await DownloadLease(question_database, clock).acquire_lease(30)
    with pytest.raises(LeaseHeldError):
        await DownloadLease(question_database, clock).acquire_lease(30)
    clock.offset_seconds = 31
    await DownloadLease(question_database, clock).acquire_lease(30)


async def test_background_sync_runs_daily_and_is_visible_to_other_processes(
    question_database, opentdb
):
    clock = SkippingClock()
    supply = QuestionService(question_database, build_settings(opentdb), clock)
    other_supply = QuestionService(
        question_database, build_settings(opentdb, opentdb_sync=False), clock
    )
    await other_supply.start()
    assert opentdb.calls == []
    await supply.start()
    try:
        wake_event = await clock.long_sleeps.get()
        assert "Musicals & Theatres" in supply.list_categories()
        clock.offset_seconds += REFRESH_INTERVAL_SECONDS
        availability = await other_supply.count_available(1, MUSICALS_FILTER, ["en"])
        assert (availability.question_count, availability.sources) == (36, {Source.OPENTDB})

        opentdb.add_results(generate_results("Entertainment: Musicals & Theatres", 2, start=36))
        opentdb.calls.clear()
        clock.offset_seconds += SYNC_INTERVAL_SECONDS
        wake_event.set()
        await clock.long_sleeps.get()
        assert (await supply.count_available(1, MUSICALS_FILTER, ["en"])).question_count == 38
        assert {query.get("category") for _, query in opentdb.calls} == {None, "13"}
    finally:
        await supply.close()
        await other_supply.close()


async def test_hanging_api_blocks_neither_sampling_nor_shutdown(question_database, opentdb):
    opentdb.fault = lambda number: "hang"
    supply = QuestionService(question_database, build_settings(opentdb), Clock())
    await supply.start()
    assert (await supply.count_available(1, MUSICALS_FILTER, ["en"])).question_count == 0
    await supply.close()
