"""Generates markup-heavy user input, and checks that the bot always escapes it."""

import random
import re
from collections.abc import Iterator

from benchmarks.fake_discord import FakeDiscordServer, Guild, Message
from benchmarks.fake_discord.models import walk_components

_TAG_PATTERN = re.compile(r"Zq\d+q")
_MARKUP_TOKENS = (
    "** __ * _ ~~ || ` ``` \\ # -# > >>> - 1. [a](b) :smile: @everyone @here &amp; {0} %s ' \""
)
_LINK_TOKENS = "https://example.com [a](https://example.com) discord.gg/a <t:1:R> </help:1> <:a:1>"
_MUST_ESCAPE = "\\*_~|`<[@"


class EscapingChecker:
    """Generates tagged input and verifies every occurrence of it in messages."""

    def __init__(self, discord: FakeDiscordServer, rng: random.Random) -> None:
        self.occurrence_count = 0
        self.badly_escaped: set[str] = set()
        self.truncated: set[str] = set()
        """Input truncated without an ellipsis, as when a modal splits it at a colon."""
        self.leaked: set[str] = set()
        self._discord = discord
        self._rng = rng
        self._inputs_by_tag: dict[str, tuple[str, Guild | None]] = {}
        self._bystander_id = discord.add_user("Bystander", None).user.id
        discord.add_message_listener(None, self._on_message)

    def generate_text(self, length: int, guild: Guild | None, *, with_links: bool = True) -> str:
        """Return `length` characters of markup that start with a unique tag."""
        tokens = _MARKUP_TOKENS.split()
        if with_links:
            tokens += [
                *_LINK_TOKENS.split(),
                *(f"<{prefix}{self._bystander_id}>" for prefix in ("@", "@&", "#")),
            ]
        text = tag = f"Zq{len(self._inputs_by_tag)}q"
        while len(text) < length:
            text += self._rng.choice(("", " ")) + self._rng.choice(tokens)
        text = text[: max(length - 1, len(tag))] + "!"
        self._inputs_by_tag[tag] = text, guild
        return text

    def find_injected_pings(self) -> Iterator[str]:
        """Yield the pings that only user input can have caused."""
        for ping in self._discord.call_log.pings:
            if ping.target == self._bystander_id or not isinstance(ping.target, int):
                yield f"{ping.target} in {ping.message.body}"

    def _on_message(self, message: Message) -> None:
        for rendered, is_markdown in _iterate_texts(message):
            for tag in _TAG_PATTERN.finditer(rendered):
                original, guild = self._inputs_by_tag.get(tag[0], ("", None))
                self.occurrence_count += 1
                suffix = rendered[tag.start() :]
                if (defects := self._find_defect_set(suffix, original, is_markdown)) is not None:
                    defects.add(
                        f"in {rendered[:60]!r}: {suffix[: 2 * len(original)]!r} for {original!r}"
                    )
                if guild and message.channel.guild not in (guild, None):
                    self.leaked.add(original)

    def _find_defect_set(self, rendered: str, original: str, is_markdown: bool) -> set[str] | None:
        """Return the set to record this occurrence in, or None if it is rendered correctly."""
        index = 0
        for character in original:
            is_escaped = (
                is_markdown and rendered.startswith("\\", index) and not character.isalnum()
            )
            index += is_escaped
            if not rendered.startswith(character, index):
                if is_escaped:
                    return self.badly_escaped
                return None if rendered.startswith("…", index) else self.truncated
            is_markup = character in _MUST_ESCAPE or rendered.startswith("://", index)
            if is_markdown and is_markup and not is_escaped:
                return self.badly_escaped
            index += 1
        return None


def _iterate_texts(message: Message) -> Iterator[tuple[str, bool]]:
    yield message.body, True
    for component in walk_components(message.data["components"]):
        for item in (component, *component.get("options", ())):
            for key in ("label", "description", "placeholder"):
                yield item.get(key) or "", False
