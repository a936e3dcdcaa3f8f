"""The tournament's pages in `/help`."""

from bot.games.presentation import HelpPage, HelpShortcut, HelpTopic
from bot.i18n.translation import N_
from cogs.tournament import routes
from cogs.trivia.game_type import list_public_labels

_PAGES = (
    HelpPage(
        "🏆",
        N_("A night of Singularity"),
        (
            N_("Press **Join** on the tournament's card. `/tournament list` finds it."),
            N_("At the start I mention you at your table. Press **Play** there."),
            N_("Nobody is knocked out: every round seats you again, by your points."),
            N_("Late, or missed a round? Press **Join** for a free seat or the next round."),
        ),
    ),
    HelpPage(
        "🥇",
        N_("Points and the final"),
        (
            N_("The places at a table earn 10, 8, 6, 5, 4, 3, 2 and 1 points."),
            N_("When time is up, a table is ranked by models held, score, then fewest misses."),
            N_("The last round's top table is the final, and table winners get its seats first."),
            N_("The final's winner is champion. The rest are ranked by points."),
            N_("Ties go to more tables won, then total score, then who joined first."),
        ),
    ),
    HelpPage(
        "🏁",
        N_("Seasons"),
        (
            N_("A season adds up the points of several tournament nights."),
            N_("It can drop your worst nights, so missing one need not cost you."),
            N_("`/season` shows the standings, and `/leaderboard` keeps past seasons."),
        ),
    ),
)

HELP_TOPIC = HelpTopic(
    emoji="🏆",
    heading=N_("Tournaments"),
    summary=N_("A trivia night for up to 128, with one champion."),
    button_label=N_("Learn tournaments"),
    pages=_PAGES,
    list_public_labels=list_public_labels,
    shortcut=HelpShortcut(N_("Find one"), routes.LIST()),
    host_start_points=(N_("`/tournament create` announces a trivia night, once or weekly."),),
    host_management_points=(
        N_("`/tournament manage` edits, postpones, skips or cancels one."),
        N_("`/season` adds up the points of several nights, and can give the champion a role."),
    ),
)
