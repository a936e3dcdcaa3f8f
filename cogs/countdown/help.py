"""Countdown's pages in `/help`."""

from bot.games.presentation import HelpPage, HelpTopic
from bot.i18n.translation import N_
from cogs.countdown import routes

_PAGES = (
    HelpPage(
        "🏁",
        N_("Race to post-human"),
        (
            N_("You run a research project. It has up to nine attributes, such as Memory."),
            N_("Each climbs from 1 to 9 and then to **P**, for post-human."),
            N_(
                "The first project with a P in every attribute wins. The others can still take "
                "**Honours**."
            ),
            N_("`/countdown list` finds a game."),
            N_("`/countdown play` opens yours, or the ending of your last."),
        ),
    ),
    HelpPage(
        "📋",
        N_("A minute a day"),
        (
            N_("A turn usually lasts a day. Everyone's secret orders run together at its end."),
            N_("Each turn brings action points. Your **queue** shares them out among actions."),
            N_(
                "Not sure? Press **Suggest a plan**, and **Vote as advised**. **Undo** brings your "
                "own orders back."
            ),
            N_(
                "Orders stand until you change them. One aimed at **My lowest attribute** moves on "
                "by itself."
            ),
        ),
    ),
    HelpPage(
        "🧪",
        N_("Invent to speed up"),
        (
            N_("Developing an attribute is sure but slow. Inventions are faster."),
            N_("Research a **material**, then design an **innovation** that uses it."),
            N_("Use the innovation for a burst of progress, a shield or a blow at a rival."),
            N_(
                "Everyone votes on each new invention. If it passes, a Yes earns a little progress."
            ),
        ),
    ),
    HelpPage(
        "🤝",
        N_("Deal, or steal"),
        (
            N_(
                "Give, trade or lend materials, and license your innovations. Deals cost no points."
            ),
            N_("Or spy, steal and sabotage. If you fail, your target learns who tried."),
            N_("Your **domain**, such as .edu or .mil, makes some actions cheap and others dear."),
        ),
    ),
    HelpPage(
        "✉️",
        N_("Negotiate"),
        (
            N_("**Messages**, under More, reach one project or a small group in private."),
            N_("You can mute a project, or report one of its messages to the moderators."),
            N_(
                "An offer can carry a note, a truce or a promised vote. Break it, and "
                "they are told."
            ),
            N_("Computers answer when the turn runs, with a reason or a counter-offer."),
        ),
    ),
    HelpPage(
        "⏰",
        N_("Challenges and absence"),
        (
            N_("If a game has a **Doomsday Clock** and it reaches midnight, everyone loses."),
            N_("If it has an **Impediment**, nobody gets a P until together you wear it down."),
            N_(
                "Going away? **Away until…**, under More, lets the computer play "
                "until you are back."
            ),
            N_("For a reminder before a deadline, turn on DMs in `/settings`."),
        ),
    ),
)

HELP_TOPIC = HelpTopic(
    emoji="⏳",
    heading="Singularity Countdown",
    summary=N_("A month of strategy, in a minute a day."),
    button_label=N_("Learn Countdown"),
    pages=_PAGES,
    practice_custom_id=routes.START_PRACTICE(),
    host_start_points=(
        N_("`/countdown create` opens sign-up for a game of a month, a week or an evening."),
    ),
    host_management_points=(
        N_("`/countdown manage` pauses, extends, moves or ends a game of Countdown."),
        N_("It also changes who plays a project, and shows reported messages."),
    ),
)
