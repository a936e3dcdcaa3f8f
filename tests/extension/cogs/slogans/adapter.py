"""The sample game's hooks."""

from engine.slogans.rules import RULES

from bot.games.adapter import GameAdapter
from bot.games.game import CREATOR_SEAT
from bot.games.player_stats import GameResult, PlayerResult, PlayerStats, SuccessCount
from bot.games.presentation import HelpPage, HelpTopic, ProfileSection
from engine.game import ErasePlayer


class SloganAdapter(GameAdapter):
    """A rated game with no practice mode."""

    rules = RULES
    title = "Slogans"
    display_order = 1000
    start_command = "slogan"
    help_topic = HelpTopic(
        emoji="📣",
        heading="Slogans",
        summary="Write a longer slogan than your rival.",
        button_label="Learn Slogans",
        pages=[HelpPage("📣", "Be verbose", ("The longest slogan wins.",))],
        host_start_points=("`/slogan` starts a game, or joins the one in this channel.",),
    )
    retention_days = 3
    records_results = is_rated = has_profile = True

    def format_violation(self, violation, game):
        return violation.reason

    def export_player_data(self, state, seat):
        return {"written": [] if seat == CREATOR_SEAT else [state.slogans[seat]]}

    def build_erasure_command(self, seat):
        return ErasePlayer(seat=seat)

    async def compute_result(self, game, repository):
        lengths = dict(enumerate(map(len, game.state.slogans)))
        results = {
            seat: PlayerResult(stats=PlayerStats(counters={"letters": SuccessCount(length, 1)}))
            for seat, length in lengths.items()
        }
        return GameResult(results, [lengths])

    def format_player_result(self, result):
        return f"{result.stats.counters['letters'].successes} letters"

    async def load_profile_section(self, viewer, user_id, history):
        return history and ProfileSection(
            [f"Letters written: {history.stats.counters['letters'].successes}"]
        )
