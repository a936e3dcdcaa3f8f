"""discord.py can parse everything that the fake server sends."""

import asyncio
import io

import discord
import yarl
from discord import app_commands, ui
from discord.gateway import DiscordWebSocket

from benchmarks.fake_discord import FakeDiscordServer, Upload


class NameModal(ui.Modal, title="Name"):
    name = ui.Label(text="Name", component=ui.TextInput(custom_id="name"))
    colour = ui.Label(
        text="Colour",
        component=ui.Select(options=[discord.SelectOption(label="red", default=True)]),
    )

    async def on_submit(self, interaction):
        await interaction.response.defer(thinking=True, ephemeral=True)
        thread = await interaction.channel.create_thread(name="Arena")
        await thread.send(f"{interaction.user.mention} {self.colour.component.values[0]}")
        await interaction.edit_original_response(content=self.name.component.value)


class OpenModalButton(ui.Button):
    async def callback(self, interaction):
        await interaction.response.send_modal(NameModal())


def build_client():
    client = discord.Client(intents=discord.Intents(guilds=True), guild_ready_timeout=0.01)
    group = app_commands.Group(name="pack", description="Packs")

    @group.command(description="Send a file back")
    async def echo(interaction, file: discord.Attachment, to: discord.Member, note: str):
        view = ui.LayoutView()
        view.add_item(ui.TextDisplay(f"{note} {to.display_name}"))
        view.add_item(ui.File("attachment://copy.txt"))
        view.add_item(ui.ActionRow(OpenModalButton(label="Open", custom_id="open")))
        copy = discord.File(io.BytesIO(await file.read()), "copy.txt")
        await interaction.response.send_message(view=view, file=copy)

    @echo.autocomplete("note")
    async def autocomplete_note(interaction, current: str):
        return [app_commands.Choice(name=current * 2, value=current)]

    tree = app_commands.CommandTree(client)
    tree.add_command(group)
    client.setup_hook = tree.sync
    return client


async def test_discord_py_handles_commands_files_modals_and_threads(monkeypatch):
    async with FakeDiscordServer() as fake_server, build_client() as client:
        monkeypatch.setattr(discord.http.Route, "BASE", fake_server.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(fake_server.gateway_url))
        channel = fake_server.add_channel(fake_server.add_guild())
        ann = fake_server.add_user("Ann", channel.guild)
        client_task = asyncio.create_task(client.start(fake_server.token))
        await fake_server.wait_until(client.is_ready)

        autocomplete_response = await ann.request_autocomplete(
            channel, "pack echo", "note", note="ab"
        )
        assert autocomplete_response.data["choices"] == [{"name": "abab", "value": "ab"}]
        upload = Upload("a.txt", b"hello")
        echo_response = await ann.run_slash_command(
            channel, "pack echo", file=upload, to=ann, note="for"
        )
        assert echo_response.message.text == "for Ann"
        [copy] = echo_response.message.data["attachments"]
        assert await client.http.get_from_cdn(copy["url"]) == b"hello"

        await ann.wait_for_message(channel, lambda message: "open" in message.enabled_components)
        await fake_server.wait_until(lambda: client._connection._view_store._views)
        modal = await ann.click_component(echo_response.message, "open")
        await fake_server.wait_until(lambda: client._connection._view_store._modals)
        await ann.submit_modal(modal, {"name": "Annie"})
        await ann.wait_for_message(channel, lambda message: message.text == "Annie")
        invitation = await ann.wait_for_message(channel, lambda message: message.channel.parent)
        assert invitation.text == f"<@{ann.user.id}> red"
        assert fake_server.call_log.rejected == []
    await client_task
