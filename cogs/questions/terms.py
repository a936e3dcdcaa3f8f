"""The `/terms` command: question sources, licenses and terms of use."""

from discord import app_commands

from bot.cog import Cog, Interaction
from bot.i18n.translation import N_, _
from bot.interactions.context import InteractionContext
from bot.ui.components import build_container_screen, build_text
from bot.ui.screen import Screen
from cogs.questions.attribution import LICENSE_LINK, OPENTDB_LINK, OPENTRIVIAQA_LINK


class TermsCog(Cog):
    """Handles `/terms`."""

    @app_commands.command(name="terms", description=N_("Credits, licences and terms of use"))
    async def show_terms(self, interaction: Interaction) -> None:
        """Handle `/terms`: send the credits and terms of use."""
        await InteractionContext.from_interaction(interaction).send_ephemeral(render_terms_screen())


def render_terms_screen() -> Screen:
    """Render the software license and the attribution of each question source."""
    return build_container_screen(
        build_text(
            "## " + _("Credits and terms"),
            _(
                "Singularity is open-source software under the MIT licence, and comes with no "
                "warranty. Whoever runs this copy answers for it. `/privacy` says what it stores."
            ),
        ),
        build_text(
            "### " + _("Where the questions come from"),
            "- "
            + _(
                "The bot's own bank is model-written and model-translated, so it can be wrong. "
                "Report a bad question from the game."
            ),
            "- "
            + _(
                "{opentdb} and its contributors, under {licence}. Their text is decoded and its "
                "spacing tidied; any translation is marked."
            ).format(opentdb=OPENTDB_LINK, licence=LICENSE_LINK),
            "- "
            + _("{opentriviaqa}, under {licence}, where its files have been added.").format(
                opentriviaqa=OPENTRIVIAQA_LINK, licence=LICENSE_LINK
            ),
            "- "
            + _(
                "Packs belong to the server that imported them. "
                "Import only what you have the right to use."
            ),
            "- " + _("After 30 minutes of a game, charge questions leave out some wrong options."),
        ),
    )
