"""The trivia game's pages in `/help`."""

from bot.games.presentation import HelpPage, HelpTopic
from bot.i18n.translation import N_
from cogs.trivia import routes
from cogs.trivia.game_type import list_public_labels

_PAGES = (
    HelpPage(
        "⚡",
        N_("Answer to charge"),
        (
            N_("You are an AI model, out to absorb all the others."),
            N_("Press **Join** in a lobby, then **Play** once it begins. Go at your own speed."),
            N_("A right answer adds 1 charge. A wrong one takes 1 away."),
            N_("At 5 charge your bar is full, and you can attack."),
        ),
    ),
    HelpPage(
        "⚔️",
        N_("Duel to absorb"),
        (
            N_("Attack a model, and you both get the same few questions, against the clock."),
            N_("You score only when you are right and they are wrong."),
            N_("Finish ahead, and they join your collective. A tie goes to the defender."),
            N_("Win or lose, an attack empties your bar."),
            N_("If your rival is busy, your attack waits its turn and starts by itself."),
        ),
    ),
    HelpPage(
        "🐝",
        N_("Nobody is knocked out"),
        (
            N_("Once absorbed, you play on: your answers charge your new collective's bar."),
            N_("A collective needs 5 charge for each model, and only its leader attacks."),
            N_("When your leader duels, you suggest answers. They see the tally."),
            N_("Guessing drains a shared bar, so repeated misses make you wait."),
        ),
    ),
    HelpPage(
        "👑",
        N_("Reach the Singularity"),
        (
            N_("Beat a member, who gets no help, and you take that one model."),
            N_("Beat a leader, in a longer duel, and you take their whole collective."),
            N_("When one collective holds every model, everyone in it wins."),
            N_("Questions adapt to the players. Duels against a better defender use easy ones."),
        ),
    ),
    HelpPage(
        "🏅",
        N_("Play for the podium"),
        (
            N_("You have your own score: right answers minus wrong ones, even once absorbed."),
            N_("Duel points, duels won and right suggestions add more. Press **Scores** to see."),
            N_("The last leader comes first, and the rest by score. Your rating follows that."),
            N_("Arrived late? **Take a seat** on the board replaces a computer."),
        ),
    ),
)

HELP_TOPIC = HelpTopic(
    emoji="⚡",
    heading="Singularity",
    summary=N_("Live trivia for 2 to 8. Duel your friends and absorb them."),
    button_label=N_("Learn Singularity"),
    pages=_PAGES,
    list_public_labels=list_public_labels,
    practice_custom_id=routes.START_PRACTICE(),
    host_start_points=(
        N_("`/trivia start` opens a lobby in this channel. Computers can fill empty seats."),
    ),
    host_management_points=(
        N_("`/trivia stop` ends a game, and `/trivia move` brings it to another channel."),
        N_("`/trivia unseat` gives a disruptive player's seat to the computer."),
    ),
)
