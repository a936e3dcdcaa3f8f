"""Game presets, and the draft that holds a new game's settings."""

from enum import StrEnum
from typing import Any

from bot.repositories.drafts import DraftModel
from engine.countdown.model.enums import ChallengeKind
from engine.countdown.model.limits import DAY_SECONDS, HOUR_SECONDS
from engine.countdown.model.settings import NamedDescription, Settings
from engine.countdown.model.tuning import BalanceConfig


class Preset(StrEnum):
    """A predefined combination of start delay, turn length and computer ratio."""

    MONTH = "month"
    WEEK = "week"
    EVENING = "evening"
    PRACTICE = "practice"


class OptionsSection(StrEnum):
    """A group of game options that is edited in one modal."""

    PLAYERS = "players"
    TIME = "time"
    START_DATE = "start_date"
    ATTRIBUTES = "attributes"
    CHALLENGES = "challenges"


_PRESETS: dict[Preset, tuple[int | None, dict[str, Any]]] = {
    Preset.MONTH: (DAY_SECONDS, {"turn_seconds": DAY_SECONDS, "ratio": (1, 2)}),
    Preset.WEEK: (DAY_SECONDS, {"turn_seconds": 5 * HOUR_SECONDS, "ratio": (1, 2)}),
    Preset.EVENING: (None, {"turn_seconds": 240, "ratio": (1, 1)}),
    Preset.PRACTICE: (None, {"turn_seconds": DAY_SECONDS, "ratio": (3, 1)}),
}


class GameSetupDraft(DraftModel):
    """The settings of a game that has not been created yet."""

    storage_key = "Setup"

    preset: Preset = Preset.MONTH
    start_in: int | None = None
    """Seconds from the game's creation to its start, or None to use `settings.start_at`."""
    settings: Settings = Settings()

    def with_preset(self, preset: Preset) -> GameSetupDraft:
        """Return a copy with `preset` applied, keeping settings that it does not define."""
        start_in, changes = _PRESETS[preset]
        settings = self.with_settings(
            **changes, practice=preset is Preset.PRACTICE, start_at=None
        ).settings
        return GameSetupDraft(preset=preset, start_in=start_in, settings=settings)

    def with_settings(self, **changes: Any) -> GameSetupDraft:
        """Return a copy whose settings have `changes` applied, without validation."""
        return self.model_copy(update={"settings": self.settings.model_copy(update=changes)})

    def get_challenge(self, kind: ChallengeKind) -> NamedDescription | None:
        """Return the Challenge of this `kind`, or None if it is disabled."""
        settings = self.settings
        return settings.doomsday if kind is ChallengeKind.DOOMSDAY else settings.impediment

    def resolve_settings(self, now: float) -> Settings:
        """Return the settings with `start_at` computed for a game created at `now`."""
        start_at = now + self.start_in if self.start_in else self.settings.start_at
        # A draft stored by an earlier release has that release's tuning.
        return self.with_settings(
            start_at=None if self.settings.practice else start_at, tuning=BalanceConfig()
        ).settings
