"""The REST routes. A handler's name is its request kind in `CallLog` and `Fault`.

Importing a module of handlers adds them to `ROUTES`.
"""

from benchmarks.fake_discord.routes import application, channels, interactions
from benchmarks.fake_discord.routes.registry import ROUTES, RequestContext, Route

__all__ = ["ROUTES", "RequestContext", "Route", "application", "channels", "interactions"]
