"""Content-addressed static data, and its garbage collection."""

import asyncio
import json
import random

import pytest
from sqlalchemy import delete, select

from bot.database.tables.games import games, static_data_fragments
from bot.repositories import static_data
from bot.repositories.static_data import (
    StaticDataRow,
    delete_unreferenced_fragments,
    load_static_data,
    save_static_data,
)
from engine.documents import DocumentFormat
from engine.game import StaticData
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Difficulty, Question
from engine.trivia.model.question_pool import QuestionPool
from tests.integration.database_helpers import build_sample_row, open_database


class Deck(StaticData):
    cards: tuple[int, ...]

    def split_fragments(self):
        return "{}", list(map(str, self.cards))

    @classmethod
    def join_fragments(cls, document, fragments):
        return cls(cards=map(json.loads, fragments))


class Terrain(StaticData):
    width: int


@pytest.fixture
async def database(url):
    async with open_database(url) as database:
        yield database


async def save_game(database, data):
    async with database.begin_transaction() as connection:
        insert = games.insert().returning(games.c.id)
        game_id = await connection.scalar(insert, build_sample_row(games))
        row = StaticDataRow.from_static_data(data)
        await save_static_data(database, connection, {game_id: row})
    return game_id


async def load_game(database, game_id, data_type=Deck):
    async with database.open_connection() as connection:
        return (await load_static_data(connection, game_id)).to_static_data(data_type)


async def delete_game(database, game_id):
    async with database.begin_transaction() as connection:
        await connection.execute(delete(games).filter_by(id=game_id))


async def list_bodies(database):
    async with database.open_connection() as connection:
        return sorted(await connection.scalars(select(static_data_fragments.c.body)))


@pytest.mark.parametrize("data", [Terrain(width=3), Deck(cards=(3, 1, 3, *range(2500)))])
async def test_static_data_with_or_without_fragments_round_trips(database, data):
    assert await load_game(database, await save_game(database, data), type(data)) == data


async def test_question_with_two_calibrations_is_stored_once(database):
    wordings = {"en": {"text": "Q?", "options": ["a", "b"]}}
    question = CompactQuestion.from_question(
        Question(id="q", category="Art", difficulty="easy", source="pack", wordings=wordings)
    )
    for difficulty in Difficulty:
        pool = QuestionPool(questions=[question.with_difficulty(difficulty)], duel_mask="1")
        assert await load_game(database, await save_game(database, pool), QuestionPool) == pool
    assert await list_bodies(database) == [question.body]


async def test_fragment_in_older_format_is_upgraded_and_not_reused(database, monkeypatch):
    old_game_id = await save_game(database, Deck(cards=[1]))
    monkeypatch.setattr(Deck, "fragment_format", DocumentFormat((lambda card: card * 10,)))
    new_game_id = await save_game(database, Deck(cards=[1]))
    assert (await load_game(database, old_game_id)).cards == (10,)
    assert (await load_game(database, new_game_id)).cards == (1,)


async def test_corrupt_fragment_is_repaired_by_next_game(database):
    game_id = await save_game(database, Deck(cards=[1]))
    async with database.begin_transaction() as connection:
        await connection.execute(static_data_fragments.update().values(body="{"))
    await save_game(database, Deck(cards=[1, 2]))
    assert (await load_game(database, game_id)).cards == (1,)


async def test_collection_after_game_deletion_keeps_only_referenced_fragments(database):
    game_id = await save_game(database, Deck(cards=[1, 2]))
    await save_game(database, Deck(cards=[2, 3]))
    assert await list_bodies(database) == ["1", "2", "3"]
    await delete_game(database, game_id)
    await delete_unreferenced_fragments(database)
    assert await list_bodies(database) == ["2", "3"]


@pytest.mark.parametrize("scan_number", [1, 2])
async def test_collection_game_saved_after_a_scan_keeps_fragments(
    database, monkeypatch, scan_number
):
    await delete_game(database, await save_game(database, Deck(cards=[1, 2])))
    discard_referenced, scans = static_data._discard_referenced, []

    async def scan_then_save(*arguments):
        scans.append(await discard_referenced(*arguments))
        if len(scans) == scan_number:
            await save_game(database, Deck(cards=[2]))

    monkeypatch.setattr(static_data, "_discard_referenced", scan_then_save)
    await delete_unreferenced_fragments(database)
    assert await list_bodies(database) == ["2"]


async def test_collection_under_concurrent_games_loses_no_fragment(database):
    async def play_games(rng):
        for _ in range(15):
            deck = Deck(cards=rng.sample(range(30), 5))
            game_id = await save_game(database, deck)
            assert await load_game(database, game_id) == deck
            await delete_game(database, game_id)

    players = asyncio.gather(*(play_games(random.Random(seed)) for seed in range(3)))
    while not players.done():
        await delete_unreferenced_fragments(database)
    await players
    await delete_unreferenced_fragments(database)
    assert await list_bodies(database) == []
