"""Injection of network faults and latency."""

import math
import random
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal


@dataclass(slots=True)
class Fault:
    """A fault to inject into up to `times` matching requests."""

    fault_type: Literal["reset", "slow", 429, 500, 502, 503, 504]
    request_kinds: Collection[str] = ()
    """The request kinds to affect, as named in `CallLog`. Empty means all."""
    times: float = 1
    """`math.inf` lasts until the fault is cleared."""
    probability: float = 1
    after_effect: bool = False
    """If True, the request takes effect and only its response is affected."""
    seconds: float = 1
    """The delay of a slow request, or the `retry_after` of a 429."""


@dataclass(slots=True)
class FaultInjector:
    """The active faults and the simulated latency."""

    latency: float = 0
    """Round-trip time in seconds. Each request, response and event is delayed by half."""
    pending: list[Fault] = field(default_factory=list)
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def add_fault(self, fault: Fault) -> None:
        """Activate `fault`."""
        self.pending.append(fault)

    def add_random_faults(self, probability: float) -> None:
        """Inject faults of every type into about `probability` of all requests."""
        faults = [Fault(429, seconds=0.3)]
        for after_effect in (False, True):
            faults += [
                Fault(fault_type, after_effect=after_effect)
                for fault_type in _TRANSPORT_FAULT_TYPES
            ]
        for fault in faults:
            fault.times, fault.probability = math.inf, probability / len(faults)
            self.add_fault(fault)

    def clear_faults(self) -> None:
        """Deactivate all faults."""
        self.pending.clear()

    def take_fault(self, kind: str) -> Fault | None:
        """Return the fault to inject into a request of `kind`, or None, and count its use."""
        for fault in self.pending:
            if (
                not fault.request_kinds or kind in fault.request_kinds
            ) and self.rng.random() < fault.probability:
                fault.times -= 1
                if fault.times <= 0:
                    self.pending.remove(fault)
                return fault
        return None


_TRANSPORT_FAULT_TYPES: tuple[Literal["reset", "slow", 500, 503], ...] = ("reset", "slow", 500, 503)
