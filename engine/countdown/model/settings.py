"""The settings that a game's creator chooses (§1.1.1)."""

from engine.countdown.model.default_names import Vocabulary
from engine.countdown.model.enums import Domain
from engine.countdown.model.limits import DAY_SECONDS, MAX_ATTRIBUTES
from engine.countdown.model.tuning import BalanceConfig
from engine.game import FrozenModel
from engine.strength import Strength


class NamedDescription(FrozenModel):
    """The creator's name and description for a starting attribute or a Challenge."""

    name: str
    description: str = ""


class Options(FrozenModel):
    """The settings that contain no user text, stored as `PublicState.options`."""

    start_at: float | None = None
    max_people: int = 6
    ratio: tuple[int, int] = (1, 2)
    """The ratio of computer projects to people."""
    strength: Strength = Strength.MEDIUM
    late_starts: bool = False
    domains: tuple[Domain, ...] = ()
    """The allowed domains. An empty tuple allows all."""
    attribute_count: int = MAX_ATTRIBUTES
    turn_seconds: int = DAY_SECONDS
    deadline_hour: int = 20
    """The local hour at which turns of a whole day end."""
    time_zone: str = "UTC"
    early_turns: bool | None = None
    """Whether a turn runs once everyone is ready. By default only turns under a day do."""
    auto_handover: bool = True
    """Whether the computer takes over a project after `ABSENT_AFTER_TURNS` inactive turns."""
    practice: bool = False
    """Whether it is a one-person game that starts on joining and advances only on Ready."""

    @property
    def allowed_domains(self) -> tuple[Domain, ...]:
        """The chosen domains, or all of them if none is chosen."""
        return self.domains or tuple(Domain)

    @property
    def seats(self) -> int:
        """How many people may join."""
        return 1 if self.practice else self.max_people

    @property
    def is_daily(self) -> bool:
        """Whether a turn lasts one day."""
        return self.turn_seconds == DAY_SECONDS

    @property
    def runs_on_ready(self) -> bool:
        """Whether a turn may run before its deadline once the players are ready."""
        is_enabled = not self.is_daily if self.early_turns is None else self.early_turns
        return self.practice or is_enabled


class Settings(Options):
    """All inputs of game creation: the options, text and balance configuration."""

    attributes: tuple[NamedDescription, ...] = ()
    doomsday: NamedDescription | None = None
    impediment: NamedDescription | None = None
    past_attributes: tuple[str, ...] = ()
    """Attribute names from the guild's earlier games, used for unfilled slots."""
    vocabulary: Vocabulary | None = None
    tuning: BalanceConfig = BalanceConfig()
