import os
import time

import pytest

from bot.privacy.retention import MIGRATION_COPY_RETENTION_DAYS, SECONDS_PER_DAY
from tests.cogs.privacy.test_erasure import erase_user_data
from tests.compatibility.released import create_unmigrated_database, start_on_fixture


@pytest.fixture
async def migrated(server):
    """The guild of the first release's database after migration, and the path of its copy."""
    if not (path := server.bot.database.path):
        pytest.skip("Only a SQLite file is copied")
    guild = await start_on_fixture(server, "mid_play", create_unmigrated_database)
    return guild, path.with_name(f"{path.name}.schema-0001")


async def test_erasure_deletes_the_copy_but_not_the_operators_own(migrated):
    guild, copy_path = migrated
    user = guild.people[0]
    assert user.id.to_bytes(8) in copy_path.read_bytes()
    (own_path := copy_path.with_name(f"{copy_path.name}.kept")).touch()
    assert "Your data is deleted" in (await erase_user_data(user)).text
    assert (copy_path.exists(), own_path.exists()) == (False, True)


@pytest.mark.parametrize(("extra_days", "is_kept"), [(-1, True), (1, False)])
async def test_cleanup_deletes_the_copy_after_its_retention(migrated, extra_days, is_kept):
    guild, copy_path = migrated
    now = min(guild.server.now, time.time())
    created_at = now - (MIGRATION_COPY_RETENTION_DAYS + extra_days) * SECONDS_PER_DAY
    os.utime(copy_path, (created_at, created_at))
    await guild.server.advance_time(minutes=11)
    assert copy_path.exists() is is_kept
