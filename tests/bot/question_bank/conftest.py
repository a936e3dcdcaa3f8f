import pytest

from benchmarks.fake_opentdb import CATEGORY_IDS, FakeOpenTDB, generate_results
from bot.database.connection import Database
from bot.database.schema import open_database


@pytest.fixture
async def question_database(database_url):
    database = Database(database_url)
    await open_database(database)
    yield database
    await database.close()


@pytest.fixture
async def opentdb():
    sizes = zip(CATEGORY_IDS, (36, 100, 137), strict=True)
    results = [result for name, size in sizes for result in generate_results(name, size)]
    async with FakeOpenTDB(results).run_server() as fake_server:
        yield fake_server
