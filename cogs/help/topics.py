"""Collects the topics of `/help`: one for each game that has one, and one for hosts."""

from itertools import batched
from math import ceil

from bot.games.adapter import AdapterMap
from bot.games.presentation import HelpPage, HelpTopic
from bot.i18n.translation import N_

HOSTING_TOPIC_KEY = "hosting"
_MAX_POINTS_PER_HOSTING_PAGE = 4
"""More would not fit one phone screen."""
_SETUP_PAGE = HelpPage(
    "⚙️",
    N_("Set up the server"),
    (
        N_("`/settings` chooses the host role, the channels and the language."),
        N_("Set the time zone there first. Start times and the daily quiz follow it."),
        N_("**Test this channel** finds any permission that I am missing."),
    ),
)
_QUESTIONS_PAGE = HelpPage(
    "❓",
    N_("Your own questions"),
    (
        N_("`/questions import` turns a spreadsheet into this server's own questions."),
        N_("`/questions template` sends one to fill in. A row can have a picture."),
        N_("Pick your pack in a lobby, or when you create a tournament."),
        N_("`/questions reports` shows the questions that players have reported."),
    ),
)


def collect_game_topics(adapters: AdapterMap) -> dict[str, HelpTopic]:
    """Return the help topics of `adapters` by game name, in display order."""
    return {name: adapter.help_topic for name, adapter in adapters.items() if adapter.help_topic}


def collect_topics(adapters: AdapterMap) -> dict[str, HelpTopic]:
    """Return the topics of `adapters`, then the hosting topic, by their key in custom IDs."""
    game_topics = collect_game_topics(adapters)
    start_points = [
        *(point for topic in game_topics.values() for point in topic.host_start_points),
        N_("Moderators may start games. In `/settings` they can let others do so."),
    ]
    management_points = [
        point for topic in game_topics.values() for point in topic.host_management_points
    ]
    hosting_topic = HelpTopic(
        emoji="🎬",
        heading=N_("Hosting"),
        summary=N_("Start and manage games."),
        button_label=N_("How to host"),
        pages=[
            *_split_into_pages("🎬", N_("Start a game"), start_points),
            _SETUP_PAGE,
            *_split_into_pages("🧭", N_("Manage games"), management_points),
            _QUESTIONS_PAGE,
        ],
    )
    return game_topics | {HOSTING_TOPIC_KEY: hosting_topic}


def _split_into_pages(emoji: str, title: str, points: list[str]) -> list[HelpPage]:
    """Split `points` evenly over the fewest help pages that hold them."""
    if not points:
        return []
    page_size = ceil(len(points) / ceil(len(points) / _MAX_POINTS_PER_HOSTING_PAGE))
    return [HelpPage(emoji, title, batch) for batch in batched(points, page_size, strict=False)]
