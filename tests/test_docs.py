"""The links, paths and commands in the docs refer to things that exist."""

import importlib
import pkgutil
import re
from pathlib import Path
from urllib.parse import unquote

import typer.main

from bot.cli import commands
from bot.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def find_matches(pattern):
    """Return the page and the first group of each match of `pattern`; there must be one."""
    matches = [
        (page, match[1])
        for page in PAGES
        for match in re.finditer(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    assert matches
    return matches


def list_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def is_valid_link(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in list_anchors(target))


def is_valid_cli_command(root_command, line):
    command, arguments = root_command, line.split()
    while hasattr(command, "commands") and arguments:
        command = command.commands.get(arguments.pop(0))
    if command is None:
        return False
    flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    return {argument for argument in arguments if argument.startswith("--")} <= flags | {"--help"}


def test_docs_relative_links_and_anchors_resolve():
    links = find_matches(r'(?:\]\(|src=")(?!https:)([^)"]+)')
    assert [(page.name, link) for page, link in links if not is_valid_link(page, link)] == []


def test_docs_repository_paths_exist():
    paths = find_matches(r"`((?:benchmarks|bot|cogs|docs|engine|questions|tests)/[\w./]*)`")
    assert [(page.name, path) for page, path in paths if not (ROOT / path).exists()] == []


def test_docs_make_targets_exist():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert {target for _, target in find_matches(r"(?:^|`)make ([a-z-]+)(?=`|$|  | [A-Z])")} <= {
        *targets
    }


def test_docs_cli_commands_and_flags_exist():
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        importlib.import_module(module.name)
    root_command = typer.main.get_command(app)
    lines = find_matches(r"(?:^ *|`|\$ |=\S+ )singularity ([a-z][^`\n]*)")
    assert [line for _, line in lines if not is_valid_cli_command(root_command, line)] == []


async def test_docs_slash_commands_exist(server):
    existing = {command.qualified_name for command in server.bot.tree.walk_commands()}
    http_paths = {"health", "metrics"}
    assert {name for _, name in find_matches(r"`/([a-z]+(?: [a-z]+)?)`")} - http_paths <= existing
