"""Tests of the playground through its page's HTTP requests."""

import socket
from pathlib import Path

import aiohttp
import pytest
import simcord.preview
from simcord.components import walk_components

from bot.core.errors import OperatorError
from bot.playground.page_edits import PAGE_EDITS
from bot.playground.session import open_playground
from tests.harness.sample_bot import ROUND_SECONDS, SampleBot


class PageClient:
    """Simulates the browser page, which acts on the state that it last fetched."""

    def __init__(self, playground, http):
        self.playground, self.http = playground, http
        self.base_url, self.capability = playground.url.split("/#")
        self.headers = {"X-Simcord-Capability": self.capability}
        self.sequence = 0

    async def open_page(self):
        self.state = await self.send_request("POST", "/api/pages", {})
        self.headers["X-Simcord-Context"] = self.state["context"]["id"]
        return self

    async def send_request(self, method, path, body=None):
        request = self.http.request(method, self.base_url + path, json=body, headers=self.headers)
        async with request as response:
            response.raise_for_status()
            return await response.json()

    async def refresh_state(self):
        self.state = await self.send_request("GET", "/api/state")

    async def advance_time(self, seconds):
        await self.playground.advance_to(self.playground.environment.now().timestamp() + seconds)

    async def send_action(self, kind, **body):
        self.sequence += 1
        envelope = {
            "protocol_version": 3,
            "sequence": self.sequence,
            "request_id": str(self.sequence),
            "generation": self.state["context"]["generation"],
            "bot_generation": self.state["botGeneration"],
            "published_revision": self.state["publishedRevision"],
        }
        receipt = await self.send_request("POST", "/api/action", envelope | body | {"kind": kind})
        assert receipt["acknowledgement"] == "acknowledged", str(receipt["diagnostics"])
        await self.refresh_state()

    async def run_slash_command(self, name):
        entries = (await self.send_request("GET", "/api/commands"))["entries"]
        entry = next(entry for entry in entries if entry["path"] == name.split())
        await self.send_action(
            "run_command",
            command_id=entry["commandId"],
            path=entry["path"],
            schema_fingerprint=entry["schemaFingerprint"],
            options={},
        )

    async def use_component(self, kind, name, **body):
        keys = [
            component["control_key"]
            for component in self.components
            if name in (component.get("label"), component.get("custom_id"))
        ]
        await self.send_action(kind, control_key=keys[-1], target_id=keys[-1].split(":")[1], **body)

    async def switch_channel(self, name):
        await self.send_request(
            "POST", "/api/action", {"kind": "open_channel", "channel_id": self.channels[name]["id"]}
        )
        await self.refresh_state()

    @property
    def components(self):
        messages = self.state["messages"].values()
        return [
            component
            for message in messages
            for component in walk_components(message["components"])
        ]

    @property
    def text(self):
        items = [*self.state["messages"].values(), *self.components]
        return "\n".join(item.get("content") or "" for item in items)

    @property
    def channels(self):
        return {channel["name"]: channel for channel in self.state["playground"]["channels"]}


@pytest.fixture(autouse=True)
def _sample_bot(monkeypatch):
    monkeypatch.setattr("bot.playground.session.SingularityBot", SampleBot)


@pytest.fixture
async def page():
    async with open_playground() as playground, aiohttp.ClientSession() as http:
        page = await PageClient(playground, http).open_page()
        await page.run_slash_command("quiz")
        yield page


async def test_page_shows_edits_as_time_advances(page):
    await page.advance_time(ROUND_SECONDS + 1)
    await page.refresh_state()
    assert "Round 2" in page.text


async def test_stale_click_targets_displayed_question(page):
    await page.advance_time(ROUND_SECONDS + 1)
    await page.use_component("click", "Answer")
    await page.use_component("click", "Answer")
    assert page.playground.environment.bot.answers == ["answer:1", "answer:2"]


async def test_selections_and_modals_survive_message_edit(page):
    await page.advance_time(ROUND_SECONDS + 1)
    await page.use_component("select", "color", values=["B"])
    assert "Got color ['B']" in page.text

    await page.run_slash_command("quiz")
    await page.use_component("click", "Rename")
    modal = page.state["modal"]
    name, size = (field["component"]["custom_id"] for field in modal["payload"]["components"])
    await page.advance_time(ROUND_SECONDS + 1)
    await page.send_action(
        "modal_submit", modal_handle=modal["handle"], values={name: "Ada", size: ["l"]}
    )
    assert "Ada ['l']" in page.text


async def test_stale_role_selection_does_not_reach_replacement_select(page):
    role = str(page.playground.environment.guild.roles["Moderators"].id)
    await page.use_component("select", "role:1", values=[role])
    await page.advance_time(ROUND_SECONDS + 1)
    with pytest.raises(AssertionError, match="validation-failed"):
        await page.use_component("select", "role:1", values=[role])
    assert page.playground.environment.bot.answers == ["role:1"]


async def test_player_is_notified_of_and_plays_in_threads_and_dms(page):
    await page.use_component("click", "Arena")
    ping_counts = {name: channel["pingCount"] for name, channel in page.channels.items()}
    assert ping_counts == {"# games": 0, "# Arena": 1, "Direct messages": 1}
    for name in ("# Arena", "Direct messages", "# games"):
        await page.switch_channel(name)
        assert page.channels[name]["current"]
        assert not page.channels[name]["unread"]
        await page.use_component("click", "Answer")
    assert page.playground.environment.bot.answers == ["answer:7", "answer:8", "answer:1"]


async def test_wrong_capability_is_rejected(page):
    assert page.base_url.startswith("http://127.0.0.1:")
    page.headers["X-Simcord-Capability"] = "guessed"
    with pytest.raises(aiohttp.ClientResponseError, match="401"):
        await page.switch_channel("Direct messages")


async def test_own_assets_and_patched_simcord_assets_are_served(page):
    originals = Path(simcord.preview.__file__).with_name("static")
    for path, edits in PAGE_EDITS.items():
        original = (originals / (path[1:] or "index.html")).read_text(encoding="utf-8")
        served = await (await page.http.get(page.base_url + path)).text()
        assert all(original.count(old) == 1 and new in served for old, new in edits), path
    for path, content_type in [
        ("/playground.js", "application/javascript"),
        ("/playground.css", "text/css"),
    ]:
        async with page.http.get(page.base_url + path) as response:
            assert (response.status, response.content_type) == (200, content_type)


async def test_language_sets_user_and_guild_locale():
    async with open_playground(language="es") as playground, aiohttp.ClientSession() as http:
        page = await PageClient(playground, http).open_page()
        await page.run_slash_command("locales")
        assert "es-ES es-ES" in page.text


async def test_playground_ignores_environment_settings(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///operator.db")
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    monkeypatch.setenv("OPENTDB_SYNC", "true")
    async with open_playground() as playground:
        settings = playground.environment.bot.settings
    assert settings.database_url.endswith("playground.db")
    assert (settings.discord_token, settings.opentdb_sync) == (None, False)


async def test_port_in_use_error_names_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with pytest.raises(OperatorError, match=f"port {port} cannot be used"):
            async with open_playground(port=port):
                pass
