"""The daily quiz's pages in `/help`."""

from bot.games.presentation import HelpPage, HelpShortcut, HelpTopic
from bot.i18n.translation import N_
from cogs.daily import routes

HELP_TOPIC = HelpTopic(
    emoji="📅",
    heading=N_("Daily quiz"),
    summary=N_("Five questions a day."),
    button_label=N_("Learn the daily quiz"),
    pages=(
        HelpPage(
            "📅",
            N_("One try a day"),
            (
                N_("`/daily` gives everyone here the same five questions, from easy to hard."),
                N_("You have 30 seconds for each, from when you open it. Rest between them."),
                N_("Most right answers ranks first. A tie goes to whoever gave them faster."),
                N_("Play every day to build a streak. **Share** posts your result, unspoiled."),
            ),
        ),
    ),
    shortcut=HelpShortcut(N_("Play today's quiz"), routes.OPEN()),
    host_management_points=(N_("In `/daily`, a moderator can have the quiz posted every day."),),
)
