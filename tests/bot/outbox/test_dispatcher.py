import pytest

from bot.database.tables.preferences import bot_metadata
from bot.repositories.outbox import OutboxJob, load_pending_jobs
from bot.ui.components import build_text_screen


@pytest.fixture
def handled_texts(runtime, server):
    """The text of each "say" job, once per run."""
    texts = []

    async def handle_say_job(job):
        texts.append(job.payload["words"])
        await server.bot.message_sender.send_message(
            server.channel.id, build_text_screen(texts[-1]), job.key
        )

    server.bot.outbox.register_handler("say", handle_say_job)
    return texts


async def enqueue_say_job(runtime, text, due=None):
    server, game = runtime.server, await runtime.create_game()
    await server.run_coroutine(
        server.bot.game_service.run_transaction(
            game, lambda transaction: transaction.enqueue_job("say", due=due, words=text)
        )
    )


async def add_reminder_job(server, text, due):
    job = OutboxJob("reminder", "say", None, server.guild.id, due, {"words": text})
    await server.run_coroutine(server.bot.outbox.enqueue_job(job))


async def list_pending_jobs(server):
    return await server.run_coroutine(load_pending_jobs(server.bot.database))


async def test_job_is_retried_until_request_succeeds(runtime, server, handled_texts):
    server.inject_failure("POST", "/channels/*/messages", status=503, times=3)
    await enqueue_say_job(runtime, "Hello")
    await server.advance_time(60)
    assert [message.text for message in server.moderator.list_messages()] == ["Hello"]
    assert not await list_pending_jobs(server)


async def test_job_is_not_retried_after_403(runtime, server, handled_texts):
    server.inject_failure("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await enqueue_say_job(runtime, "Hello")
    await server.advance_time(hours=2)
    assert handled_texts == ["Hello"]
    assert not await list_pending_jobs(server)


async def test_job_survives_restart_and_runs_when_due(runtime, server, handled_texts):
    await enqueue_say_job(runtime, "Later", server.now + 100)
    await server.restart_bot()
    delays = []

    async def record_delay(job):
        delays.append(server.now - job.due_at)

    server.bot.outbox.register_handler("say", record_delay)
    await server.advance_time(200)
    assert delays == [pytest.approx(0, abs=0.01)]


async def test_completed_job_is_not_rerun_during_database_outage(runtime, server, handled_texts):
    await enqueue_say_job(runtime, "Hello", server.now + 1)
    runtime.is_database_down = True
    await server.advance_time(hours=1)
    runtime.is_database_down = False
    await server.advance_time(60)
    assert handled_texts == ["Hello"]
    assert not await list_pending_jobs(server)


async def test_job_replaces_pending_job_with_same_key(runtime, server, handled_texts):
    await add_reminder_job(server, "Old", server.now + 5)
    await add_reminder_job(server, "New", server.now + 5)
    await server.advance_time(10)
    assert handled_texts == ["New"]


@pytest.mark.parametrize("error", [None, ConnectionResetError()])
async def test_replacement_job_survives_completion_of_running_job(
    runtime, server, handled_texts, error
):
    runtime.intercept_next_call("send_message", delay=10, error=error)
    await add_reminder_job(server, "Old", server.now)
    await server.advance_time(1)
    await add_reminder_job(server, "New", server.now + 100)
    await server.advance_time(200)
    assert handled_texts == ["Old", "New"]


async def test_complete_in_transaction_applies_writes_once(runtime, server):
    failures = [ConnectionResetError()]

    async def write_then_fail(job):
        statement = bot_metadata.insert().values(name="once", value="")
        await server.bot.outbox.complete_in_transaction(
            job, lambda connection: connection.execute(statement)
        )
        raise failures.pop()

    server.bot.outbox.register_handler("say", write_then_fail)
    await enqueue_say_job(runtime, "")
    await server.advance_time(60)
    assert not failures
    assert not await list_pending_jobs(server)
