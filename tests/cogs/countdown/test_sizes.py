"""Every screen fits Discord's limits in the largest game, and every enum member has text."""

import gettext
from copy import deepcopy
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from benchmarks.fake_discord.errors import ApiError
from benchmarks.fake_discord.models import walk_components
from benchmarks.fake_discord.payload_validation import check_message, check_modal
from benchmarks.fixtures.all_screens import build_screen_renderers
from benchmarks.fixtures.largest_game import SEAT, create_largest_game
from bot.i18n import translation
from bot.repositories.countdown.messages import MessageContent, StoredMessage
from bot.ui.pagination import paginate_by_size
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.drafts import OfferDraft, OfferType, RejectedFormInput
from cogs.countdown.screens import announcements, seats
from cogs.countdown.screens.common.chart_loader import render_game_chart
from cogs.countdown.screens.common.render_context import (
    Notice,
    NoticeKind,
    RenderContext,
)
from cogs.countdown.screens.diplomacy import deals, messages, offer_editor
from cogs.countdown.screens.moderation import seat_controls
from cogs.countdown.screens.orders import turn_notes, turn_report
from cogs.countdown.screens.public import digest, game_recap, game_summary
from cogs.countdown.screens.signup import lobby
from cogs.countdown.text import error_messages, glossary
from engine.countdown.mechanics.promises import create_promises
from engine.countdown.model import limits
from engine.countdown.model.diplomacy import Clauses, PromisedVote
from engine.countdown.model.enums import ActionType, Domain, Effect, Ending, Phase, Trait, Vote
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.simulation.runner import SimulationConfig, create_simulated_game, play_turns
from engine.countdown.views.view import create_view
from tests.cogs.countdown.driver import create_game_with_materials, open_dashboard

COMPONENTS_V2 = 1 << 15
MAX_ID = 2**63 - 1


class ExpandingTranslations(gettext.NullTranslations):
    """Makes every string one third longer."""

    def gettext(self, message):
        return message + "x" * (len(message) // 3)

    def ngettext(self, singular, plural, number):
        return self.gettext(plural)


@pytest.fixture(scope="module")
def largest_game():
    return create_largest_game()


@pytest.fixture
def _expanding_translations(monkeypatch):
    monkeypatch.setattr(translation, "_load_translations", lambda _code: ExpandingTranslations())


def build_largest_context(state, seat=SEAT):
    """Return a `RenderContext` for `seat` with maximum-length IDs and notices."""
    return RenderContext(
        2**31 - 1,
        create_view(state, seat),
        {project.seat: MAX_ID for project in state.board.human_projects},
        thread_url="https://discord.com/channels/1/2",
        notice=Notice(NoticeKind.WARNING, "n" * 280),
        channel_warning="t" * 200,
        can_manage=True,
    )


def assert_fits(rendered, name="The screen"):
    """Fail if `rendered`, a screen or a modal, exceeds Discord's limits."""
    empty = {"content": "", "embeds": [], "attachments": [], "flags": COMPONENTS_V2}
    try:
        if isinstance(rendered, dict):
            check_modal(rendered)
        else:
            check_message(empty | {"components": rendered.components})
    except ApiError as error:
        pytest.fail(f"{name} does not fit: {vars(error)}")


def has_next_page(rendered):
    parts = [] if isinstance(rendered, dict) else walk_components(rendered.components)
    return any(part.get("label") == "▶" and not part.get("disabled") for part in parts)


@pytest.mark.usefixtures("_expanding_translations")
def test_every_page_of_every_screen_fits_limits(largest_game):
    render_context = build_largest_context(largest_game)
    for name, render in build_screen_renderers(render_context.view).items():
        for page in count():
            assert_fits(rendered := render(replace(render_context, page=page)), name)
            if not has_next_page(rendered):
                break


@pytest.mark.usefixtures("_expanding_translations")
def test_negotiation_and_seat_screens_fit_limits(largest_game):
    state = deepcopy(largest_game)
    rivals = [project.seat for project in state.board.human_projects if project.seat != SEAT]
    vote = PromisedVote(max(state.board.proposals), Vote.YES)
    clauses = Clauses("*" * limits.MAX_MESSAGE_LENGTH, limits.MAX_TRUCE_TURNS, vote, vote)
    for offer in (*state.offers, *state.license_offers):
        offer.clauses = clauses
    for rival in rivals:
        create_promises(state, SEAT, rival, clauses)
    render_context = build_largest_context(state)
    keys = [f"{SEAT}.{rivals[0]}.{rivals[1]}.{rival}" for rival in rivals[2:]]
    for length in (1, limits.MAX_PRIVATE_MESSAGE_LENGTH):
        message = StoredMessage(2**31 - 1, MessageContent(MAX_ID, rivals[0], 1, 0, "*" * length))
        page = [message._replace(id=message.id - offset) for offset in range(6)]
        assert_fits(messages.render_conversation_screen(render_context, keys[0], page, False))
    amounts = dict.fromkeys(list(state.board.materials)[:5], 9999)
    draft = OfferDraft(
        innovation=max(state.board.innovations), give=amounts, take=amounts, clauses=clauses
    )
    for rendered in (
        messages.render_inbox_screen(render_context, dict.fromkeys(keys, message)),
        messages.build_message_modal(render_context, keys[0], RejectedFormInput()),
        messages.render_report_confirmation_screen(render_context, keys[0], message),
        messages.render_reports_screen(render_context, message, 99),
        messages.render_mutes_screen(render_context),
        seats.render_away_screen(render_context),
        seats.render_open_seats_screen(render_context, rivals, is_former_player=False),
        seat_controls.render_seat_screen(
            render_context, SEAT, is_moderator=True, is_silenced=False
        ),
        *(
            offer_editor.render_offer_editor_screen(render_context, kind, draft)
            for kind in OfferType
        ),
        offer_editor.render_promises_screen(render_context, OfferType.TRADE, draft),
    ):
        assert_fits(rendered)
    for page_index in count():
        assert_fits(rendered := deals.render_deals_screen(replace(render_context, page=page_index)))
        if not has_next_page(rendered):
            break


def test_pagination_reaches_every_material(largest_game):
    render_context = build_largest_context(largest_game)
    render = build_screen_renderers(render_context.view)["procure: material"]
    parts = [
        part
        for page in range(3)
        for part in walk_components(render(replace(render_context, page=page)).components)
    ]
    assert len({option["value"] for part in parts for option in part.get("options", ())}) == 60


@pytest.mark.usefixtures("_expanding_translations")
async def test_signup_pre_game_and_final_screens_fit_limits(largest_game):
    state = deepcopy(largest_game)
    board = state.board
    assert len((await render_game_chart(board)).data) < 200_000
    board.phase, board.ending, board.winners = Phase.OVER, Ending.VICTORY, tuple(board.projects)
    assert_fits(game_recap.render_recap_screen(build_largest_context(state), None))
    assert_fits(game_recap.render_story_screen(build_largest_context(state)))
    assert (await render_game_chart(board)).name == "story.png"
    for attribute_count in (0, 8):
        board.attributes = deepcopy(largest_game.board.attributes[:attribute_count])
        state.private_states[SEAT].ballot = tuple(range(9 - attribute_count))
        state.private_states[SEAT].suggestions = tuple(
            candidate.name for candidate in board.tally[: 9 - attribute_count]
        )
        board.phase, render_context = Phase.PRE_GAME, build_largest_context(state)
        assert_fits(lobby.render_pre_game_screen(render_context))
        assert_fits(
            announcements.render_announcement_screen(
                render_context,
                announcements.format_pre_game_announcement(render_context),
                [MAX_ID] * 12,
            )
        )
        board.phase = Phase.SIGN_UP
        assert_fits(lobby.render_signup_screen(render_context))
        assert_fits(game_summary.render_summary_screen(render_context))


def test_reports_and_digests_render_for_every_simulated_turn():
    config = SimulationConfig(projects=7, attributes=3, doomsday=True, impediment=True)
    state, entry_kinds = create_simulated_game(config, seed=2), set()
    for _ in play_turns(state, config):
        for seat in state.board.projects:
            assert_fits(turn_report.render_report_screen(build_largest_context(state, seat)))
            entry_kinds |= {entry.kind for entry in state.private_states[seat].report.entries}
        assert_fits(
            digest.render_digest_screen(
                build_largest_context(state, None), state.board.digest, None
            )
        )
    assert len(entry_kinds) >= 15


def test_every_term_violation_and_report_entry_has_text():
    assert set(error_messages.VIOLATION_TEMPLATES) == set(ViolationCode) - {
        ViolationCode.WRONG_PHASE
    }
    assert set(turn_notes.REPORT_ENTRY_TEMPLATES) == set(ReportEntryType)
    terms = (
        glossary.ACTION_TERMS,
        glossary.DOMAIN_TERMS,
        glossary.EFFECT_TERMS,
        glossary.TRAIT_TERMS,
    )
    assert [set(members) for members in terms] == [
        set(members) for members in (ActionType, Domain, Effect, Trait)
    ]


def test_joining_and_paging_respect_max_length_and_keep_items():
    rng = Random(4)
    for _ in range(200):
        parts = ["x" * rng.randint(1, 60) for _ in range(rng.randint(0, 30))]
        max_length = rng.randint(80, 400)
        assert len(join_within_limit(parts, max_length)) <= max_length
        total = paginate_by_size(parts, 0, max_length, 7, len).page_count
        pages = [
            paginate_by_size(parts, number, max_length, 7, len).items for number in range(total)
        ]
        assert [part for page in pages for part in page] == parts
        assert all(sum(map(len, page)) <= max_length and len(page) <= 7 for page in pages)


async def test_forged_ids_and_values_get_response_without_error(server):
    driver = await create_game_with_materials(server)
    ada, rng = driver.players[0], Random(7)
    numbers = ["0", "1", "2", "3", "-1", "99", str(MAX_ID)]
    actions = ["guard", "develop.9", "steal....2", "steal..7", "utilize...3", "spy.1.1.1.1.1", "x"]
    strings = [*actions, "research_material.....1", "develop.0", "power", "materials", "project:9"]
    users = [(user, await open_dashboard(user)) for user in (ada, server.moderator)]
    excluded_routes = (routes.END, routes.SET_AUTOPLAY, routes.PAUSE)
    for route in vars(routes).values():
        if not isinstance(route, routes.Route) or route in excluded_routes:
            continue
        handler = server.bot.router._routes[route.name].method
        for _ in range(6):
            arguments = [
                "1"
                if name == "game_id"
                else rng.choice(_list_candidate_values(annotation, numbers, strings))
                for name, annotation in list(handler.__annotations__.items())[1:]
                if name != "return"
            ]
            user, screen = rng.choice([users[0], *users])
            values = [rng.choice(rng.choice([numbers, strings]))]
            assert await user.send_raw_interaction(route(*arguments), on=screen, values=values)


def _list_candidate_values(annotation, numbers, strings):
    if annotation in (int, bool):
        return numbers
    return strings if annotation is str else [member.value for member in annotation]
