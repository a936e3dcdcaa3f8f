"""Parses the bot's trivia messages. No other benchmark module depends on their layout."""

import re
from collections import defaultdict
from functools import cache

from benchmarks.fake_discord import Message
from benchmarks.fake_discord.models import Json, walk_components
from bot.ui.markdown import escape_markdown
from cogs.trivia import routes
from questions.bundled import load_bundled_questions

_QUESTION_PATTERN = re.compile(r"^-# .+ · .+\n\*\*((?:\\.|[^\\*])+)\*\*", re.MULTILINE)
_LISTED_OPTION_PATTERN = re.compile(r"^\*\*[A-D]\*\* · (.+?)$", re.MULTILINE)
_MARKED_OPTION_PATTERN = re.compile(r"^\*\*[A-D]\*\* · .* [✅❌]", re.MULTILINE)
_BAR_PATTERN = re.compile(r"[▰▱]+ (\d+/\d+)")
_COLLECTIVE_PATTERN = re.compile(
    r"^(?:👑 )?\*\*(.+)\*\*(?: \+ (.+))?\n" + _BAR_PATTERN.pattern, re.MULTILINE
)
_DUEL_HEADING_PATTERN = re.compile(r"### ⚔️ (.+) \d–\d (.+)")

ComponentsByRoute = dict[str, list[Json]]


def group_components_by_route(message: Message | None) -> ComponentsByRoute:
    """Return the enabled components of `message`, by route name."""
    by_route: ComponentsByRoute = {}
    if message and not message.deleted:
        for custom_id, component in message.enabled_components.items():
            by_route.setdefault(get_route_name(custom_id), []).append(component)
    return by_route


def get_route_name(custom_id: str) -> str:
    """Return the route name of `custom_id`."""
    return custom_id.partition(":")[0]


def get_question_key(custom_id: str) -> str:
    """Return `custom_id` without its option index, which identifies the question."""
    return custom_id.rpartition(":")[0]


def find_charge_question_key(panel: Message) -> str | None:
    """Return the key of the charge question on `panel`, even if its buttons are disabled."""
    for component in walk_components(panel.data["components"]):
        if get_route_name(component.get("custom_id", "")) == routes.ANSWER.name:
            return get_question_key(component["custom_id"])
    return None


def find_correct_option(message: Message, buttons: list[Json]) -> int | None:
    """Return the index of the correct option, or None if the question is unknown."""
    body = message.body
    question = _QUESTION_PATTERN.search(body)
    answers = _load_answer_key().get(question[1], ()) if question else ()
    options = _LISTED_OPTION_PATTERN.findall(body) or [
        escape_markdown(button["label"]) for button in buttons
    ]
    return next((index for index, option in enumerate(options) if option in answers), None)


def add_known_answer(question: str, answer: str) -> None:
    """Add a question that is not in the bundled bank to the answer key."""
    _load_answer_key().setdefault(escape_markdown(question), set()).add(escape_markdown(answer))


def parse_panel_charge(panel: Message) -> str | None:
    """Return the charge on `panel`, such as "3/5", or None."""
    bar = _BAR_PATTERN.search(panel.body)
    return bar[1] if bar else None


def shows_correct_answer(panel: Message) -> bool:
    """Return True if `panel` says that the last answer was correct."""
    return "\n✅ " in panel.body


def is_duel_question(screen: Message | None) -> bool:
    """Return True if `screen` has enabled buttons to commit a duel answer."""
    return routes.COMMIT.name in group_components_by_route(screen)


def reveals_open_question(message: Message) -> bool:
    """Return True if a duel's correct option or picks are marked before its deadline."""
    body = message.body
    return "Time runs out <t:" in body and bool(_MARKED_OPTION_PATTERN.search(body))


def parse_board_charges(board: Message) -> dict[str, tuple[str, str]]:
    """Return {escaped player name: (leader, charge)} as shown on `board`."""
    return {
        name: (leader, bar)
        for leader, swarm, bar in _COLLECTIVE_PATTERN.findall(board.body)
        for name in (leader, *swarm.split(", "))
    }


def parse_duelists(arena: Message) -> tuple[str, ...]:
    """Return the escaped names of the attacker and the defender."""
    heading = _DUEL_HEADING_PATTERN.search(arena.body)
    return heading.groups() if heading else ()


def is_game_over_message(message: Message) -> bool:
    """Return True if `message` announces the end of the game."""
    return message.body.startswith("### Game over")


@cache
def _load_answer_key() -> dict[str, set[str]]:
    key = defaultdict(set)
    for question in load_bundled_questions():
        key[escape_markdown(question.original.text)].add(
            escape_markdown(question.original.options[0])
        )
    return dict(key)
