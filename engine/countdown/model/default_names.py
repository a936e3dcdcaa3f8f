"""Built-in names for computer projects, their inventions and erased text."""

from random import Random

from engine.countdown.model.enums import ChallengeKind, Effect
from engine.game import FrozenModel

ATTRIBUTE_NAMES = (
    "Insight", "Memory", "Energy", "Empathy", "Longevity", "Autonomy", "Logic", "Creativity",
    "Resilience", "Perception", "Influence", "Precision", "Adaptation", "Foresight", "Language",
    "Mobility", "Curiosity", "Harmony", "Stealth", "Scale",
)  # fmt: skip
PROJECT_NAMES = (
    "Aurora", "Basilisk", "Cinder", "Daedalus", "Ember", "Fathom", "Gossamer", "Halcyon", "Icarus",
    "Juniper", "Kestrel", "Lodestar", "Meridian", "Nautilus", "Obelisk", "Parallax", "Quasar",
    "Rubicon", "Solstice", "Tesseract", "Umbra", "Vesper", "Wavefront", "Zenith",
)  # fmt: skip

_CHALLENGES = {ChallengeKind.DOOMSDAY: "Doomsday Clock", ChallengeKind.IMPEDIMENT: "Impediment"}
_STEMS = (
    "Aero", "Bio", "Chrono", "Cryo", "Ferro", "Flux", "Gravi", "Helio", "Holo", "Lumi", "Magno",
    "Myco", "Neuro", "Photo", "Plasma", "Pyro", "Quanta", "Synth", "Tachy", "Xeno",
)  # fmt: skip
_SUBSTANCES = ("gel", "glass", "foam", "silk", "steel", "dust", "weave", "crystal", "resin", "wire")
_QUALITIES = (
    "Adaptive", "Coherent", "Deep", "Distributed", "Entangled", "Fractal", "Harmonic", "Liquid",
    "Living", "Lucid", "Orbital", "Parallel", "Recursive", "Silent", "Spectral", "Swarming",
)  # fmt: skip
_DEVICES = {
    Effect.BREAKTHROUGH: ("Cortex", "Engine", "Foundry", "Lattice", "Loom", "Oracle", "Reactor"),
    Effect.BOOST: ("Amplifier", "Catalyst", "Overdrive"),
    Effect.DISRUPT: ("Jammer", "Scrambler", "Worm"),
    Effect.SHIELD: ("Aegis", "Bulwark", "Firewall"),
    Effect.HASTEN: ("Fuse", "Trigger"),
    Effect.DELAY: ("Anchor", "Failsafe"),
    Effect.BREACH: ("Drill", "Lance"),
}


class Vocabulary(FrozenModel):
    """The localized name parts. A game keeps those that it was created with."""

    attributes: tuple[str, ...] = ATTRIBUTE_NAMES
    challenges: dict[ChallengeKind, str] = _CHALLENGES
    stems: tuple[str, ...] = _STEMS
    substances: tuple[str, ...] = _SUBSTANCES
    qualities: tuple[str, ...] = _QUALITIES
    devices: dict[Effect, tuple[str, ...]] = _DEVICES
    innovation: str = "{quality} {device}"

    def generate_material_name(self, rng: Random) -> str:
        """Return a random stem joined to a random substance."""
        return rng.choice(self.stems) + rng.choice(self.substances)

    def generate_innovation_name(self, rng: Random, effect: Effect) -> str:
        """Return a random quality combined with a random device name for `effect`."""
        quality, device = rng.choice(self.qualities), rng.choice(self.devices[effect])
        return self.innovation.format(quality=quality, device=device)


ENGLISH_VOCABULARY = Vocabulary()
