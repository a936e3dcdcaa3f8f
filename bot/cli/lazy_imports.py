"""Defers the imports that the bot does not need for its first response."""

import sys

_PROJECT_PACKAGES = {"bot", "cogs", "engine", "questions"}
_PARTLY_USED_LIBRARIES = {"filelock", "pydantic_settings"}
"""Each imports all of its backends, of which the bot uses one."""
# A filter also overrides the `lazy` keyword, on which the standard library relies.
_LAZY_IMPORTERS = sys.stdlib_module_names | _PROJECT_PACKAGES | _PARTLY_USED_LIBRARIES
_ORM_MODULES = ("sqlalchemy.ext.asyncio.session", "sqlalchemy.ext.asyncio.scoping")
"""They import SQLAlchemy's ORM, which the bot never uses."""


def enable_lazy_imports() -> None:
    """Make the later imports of `_LAZY_IMPORTERS`, and that of SQLAlchemy's ORM, run on first use.

    No module may therefore be imported only for its side effects.
    """
    sys.set_lazy_imports_filter(_is_deferred)
    sys.set_lazy_imports("all")


def _is_deferred(importer: str | None, imported: str, _names: object) -> bool:
    """Return whether an import is lazy: made by one of `_LAZY_IMPORTERS`, or of an ORM module."""
    return (importer or "").partition(".")[0] in _LAZY_IMPORTERS or imported in _ORM_MODULES
