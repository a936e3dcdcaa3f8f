"""Finds the models at the root of each stored JSON document."""

import importlib
import pkgutil

from bot.games.player_stats import PlayerHistory
from bot.repositories.drafts import DraftModel
from bot.repositories.settings import GuildSettings, UserSettings
from engine.game import Event, Rules
from engine.trivia.model.question import Question, QuestionText
from engine.trivia.model.question_pool import QuestionPool


def iterate_modules(package_name):
    """Import and yield every module of the package and its subpackages."""
    package = importlib.import_module(package_name)
    for module in pkgutil.walk_packages(package.__path__, f"{package_name}."):
        yield importlib.import_module(module.name)


STATE_MODELS = {
    value.name: value.state_type
    for module in iterate_modules("engine")
    for value in vars(module).values()
    if isinstance(value, Rules)
}
COLUMN_MODELS = {
    ("game_static_data", "data"): QuestionPool,
    ("static_data_fragments", "body"): Question,
    ("guild_settings", "settings"): GuildSettings,
    ("user_settings", "settings"): UserSettings,
    ("player_histories", "history"): PlayerHistory,
    ("pack_questions", "body"): Question,
    ("pack_translations", "question_text"): QuestionText,
}


def list_classes(package_name, base):
    """Return the subclasses of `base` that are defined in the package or its subpackages."""
    return [
        value
        for module in iterate_modules(package_name)
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, base)
        and value.__module__ == module.__name__
    ]


def get_event_models(game_kind):
    """Return the game's concrete event classes by `type_name`."""
    package_name = ".".join(STATE_MODELS[game_kind].__module__.split(".")[:2])
    return _index_leaf_classes(list_classes(package_name, Event), lambda c: c.type_name)


def get_draft_models():
    """Return the draft classes by `storage_key`."""
    return _index_leaf_classes(list_classes("cogs", DraftModel), lambda c: c.storage_key)


def _index_leaf_classes(classes, get_name):
    leaves = [model for model in classes if not model.__subclasses__()]
    by_name = {get_name(model): model for model in leaves}
    assert len(by_name) == len(leaves), f"Two classes share a stored name: {leaves}"
    return by_name
