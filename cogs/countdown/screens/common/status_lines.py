"""Text that several screens share: a game's title, options, deadline and Challenges."""

from bot.core.time_zones import format_zone
from bot.i18n.translation import N_, _
from bot.ui.markdown import escape_markdown, format_date_time, format_relative_time
from cogs.countdown.screens.common.render_context import format_subtext
from cogs.countdown.text.glossary import format_doomsday_clock, format_duration
from engine.countdown.model.enums import PauseReason, Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.settings import Options
from engine.strength import Strength

STRENGTH_LABELS = {
    Strength.EASY: N_("Easy"),
    Strength.MEDIUM: N_("Medium"),
    Strength.HARD: N_("Hard"),
}


def format_game_title(game_id: int) -> str:
    """Return the display title of game `game_id`."""
    return _("Countdown {number}").format(number=game_id)


def format_post_heading(game_id: int) -> str:
    """Return the heading of an announcement about game `game_id`."""
    return f"### 🌌 {format_game_title(game_id)}"


def format_schedule(public_state: PublicState, *, with_date: bool = True) -> str:
    """Describe when the game next advances, or that it is paused or over.

    Without `with_date`, a turn's deadline is given only as a relative time.
    """
    if public_state.phase is Phase.OVER:
        return _("The game is over.")
    if public_state.paused is PauseReason.DESERTED:
        return _("⏸️ Paused until a player comes back.")
    if public_state.paused:
        return _("⏸️ Paused by a moderator.")
    if public_state.phase is Phase.SIGN_UP and public_state.options.start_at:
        template = _("Sign-up ends {soon} ({date}).")
    elif public_state.phase is Phase.SIGN_UP and not public_state.options.is_daily:
        template = _("Begins when the seats are full, or when its creator starts it.")
    elif public_state.phase is Phase.SIGN_UP:
        template = _("Begins when the seats are full. If it has not begun, it dissolves {soon}.")
    elif public_state.options.practice:
        template = _("Turn {turn} runs when you press Ready.")
    elif public_state.early_at is not None:
        template = _("⏩ Everyone is ready, so the game moves on {soon}.")
    elif public_state.phase is Phase.PRE_GAME:
        template = _("The Pre-Game ends {soon}, or once everyone is ready.")
    elif public_state.options.runs_on_ready:
        template = _("Turn {turn} runs {soon}, or once everyone is ready.")
    elif with_date:
        template = _("Turn {turn} runs {soon} ({date}).")
    else:
        template = _("Turn {turn} runs {soon}.")
    deadline = public_state.deadline or public_state.due
    return template.format(
        turn=public_state.turn, soon=format_relative_time(deadline), date=format_date_time(deadline)
    )


def format_game_options(options: Options) -> list[str]:
    """Return the game's options as bullet lines."""
    if options.practice:
        schedule_template = _("Solo practice: each turn runs when you press Ready")
    elif options.is_daily:
        schedule_template = _("One turn a day, at {hour}:00 ({zone})")
    else:
        schedule_template = _("One turn every {length}")
    computers, people = options.ratio
    ratio_text = _("Computers to people: {computers}:{people} ({strength})").format(
        computers=computers, people=people, strength=_(STRENGTH_LABELS[options.strength])
    )
    entries = [
        schedule_template.format(
            hour=options.deadline_hour,
            zone=escape_markdown(format_zone(options.time_zone)),
            length=format_duration(options.turn_seconds),
        ),
        options.runs_on_ready and not options.practice and _("Sooner when everyone is ready"),
        not options.practice and _("Seats for people: {count}").format(count=options.seats),
        ratio_text if computers else _("No computer projects"),
        options.late_starts and _("Late starts are allowed"),
        not options.auto_handover and _("The computer does not stand in for absent players"),
        options.domains and _("Domains: {domains}").format(domains=" ".join(options.domains)),
    ]
    return [f"• {line}" for line in entries if line]


def format_challenges(
    public_state: PublicState, *, with_rules: bool = True, with_descriptions: bool = False
) -> list[str]:
    """Return the status lines of the Doomsday Clock and Impediment, if the game has them.

    `with_rules` adds what each does, and `with_descriptions` what the game's creator wrote.
    """
    entries = []
    if doomsday := public_state.doomsday:
        entries += [
            f"🕛 **{escape_markdown(doomsday.name)}** {format_doomsday_clock(doomsday.seconds)}",
            format_subtext(_("At midnight everyone loses.")) if with_rules else None,
            format_subtext(escape_markdown(doomsday.description)) if with_descriptions else None,
        ]
    if impediment := public_state.impediment:
        if impediment.fell:
            template = _("🧱 **{name}** fell in turn {turn}.")
        elif impediment.size:
            template = _("🧱 **{name}** {left}/{size} left")
        else:
            template = "🧱 **{name}**"
        line = template.format(
            name=escape_markdown(impediment.name),
            turn=impediment.fell,
            left=impediment.remaining,
            size=impediment.size,
        )
        entries += [
            line,
            format_subtext(_("No P until it is overcome."))
            if with_rules and not impediment.fell
            else None,
            format_subtext(escape_markdown(impediment.description)) if with_descriptions else None,
        ]
    return [line for line in entries if line]


def format_goal() -> str:
    """Return the sentence that states how to win."""
    return _("Raise every attribute of your project from 1 to P (Post-Human) before your rivals.")
