"""A player's ephemeral panel.

Everything that another player's command can change is above the question, in two short lines and
one row of two buttons, so that an update never moves the answer buttons.
"""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.core.clock import Clock
from bot.i18n.translation import N_, _, pgettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_section,
    build_separator,
    build_text,
    build_text_screen,
)
from bot.ui.markdown import escape_markdown, format_relative_time
from bot.ui.screen import Component, Screen
from cogs.questions.pictures import build_question_picture
from cogs.trivia import routes
from cogs.trivia.error_messages import format_pause_reason, format_violation
from cogs.trivia.game_type import (
    SHORT_NAME_LENGTH,
    TriviaGame,
    build_slot_url,
    format_seat_name,
    get_arena_slot,
    quote_public_buttons,
)
from cogs.trivia.screens.board import build_play_button, format_charge_bar
from cogs.trivia.screens.question import (
    build_answer_buttons,
    build_attribution_text,
    format_brief_explanation,
    format_options,
    format_question,
    has_long_options,
)
from cogs.trivia.screens.results import render_game_over_screen
from cogs.trivia.screens.scores import build_scores_button, format_points, render_scores_screen
from cogs.trivia.screens.table_status import format_clock_status
from cogs.trivia.screens.targets import render_targets_screen
from engine.game import RuleViolationError
from engine.trivia.model.state import Control, LapseReason
from engine.trivia.model.violations import ViolationCode
from engine.trivia.views.view import View, create_view
from engine.trivia.views.view_models import PanelView, QuestionView

_LAPSE_TEMPLATES = {
    LapseReason.SAME_COLLECTIVE: N_("Your attack is off: {target} is now on your side."),
    LapseReason.LEADER_ABSORBED: N_("Your attack on {target} is off: only a leader attacks."),
}


@dataclass(slots=True)
class PanelRenderer:
    """Callable that renders a seat's panel from one interaction until the next."""

    game: TriviaGame
    seat: int
    language: str
    clock: Clock
    status_text: str | None = None
    """The result of the interaction, unless it was an accepted answer."""
    is_picking_target: bool = False
    rationed_channel_id: int | None = None
    """The panel's channel, if edits are rationed there."""
    shows_scores: bool = False
    is_host: bool = False
    """Whether the scores include the contributions in every collective."""
    _last_question: QuestionView | None = None

    def __call__(self) -> Screen:
        """Render the panel, the target list, the scores or the game-over screen."""
        game = self.game
        player_view = create_view(game.state, self.seat, self.language)
        if summary := player_view.find_summary():
            return render_game_over_screen(game, summary)
        panel = player_view.get_panel()
        if panel.control is Control.HANDED_OVER:
            return render_seat_lost_screen(game)
        self.is_picking_target &= panel.question is not None
        self.shows_scores &= panel.question is not None
        if self.shows_scores:
            return render_scores_screen(game, player_view, is_host=self.is_host, has_panel=True)
        if self.is_picking_target:
            # Keep the list if the bar drains, or a click meant for a target would answer a
            # question.
            violation = player_view.find_attack_violation()
            status_text = format_violation(violation, game) if violation else self.status_text
            return render_targets_screen(
                game, player_view.list_targets(), status_text, can_attack=panel.can_attack
            )
        # When a duel starts, keep the question with disabled buttons, so a late click does nothing.
        question = self._last_question = panel.question or self._last_question
        notice = self.status_text or self._format_lapsed_attack(panel)
        status_text = notice and f"ℹ️ {notice}"
        return build_container_screen(
            build_text(
                f"⚡ {format_charge_bar(panel.collective)}", self._format_status(player_view, panel)
            ),
            build_action_row(*self._build_action_buttons(player_view, panel)),
            *(
                self._build_question_components(player_view, panel, question, status_text)
                if question
                else [build_text(status_text)]
            ),
            color=_get_panel_color(panel),
        )

    def _format_lapsed_attack(self, panel: PanelView) -> str | None:
        """Format why the queued attack lapsed, or return None if none did."""
        if panel.lapsed_attack is None:
            return None
        target, reason = panel.lapsed_attack
        return _(_LAPSE_TEMPLATES[reason]).format(target=format_seat_name(self.game, target))

    def _format_status(self, player_view: View, panel: PanelView) -> str:
        """Return the panel's most urgent status: pause, duel, clock, control or charge."""
        collective = panel.collective
        if player_view.paused:
            return quote_public_buttons(self.game, format_pause_reason(player_view.paused))
        if panel.duel is not None:
            return self._format_duel_status(player_view, panel.duel)
        if panel.leader_duel is not None:
            return "💡 " + _("Your leader is in a duel!")
        if (table := self.game.state.table) and (table.is_overtime or self.game.state.is_gated):
            return format_clock_status(self.game) or ""
        if panel.control is not Control.PERSON:
            return "🤖 " + _("A computer plays for you.")
        if panel.can_attack and collective.queued_target is not None:
            target = format_seat_name(self.game, collective.queued_target, SHORT_NAME_LENGTH)
            return "⏳ " + _("Next attack: {name}").format(name=target)
        if panel.can_attack:
            return f"**{_('Charged! Pick a rival.')}**"
        if not panel.is_leader:
            leader = format_seat_name(self.game, collective.leader, SHORT_NAME_LENGTH)
            return _("You charge for {leader}.").format(leader=leader)
        if collective.duel is not None:
            return "🛡️ " + _("Your swarm is attacked.")
        return _("Reach {need} charge to attack.").format(need=collective.required_charge)

    def _format_duel_status(self, player_view: View, duel_id: int) -> str:
        """Format who attacks whom in the player's duel, or a prompt to take over."""
        duel = player_view.find_arena(duel_id)
        assert duel is not None
        if duel.attacker.seat == self.seat and duel.attacker.by_computer:
            template, rival_seat = _("Take over against {rival}!"), duel.defender.seat
        elif duel.attacker.seat == self.seat:
            template, rival_seat = _("You attack {rival}!"), duel.defender.seat
        else:
            template, rival_seat = _("{rival} attacks you!"), duel.attacker.seat
        return (
            f"⚔️ **"
            f"{template.format(rival=format_seat_name(self.game, rival_seat, SHORT_NAME_LENGTH))}**"
        )

    def _build_action_buttons(self, player_view: View, panel: PanelView) -> list[Component | None]:
        """Build the play, duel, take-over, or attack and report buttons, by the player's state."""
        game = self.game
        if player_view.paused:
            return [build_play_button(game)]
        if panel.duel is not None:
            return self._build_duel_buttons(pgettext("duel", "Ready"), panel.duel)
        if panel.leader_duel is not None:
            return self._build_duel_buttons(_("Suggest answers"), panel.leader_duel)
        if panel.control is not Control.PERSON:
            return [build_button(_("Take over"), routes.PLAY(game.id), ButtonStyle.success)]
        last_question_id = panel.last_result.question_id if panel.last_result else ""
        return [
            build_button(_("Call it off"), routes.CANCEL_ATTACK(game.id))
            if panel.is_leader and panel.collective.queued_target is not None
            else build_button(
                pgettext("verb", "Attack"),
                routes.TARGETS(game.id),
                ButtonStyle.danger if panel.can_attack else ButtonStyle.secondary,
                emoji="⚔️",
                disabled=not panel.can_attack,
            ),
            build_button(
                _("Report last"),
                routes.REPORT(game.id, last_question_id),
                disabled=not last_question_id,
            ),
        ]

    def _build_duel_buttons(self, label: str, duel_id: int) -> list[Component | None]:
        """Build the enter-duel button and arena link, or only a link in a rationed channel."""
        game, slot = self.game, get_arena_slot(duel_id)
        arena = game.locations.get(slot)
        if arena and self.rationed_channel_id not in (None, arena.channel_id):
            # One channel's edit limit cannot serve several duels; the arena's thread has its own.
            return [build_link_button(label, build_slot_url(game, slot))]
        return [
            build_button(label, routes.ENTER(game.id, duel_id, True), ButtonStyle.success),
            build_link_button(_("Arena"), build_slot_url(game, slot))
            if slot in game.locations
            else None,
        ]

    def _build_question_components(
        self, player_view: View, panel: PanelView, question: QuestionView, status_text: str | None
    ) -> list[Component | None]:
        """Build the last result, status, question, answer buttons, score and attribution."""
        use_letter_labels = has_long_options(question)
        custom_id_prefix = routes.ANSWER(self.game.id, self.seat, panel.question_number)
        return [
            build_text(
                _format_last_answer(panel),
                panel.last_result
                and format_brief_explanation(panel.last_result.explanation, question),
                status_text,
                self._format_cooldown(panel),
            ),
            build_separator(),
            build_text(
                format_question(question), format_options(question) if use_letter_labels else None
            ),
            build_question_picture(question.picture, is_open=panel.question is not None),
            *build_answer_buttons(
                question,
                lambda option: f"{custom_id_prefix}:{option}",
                use_letter_labels=use_letter_labels,
                disabled=panel.question is None,
            ),
            self._build_score(player_view, panel, question),
            build_attribution_text(question),
        ]

    def _format_cooldown(self, panel: PanelView) -> str | None:
        """Return two lines during and after a cooldown, so that its end moves no button."""
        if panel.cooldown_until is None:
            return None
        if panel.cooldown_until > self.clock.now():
            end_time = format_relative_time(panel.cooldown_until + 1)
            status = "⏳ " + _("Answer again {until}.").format(until=end_time)
        elif panel.last_result is None:
            return None
        else:
            status = "▶️ " + _("You can answer again.")
        return f"-# {_('Too many misses for a shared bar.')}\n{status}"

    def _build_score(
        self, player_view: View, panel: PanelView, question: QuestionView
    ) -> Component | None:
        """Build the score and rank, with the Scores button unless a picture needs its height."""
        score, rank, seat_count = player_view.get_score()
        text = _("Score **{score}** · #{rank} of {count}").format(
            score=format_points(score), rank=rank, count=seat_count
        )
        if question.picture:
            return build_text(f"-# {text}")
        return build_section(build_scores_button(self.game, disabled=panel.question is None), text)


def render_seat_lost_screen(game: TriviaGame) -> Screen:
    """Render the final content of the panels of a player whose seat was handed over."""
    return build_text_screen(format_violation(RuleViolationError(ViolationCode.SEAT_LOST), game))


def _format_last_answer(panel: PanelView) -> str:
    """Format the last result with the correct answer, or the charge rule if there is none."""
    if panel.last_result is None:
        return "-# " + _("A right answer adds 1 charge, and a wrong one costs 1.")
    if panel.last_result.is_correct:
        return "✅ " + _("**{answer}** is right!").format(
            answer=escape_markdown(panel.last_result.correct_option)
        )
    return "❌ " + _("The answer was **{answer}**.").format(
        answer=escape_markdown(panel.last_result.correct_option)
    )


def _get_panel_color(panel: PanelView) -> Color:
    """Return WARNING if charged or without a question, else a color for the last result."""
    if panel.question is None or panel.can_attack:
        return Color.WARNING
    if panel.last_result is None:
        return Color.BRAND
    return Color.SUCCESS if panel.last_result.is_correct else Color.ERROR
