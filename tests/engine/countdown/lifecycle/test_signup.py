"""Game creation, joining and the Pre-Game (§1)."""

import pytest

from engine.countdown.model import default_names
from engine.countdown.model.commands import CastBallot, Join, Leave, Ready, Start, Suggest
from engine.countdown.model.enums import Control, Domain, Ending, Phase
from engine.countdown.model.events import Dissolved, MainPhaseBegan, PreGameBegan
from engine.countdown.model.limits import DAY_SECONDS, MAX_NAME_LENGTH
from engine.countdown.model.settings import NamedDescription
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.view import get_pending_actions
from engine.game import RuleViolationError
from tests.engine.countdown.driver import IMPEDIMENT, NOW, EngineDriver, filter_events, start_game


def build_attributes(*attribute_names):
    return [NamedDescription(name=name) for name in attribute_names]


def get_attribute_names(game):
    return [attribute.name for attribute in game.board.attributes]


def test_rulebook_example_starts_on_date_with_three_computers():
    allowed = (Domain.COM, Domain.GOV, Domain.EDU)
    game = EngineDriver(start_at=NOW + 2 * DAY_SECONDS, max_people=6, ratio=(1, 2), domains=allowed)
    game.assert_rejected(
        Join(name="A", domain=".x"), ViolationCode.DOMAIN_NOT_ALLOWED, allowed=allowed
    )
    for _ in range(6):
        game.join_game()
    game.assert_rejected(Join(name="Seventh", domain=".com"), ViolationCode.GAME_FULL, limit=6)
    game.assert_rejected(Start(), ViolationCode.TOO_EARLY_TO_START, at=NOW + 2 * DAY_SECONDS)
    assert (game.board.phase, game.state.deadline) == (Phase.SIGN_UP, NOW + 2 * DAY_SECONDS)
    assert filter_events(game.tick_at_deadline(), PreGameBegan)
    computers = [
        project for project in game.board.projects.values() if project.control is Control.COMPUTER
    ]
    assert len(computers) == 3
    assert {project.domain for project in computers} == {Domain.GOV, Domain.EDU}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"start_at": NOW + 3 * DAY_SECONDS + 1}, ViolationCode.BAD_START_DATE),
        ({"start_at": NOW - 1}, ViolationCode.BAD_START_DATE),
        ({"start_at": float("nan")}, ViolationCode.BAD_START_DATE),
        ({"max_people": 13}, ViolationCode.OUT_OF_RANGE),
        ({"max_people": 1}, ViolationCode.TOO_FEW_PROJECTS),
        ({"ratio": (1, 0)}, ViolationCode.OUT_OF_RANGE),
        ({"attribute_count": 0}, ViolationCode.OUT_OF_RANGE),
        ({"attribute_count": 10}, ViolationCode.OUT_OF_RANGE),
        (
            {"attribute_count": 1, "attributes": build_attributes("A", "B")},
            ViolationCode.TOO_MANY_ATTRIBUTES,
        ),
        (
            {"attributes": build_attributes("Self Awareness", "selfawareness")},
            ViolationCode.NAME_TAKEN,
        ),
        ({"turn_seconds": 119}, ViolationCode.OUT_OF_RANGE),
        ({"deadline_hour": 24}, ViolationCode.OUT_OF_RANGE),
        ({"time_zone": "Mars/Olympus"}, ViolationCode.UNKNOWN_TIME_ZONE),
        ({"time_zone": "Europe"}, ViolationCode.UNKNOWN_TIME_ZONE),
        ({"time_zone": ""}, ViolationCode.UNKNOWN_TIME_ZONE),
        ({"doomsday": NamedDescription(name=" ")}, ViolationCode.TEXT_EMPTY),
    ],
)
def test_create_game_invalid_settings_is_rejected(settings, reason):
    with pytest.raises(RuleViolationError) as error:
        EngineDriver(**settings)
    assert error.value.reason == reason


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", ViolationCode.TEXT_EMPTY),
        ("\u200d", ViolationCode.TEXT_EMPTY),
        ("x" * (MAX_NAME_LENGTH + 1), ViolationCode.TEXT_TOO_LONG),
        ("two\nlines", ViolationCode.TEXT_NOT_PLAIN),
        ("<@1>", ViolationCode.TEXT_NOT_PLAIN),
        ("https://example.org", ViolationCode.TEXT_NOT_PLAIN),
        ("discord.gg/abc", ViolationCode.TEXT_NOT_PLAIN),
        ("back\u202ewards", ViolationCode.TEXT_NOT_PLAIN),
        ("ışık  İŞİ.COM", ViolationCode.NAME_TAKEN),
    ],
)
def test_join_invalid_name_is_rejected(name, reason):
    game = EngineDriver()
    game.join_game(name="Işık işi.com")
    game.assert_rejected(Join(name=name, domain=".com"), reason)


def test_join_last_seat_without_start_date_begins_pre_game():
    game = EngineDriver(max_people=2)
    game.join_game()
    assert filter_events(game.send_command(Join(name="Last", domain=".x")), PreGameBegan)
    game.assert_rejected(Join(name="Late", domain=".x"), ViolationCode.NO_LATE_STARTS)


def test_sign_up_allows_start_after_3_days_and_dissolves_after_7():
    game, idle_game = EngineDriver(), EngineDriver()
    game.join_game()
    game.now = NOW + 3 * DAY_SECONDS
    game.assert_rejected(Start(), ViolationCode.TOO_FEW_PROJECTS)
    game.join_game()
    game.now -= 1
    game.assert_rejected(Start(), ViolationCode.TOO_EARLY_TO_START, at=NOW + 3 * DAY_SECONDS)
    game.now += 1
    assert filter_events(game.send_command(Start()), PreGameBegan)
    idle_game.join_game()
    idle_game.join_game()
    assert idle_game.tick_at_deadline() == [Dissolved()]
    assert (idle_game.now, idle_game.board.ending) == (NOW + 7 * DAY_SECONDS, Ending.DISSOLVED)
    assert idle_game.state.deadline is None


def test_start_date_with_too_few_projects_dissolves_game():
    game = EngineDriver(start_at=NOW + 60)
    game.join_game()
    assert game.tick_at_deadline() == [Dissolved()]


def test_start_with_short_turns_is_allowed_with_an_unready_player():
    game = EngineDriver(turn_seconds=300)
    game.join_game()
    game.join_game()
    game.send_command(Ready(seat=1))
    assert filter_events(game.send_command(Start()), PreGameBegan)
    assert game.state.deadline == NOW + 300


def test_join_after_leave_gets_new_seat_number():
    game = EngineDriver()
    game.send_command(Leave(seat=game.join_game(name="Same")))
    assert game.join_game(name="Same") == 2
    game.assert_rejected(Ready(seat=1), ViolationCode.NO_SUCH_SEAT)


def test_ratio_over_max_projects_is_rejected():
    with pytest.raises(RuleViolationError) as error:
        EngineDriver(max_people=6, ratio=(4, 1))
    assert error.value.reason is ViolationCode.TOO_MANY_PROJECTS
    assert error.value.details == {"count": 30, "limit": 20}
    assert len(start_game(*[".com"] * 4, ratio=(4, 1)).board.projects) == 20


def test_stored_ratio_over_max_projects_leaves_seats_for_late_joiners():
    game = start_game(max_people=12, late_starts=True, start_at=NOW + 1)
    game.board.options = game.board.options.model_copy(update={"ratio": (19, 1)})
    for _ in range(10):
        game.join_game()
    assert len(game.board.projects) == 20


def test_suggest_with_no_open_slots_is_rejected():
    attribute_names = [
        "Versatility",
        "Hostility",
        "Speed",
        "Reach",
        "Portability",
        "Self-Awareness",
    ]
    attribute_names += ["Ecology", "Genetics", "Popularity"]
    game = EngineDriver(attributes=build_attributes(*attribute_names))
    game.assert_rejected(
        Suggest(seat=game.join_game(), names=["Wit"]), ViolationCode.TOO_MANY_ATTRIBUTES, limit=0
    )
    assert (
        get_attribute_names(start_game(attributes=build_attributes(*attribute_names)))
        == attribute_names
    )


def create_rulebook_tally_game(seed=1):
    game = EngineDriver(
        seed, max_people=6, attributes=build_attributes("Money", "Warfare", "Popularity")
    )
    for suggestions in (
        "Speed,Law,Genetics,Intelligence,Bandwidth,Clarity",
        "speed,Law,Genetics,Intelligence,Band width,Acumen",
        "Speed,Law,Genetics,Intelligence,Bandwidth,Strength",
        "Speed,Law,Genetics,Clarity,Acumen,Strength",
        "SPEED,Humor,Evilness,Space Worthiness",
        "Literacy,Aesthetics,Hyper-activity,money",
    ):
        game.join_game(suggestions=suggestions.split(","))
    return game


def test_rulebook_tally_promotes_five_and_puts_three_on_ballot():
    game = create_rulebook_tally_game()
    assert get_attribute_names(game)[3:] == [
        "Speed",
        "Genetics",
        "Law",
        "Bandwidth",
        "Intelligence",
    ]
    assert [candidate.suggested_by for candidate in game.board.tally] == [
        5,
        4,
        4,
        3,
        3,
        2,
        2,
        2,
    ] + [1] * 6
    ballot = {
        candidate.name: index
        for index, candidate in enumerate(game.board.tally)
        if candidate.on_ballot
    }
    assert set(ballot) == {"Clarity", "Acumen", "Strength"}
    game.assert_rejected(CastBallot(seat=1, candidates=[0]), ViolationCode.NOT_ON_BALLOT)
    game.assert_rejected(
        CastBallot(seat=1, candidates=ballot.values()), ViolationCode.TOO_MANY_ATTRIBUTES
    )
    for seat, name in ((1, "Strength"), (2, "Strength"), (3, "Acumen")):
        game.send_command(CastBallot(seat=seat, candidates=[ballot[name]]))
    assert [get_pending_actions(game.get_view(seat)).ballot for seat in (3, 4)] == [False, True]
    assert filter_events(game.tick_at_deadline(), MainPhaseBegan)
    assert get_attribute_names(game)[8:] == ["Strength"]


def test_tied_ballot_is_decided_randomly():
    games = [create_rulebook_tally_game(seed) for seed in range(20)]
    for game in games:
        game.tick_at_deadline()
    assert {get_attribute_names(game)[8] for game in games} == {"Clarity", "Acumen", "Strength"}


def test_open_slots_fill_from_suggestions_then_past_games_then_defaults():
    game = EngineDriver(max_people=2, attribute_count=4, past_attributes=["wit", "Guile", "Luck"])
    game.join_game(suggestions=["Wit"])
    game.join_game()
    game.tick_at_deadline()
    assert get_attribute_names(game)[0] == "Wit"
    assert set(get_attribute_names(game)[1:3]) == {"Guile", "Luck"}
    assert get_attribute_names(game)[3] in default_names.ATTRIBUTE_NAMES


def test_pre_game_all_ready_ends_early():
    game = EngineDriver(max_people=2)
    game.join_game()
    game.join_game()
    game.mark_all_ready()
    game.tick_at_deadline()
    assert (game.board.turn, game.now) == (1, NOW + 10)
    assert game.get_project().ratings == [1] * 9


def test_late_joiner_gets_lower_of_average_and_minimum():
    game = start_game(max_people=3, late_starts=True, start_at=NOW + 1, impediment=IMPEDIMENT)
    material = game.add_material(stocks={1: 10, 2: 3})
    game.get_project(1).production[material], game.get_project(2).production[material] = 4, 2
    game.set_ratings(5, 9, 1, seat=1)
    game.set_ratings(2, 4, 8, seat=2)
    game.play_turns()
    # The current minimum now exceeds last turn's average.
    game.get_project(2).ratings[0] = 7
    late_seat = game.join_game()
    assert game.get_project(late_seat).ratings[:4] == [3, 4, 1, 1]
    assert (game.get_project(late_seat).production, game.get_private_state(late_seat).stocks) == (
        {material: 2},
        {material: 5},
    )
    assert game.board.impediment.remaining == 300
