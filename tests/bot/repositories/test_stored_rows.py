"""Rows that need care when they are read: corrupt jobs and exported Discord IDs."""

from bot.database.tables.outbox import outbox_jobs
from bot.database.tables.seasons import champion_role_holders
from bot.repositories.outbox import OutboxJob, build_job_row
from bot.repositories.personal_data import load_user_rows
from tests.harness.database_helpers import dump_tables, execute_write


async def test_start_with_corrupt_job_payload_keeps_row_and_loads_other_jobs(server):
    corrupt_row, valid_row = (
        build_job_row(OutboxJob(key, "sample", None, server.guild.id, server.now + 3600, {}))
        for key in ("corrupt", "valid")
    )
    await execute_write(server, outbox_jobs.insert(), [corrupt_row | {"payload": "{"}, valid_row])
    await server.restart_bot()
    assert {"corrupt", "valid"} & server.bot.outbox.pending_jobs.keys() == {"valid"}
    assert "corrupt" in {row.key for row in (await dump_tables(server))["outbox_jobs"]}


async def test_load_user_rows_exports_discord_ids_as_strings(server):
    row = {"guild_id": 2**60 + 1, "role_id": 2**60 + 2, "user_id": 2**60 + 3}
    await execute_write(server, champion_role_holders.insert(), row)
    tables = await server.run_coroutine(load_user_rows(server.bot.database, row["user_id"]))
    assert tables == {"champion_role_holders": [{key: str(value) for key, value in row.items()}]}
