"""Names and descriptions of the game's terms, and formatters for its values."""

from typing import NamedTuple

lazy from babel.numbers import format_decimal

from bot.i18n.translation import N_, _, current_language, ngettext
from bot.ui.markdown import WORD_JOINER
from engine.countdown.model.enums import ActionType, Domain, Effect, P, Trait, Vote
from engine.countdown.model.limits import DAY_SECONDS, HOUR_SECONDS, MIDNIGHT_SECONDS
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.views.action_options import EffectMagnitude


class GlossaryTerm(NamedTuple):
    """A game term's untranslated name and one-line description, with an optional emoji."""

    name: str
    description: str
    emoji: str = ""


DOMAIN_TERMS = {
    Domain.COM: GlossaryTerm(
        N_("Corporate"), N_("No strengths and no limits: a good first project.")
    ),
    Domain.ORG: GlossaryTerm(
        N_("Open Source"), N_("Your research is public and your innovations are free to all.")
    ),
    Domain.MIL: GlossaryTerm(N_("Military"), N_("You cannot sell licences.")),
    Domain.EDU: GlossaryTerm(
        N_("University"), N_("No espionage and no production: you buy your materials.")
    ),
    Domain.GOV: GlossaryTerm(N_("Government"), N_("Open-source innovations reach you late.")),
    Domain.NET: GlossaryTerm(
        N_("Emergent"),
        N_("Until someone reaches a P: hidden research, but no licences, loans or gifts."),
    ),
    Domain.X: GlossaryTerm(N_("Black Net"), N_("You can pirate without a licence.")),
}
_RATE_TEMPLATES = {
    "research": N_("Research costs {sign}{percent}%"),
    "production": N_("Production costs {sign}{percent}%"),
    "utilization": N_("Utilizing costs {sign}{percent}%"),
    "espionage": N_("Espionage costs {sign}{percent}%"),
}
ACTION_TERMS = {
    ActionType.DEVELOP: GlossaryTerm(N_("Develop"), N_("Raise an attribute. Slow but sure."), "📈"),
    ActionType.RESEARCH_MATERIAL: GlossaryTerm(
        N_("Research a material"), N_("Fuel for innovations."), "🧪"
    ),
    ActionType.RESEARCH_INNOVATION: GlossaryTerm(
        N_("Research an innovation"), N_("The fast way up."), "💡"
    ),
    ActionType.IMPROVE: GlossaryTerm(
        N_("Improve an innovation"), N_("One more use each turn."), "🔧"
    ),
    ActionType.RAISE_PRODUCTION: GlossaryTerm(
        N_("Raise production"), N_("One more point each turn."), "🏭"
    ),
    ActionType.PRODUCE: GlossaryTerm(
        N_("Produce"), N_("Make a batch of a material that you know."), "⚙️"
    ),
    ActionType.PROCURE: GlossaryTerm(N_("Procure"), N_("Buy a batch of any material."), "🛒"),
    ActionType.UTILIZE: GlossaryTerm(
        N_("Utilize"), N_("Spend materials on an innovation's effects."), "🚀"
    ),
    ActionType.SPY: GlossaryTerm(
        N_("Spy"), N_("See a rival's secrets, and copy some of its progress."), "🔭"
    ),
    ActionType.STEAL: GlossaryTerm(N_("Steal"), N_("Take a batch from a rival's stock."), "🧤"),
    ActionType.SABOTAGE: GlossaryTerm(N_("Sabotage"), N_("Lower a rival's production by 1."), "💣"),
    ActionType.PIRATE: GlossaryTerm(N_("Pirate"), N_("Gain an innovation for good."), "🦜"),
    ActionType.GUARD: GlossaryTerm(
        N_("Guard"), N_("Each AP defends against espionage and Disrupt."), "🛡️"
    ),
    ActionType.STABILIZE: GlossaryTerm(
        N_("Stabilize"), N_("Turn the Doomsday Clock back a second."), "⏪"
    ),
    ActionType.OVERCOME: GlossaryTerm(
        N_("Overcome"), N_("Each AP wears down the Impediment."), "⛏️"
    ),
}
TRAIT_TERMS = {
    Trait.EASY: GlossaryTerm(
        N_("Easy to Produce"), N_("Bonus: raising production costs a fifth less")
    ),
    Trait.RENEWABLE: GlossaryTerm(N_("Renewable"), N_("Bonus: a batch costs a fifth less")),
    Trait.POTENT: GlossaryTerm(N_("Potent"), N_("Bonus: innovations are a fifth stronger")),
    Trait.SELF_REPRODUCING: GlossaryTerm(
        N_("Self-Reproducing"), N_("Bonus: stocks grow a fifth a turn")
    ),
    Trait.DIFFICULT: GlossaryTerm(
        N_("Difficult to Produce"), N_("Limitation: raising production costs a fifth more")
    ),
    Trait.VOLATILE: GlossaryTerm(N_("Volatile"), N_("Limitation: a batch costs a fifth more")),
    Trait.WEAK: GlossaryTerm(N_("Weak"), N_("Limitation: innovations are a fifth weaker")),
    Trait.UNSTABLE: GlossaryTerm(N_("Unstable"), N_("Limitation: stocks shrink a fifth a turn")),
}
EFFECT_TERMS = {
    Effect.BREAKTHROUGH: GlossaryTerm(N_("Breakthrough"), N_("Permanent progress on an attribute")),
    Effect.BOOST: GlossaryTerm(N_("Boost"), N_("Raises an attribute for a few turns")),
    Effect.DISRUPT: GlossaryTerm(N_("Disrupt"), N_("Lowers a rival's attribute for a few turns")),
    Effect.SHIELD: GlossaryTerm(N_("Shield"), N_("Defence for a few turns")),
    Effect.HASTEN: GlossaryTerm(
        N_("Hasten"),
        N_("Moves the Doomsday Clock forward, for progress that grows as midnight nears"),
    ),
    Effect.DELAY: GlossaryTerm(N_("Delay"), N_("Moves the Doomsday Clock back")),
    Effect.BREACH: GlossaryTerm(N_("Breach"), N_("Wears down the Impediment")),
}
SOURCE_LABELS = {
    ProgressSource.INNOVATIONS: N_("Innovations"),
    ProgressSource.DEVELOP: N_("Develop"),
    ProgressSource.VOTES: N_("Votes"),
    ProgressSource.LICENSES: N_("Licence fees and royalties"),
    ProgressSource.ESPIONAGE: N_("Espionage"),
    ProgressSource.CHALLENGES: N_("Challenges"),
    ProgressSource.RECORDS: N_("Ratings reached first"),
    ProgressSource.OTHER: N_("Other"),
}
VOTE_LABELS = {Vote.YES: N_("Yes"), Vote.NO: N_("No"), Vote.ABSTAIN: N_("Abstain")}
_EFFECT_SIZE_TEMPLATES = {
    Effect.BREAKTHROUGH: N_("Breakthrough: {size} progress"),
    Effect.BOOST: N_("Boost: rating +{size}"),
    Effect.DISRUPT: N_("Disrupt: a rival's rating −{size}"),
    Effect.SHIELD: N_("Shield: {size} defence"),
    Effect.HASTEN: N_("Hasten: clock +{size} s, and some progress"),
    Effect.DELAY: N_("Delay: clock −{size} s"),
    Effect.BREACH: N_("Breach: Impediment −{size}"),
}


def format_domain_rates(domain: Domain, balance_config: BalanceConfig) -> list[str]:
    """Return one line for each cost rate of `domain` that differs from 100%."""
    rates = balance_config.rates[domain].model_dump()
    changes = {template: rates[name] - 100 for name, template in _RATE_TEMPLATES.items()}
    # Turkish puts the percent sign first, and a line could wrap between the two signs.
    return [
        _(template).format(sign=("+" if change > 0 else "−") + WORD_JOINER, percent=abs(change))
        for template, change in changes.items()
        if change
    ]


def format_effects(magnitudes: dict[Effect, EffectMagnitude]) -> list[str]:
    """Return one line for each effect in `magnitudes`, with its size and any duration."""
    lines = []
    for effect, (size, turns) in magnitudes.items():
        line = _(_EFFECT_SIZE_TEMPLATES[effect]).format(size=format_number(size))
        if turns:
            template = ngettext("{effect} for {count} turn", "{effect} for {count} turns", turns)
            line = template.format(effect=line, count=turns)
        lines.append(line)
    return lines


def format_number(value: float) -> str:
    """Format `value` with at most one decimal, and the current language's decimal separator."""
    if value == int(value):  # Most values are whole, and need not load Babel's locale data.
        return str(int(value))
    return format_decimal(value, "0.#", locale=current_language.get())


def format_rating(value: int) -> str:
    """Format a rating as its number, or as "P" for Post-Human."""
    return "P" if value == P else str(value)


def format_temporary_rating(base_rating: int, current_rating: int) -> str:
    """Return a " (now N)" suffix if `current_rating` differs from `base_rating`, otherwise ""."""
    if current_rating == base_rating:
        return ""
    return " " + _("(now {rating})").format(rating=format_rating(current_rating))


def format_advice(vote: Vote, reason: str) -> str:
    """Format the advised answer `vote` with its untranslated `reason`."""
    return _("👉 **Advice: {vote}.** {reason}").format(vote=_(VOTE_LABELS[vote]), reason=_(reason))


def format_doomsday_clock(seconds: int) -> str:
    """Format the Doomsday Clock's `seconds` past 11:59 as a time of day."""
    return "12:00:00" if seconds >= MIDNIGHT_SECONDS else f"11:59:{seconds:02}"


def format_percent(thousandths: int) -> str:
    """Format `thousandths` as a whole percentage, rounded down."""
    return _("{percent}%").format(percent=thousandths // 10)


def format_action_points(amount: int) -> str:
    """Format `amount` with the unit AP."""
    return _("{points} AP").format(points=amount)


def format_duration(seconds: int) -> str:
    """Format `seconds` in days or hours if they divide evenly, otherwise in minutes."""
    if seconds % DAY_SECONDS == 0:
        count = seconds // DAY_SECONDS
        return ngettext("{count} day", "{count} days", count).format(count=count)
    if seconds % HOUR_SECONDS == 0:
        count = seconds // HOUR_SECONDS
        return ngettext("{count} hour", "{count} hours", count).format(count=count)
    count = seconds // 60
    return ngettext("{count} minute", "{count} minutes", count).format(count=count)
