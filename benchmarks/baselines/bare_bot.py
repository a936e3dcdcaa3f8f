"""A minimal discord.py bot: one message edit per click, and no storage."""

import logging
from typing import Any

import discord
import msgspec

from benchmarks.baselines.redirect import override_endpoints

client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
tree = discord.app_commands.CommandTree(client)


def build_question_message(number: int) -> dict[str, Any]:
    """Return the `embed` and `view` arguments for question `number`."""
    view = discord.ui.View()
    for option, planet in enumerate(("Mercury", "Venus", "Jupiter", "Neptune")):
        view.add_item(discord.ui.Button(label=planet, custom_id=f"{number}:{option}"))
    view.stop()  # otherwise discord.py stores the view
    embed = discord.Embed(title=f"Question {number}", description="Which planet is the largest?")
    return {"embed": embed, "view": view}


@tree.command(description="Show a question")
async def play(interaction: discord.Interaction) -> None:
    """Respond with the first question."""
    await interaction.response.send_message(**build_question_message(1), ephemeral=True)


@client.event
async def setup_hook() -> None:
    """Register the slash command."""
    await tree.sync()


@client.event
async def on_ready() -> None:
    """Log the line that the benchmark waits for."""
    logging.getLogger("discord").info("Ready: %d servers", len(client.guilds))


@client.event
async def on_interaction(interaction: discord.Interaction) -> None:
    """Replace the question whose button was clicked with the next one."""
    if interaction.type is discord.InteractionType.component:
        data: Any = interaction.data
        number = int(data["custom_id"].partition(":")[0])
        await interaction.response.edit_message(**build_question_message(number + 1))


if __name__ == "__main__":
    # The JSON codec that Singularity uses, so that the comparison is not one of codecs.
    discord.utils._from_json = msgspec.json.decode
    discord.utils._to_json = lambda body: msgspec.json.encode(body).decode()
    client.run(override_endpoints())
