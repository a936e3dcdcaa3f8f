"""A working copy equals its state and shares nothing that a command can modify."""

import dataclasses

import pytest
from pydantic import BaseModel

from engine.copying import copy_mutable_parts
from engine.trivia.model.state import Control, Duel, DuelSide, LapseReason, QueuedAttack, Seat
from engine.trivia.rules import create_game


def list_mutable_ids(value):
    if isinstance(value, BaseModel) and not value.model_config.get("frozen"):
        children = list(vars(value).values())
    elif dataclasses.is_dataclass(value):
        children = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, list | tuple | set | dict):
        children = list(value.values() if isinstance(value, dict) else value)
    else:
        return []
    own_ids = [] if isinstance(value, tuple) else [id(value)]
    return own_ids + [child_id for child in children for child_id in list_mutable_ids(child)]


def test_create_working_copy_during_duel_shares_no_mutable_object():
    state = create_game(1, 0)
    state.seats = [Seat(number=number, leader=number, control=Control.PERSON) for number in (0, 1)]
    sides = {"attacker": DuelSide(seat=0), "defender": DuelSide(seat=1)}
    state.duels = [Duel(id=1, stake=1, deadline=5, suggestions={2: (1, False)}, **sides)]
    state.attack_queue = [QueuedAttack(leader=1, target=0, by_computer=False)]
    state.lapsed_attacks = {1: (0, LapseReason.SAME_COLLECTIVE)}

    working_copy = state.create_working_copy(state.model_dump_json())

    assert working_copy.model_dump_json() == state.model_dump_json()
    assert len(list_mutable_ids(working_copy)) >= 12
    assert set(list_mutable_ids(working_copy)).isdisjoint(list_mutable_ids(state))


def test_copy_mutable_parts_unsupported_type_raises_type_error():
    with pytest.raises(TypeError, match="bytearray"):
        copy_mutable_parts([bytearray()])
