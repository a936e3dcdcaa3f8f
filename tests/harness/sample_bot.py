"""A minimal discord.py bot for testing the harness and the playground."""

import asyncio
import io
import logging
from types import SimpleNamespace

import discord
from discord import app_commands, ui
from discord.ext import commands
from PIL import Image

ROUND_SECONDS = 30


class QuizView(ui.LayoutView):
    """A quiz round. Each round's button has its own custom ID and the same position."""

    def __init__(self, round_number, deadline):
        super().__init__(timeout=None)
        colors = [discord.SelectOption(label=name, value=name[0]) for name in ("Red", "Blue")]
        self.add_item(ui.TextDisplay(f"Round {round_number} ends <t:{deadline:.0f}:R>"))
        self.add_item(
            ui.ActionRow(
                ui.Button(label="Answer", custom_id=f"answer:{round_number}"),
                *(ui.Button(label=name, custom_id=name) for name in ("Rename", "Arena", "Ignore")),
            )
        )
        self.add_item(ui.ActionRow(ui.Select(custom_id="color", options=colors)))
        self.add_item(ui.ActionRow(ui.RoleSelect(custom_id=f"role:{round_number}")))
        self.stop()


class RenameModal(ui.Modal, title="Your name"):
    """A modal with a text input and a select."""

    name = ui.Label(text="Name", component=ui.TextInput(default="Nobody"))
    size = ui.Label(
        text="Size",
        component=ui.Select(options=[discord.SelectOption(label="Large", value="l")]),
    )

    async def on_submit(self, interaction):
        answers = f"{self.name.component.value} {self.size.component.values}"
        await interaction.response.send_message(answers, ephemeral=True)


class SampleBot(commands.Bot):
    """Replaces the real bot, and takes the same settings and clock."""

    def __init__(self, settings, clock):
        super().__init__(commands.when_mentioned, intents=discord.Intents(guilds=True))
        self.settings, self.clock = settings, clock
        self.game_service = SimpleNamespace(adapters={})
        self.answers = []
        self._round_tasks = []

    async def setup_hook(self):
        await self.add_cog(SampleCommands())
        await self.tree.sync()

    async def close(self):
        for task in self._round_tasks:
            task.cancel()

    async def start_quiz(self, interaction):
        """Post round 1 and schedule round 2."""
        await interaction.response.send_message(view=QuizView(1, self.clock.now() + ROUND_SECONDS))
        self._round_tasks.append(asyncio.create_task(self._show_next_round(interaction)))

    async def _show_next_round(self, interaction):
        await self.clock.sleep(ROUND_SECONDS)
        await interaction.edit_original_response(view=QuizView(2, self.clock.now() + ROUND_SECONDS))

    async def on_interaction(self, interaction):
        if interaction.type is not discord.InteractionType.component:
            return
        custom_id, values = interaction.data["custom_id"], interaction.data.get("values", [])
        if custom_id == "Rename":
            await interaction.response.send_modal(RenameModal())
        elif custom_id == "Arena":
            await self._open_arena(interaction)
        elif custom_id != "Ignore":
            self.answers.append(custom_id)
            await self.clock.sleep(0.05)
            await interaction.response.send_message(f"Got {custom_id} {values}", ephemeral=True)

    async def _open_arena(self, interaction):
        channel_type, image = discord.ChannelType.public_thread, io.BytesIO()
        thread = await interaction.channel.create_thread(name="Arena", type=channel_type)
        await interaction.response.send_message(f"Go to {thread.mention}", ephemeral=True)
        await thread.send(f"Come, {interaction.user.mention}")
        await thread.send(view=QuizView(7, self.clock.now()))
        await interaction.user.send(view=QuizView(8, self.clock.now()))
        Image.new("RGB", (300, 100), "teal").save(image, "PNG")
        await thread.send(file=discord.File(io.BytesIO(image.getvalue()), "teal.png"))


class SampleCommands(commands.Cog):
    """The sample bot's slash commands."""

    @app_commands.command(description="Start")
    async def quiz(self, interaction):
        await interaction.client.start_quiz(interaction)

    @app_commands.command(description="Repeat")
    async def say(self, interaction, text: str):
        try:
            await interaction.response.send_message(text)
        except discord.HTTPException:
            await interaction.response.send_message("I could not say it")

    @say.autocomplete("text")
    async def suggest_numbers(self, interaction, current):
        numbers = range(int(current) if current.isdigit() else 0)
        return [app_commands.Choice(name=f"Number {n}", value=str(n)) for n in numbers]

    @app_commands.command(description="Name the locales")
    async def locales(self, interaction):
        await interaction.response.send_message(f"{interaction.locale} {interaction.guild_locale}")

    @app_commands.command(name="fail", description="Log an error")
    async def log_error(self, interaction):
        logging.getLogger(__name__).error("Sample error")
        await interaction.response.send_message("Oops")
