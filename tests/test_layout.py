"""Limits on the repository's layout that import-linter cannot express."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
MAX_MODULES_PER_PACKAGE = 20


def test_no_package_exceeds_module_limit():
    module_counts = Counter(
        path.parent.relative_to(ROOT).as_posix()
        for name in ("benchmarks", "bot", "cogs", "engine", "questions", "tests")
        for path in (ROOT / name).rglob("*.py")
        if path.name != "__init__.py"
    )
    assert module_counts["tests"]
    oversized = {name: n for name, n in module_counts.items() if n > MAX_MODULES_PER_PACKAGE}
    assert not oversized
