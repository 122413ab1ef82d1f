"""Conventions of the source that no linter checks."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_public_class_name_is_defined_twice():
    homes = defaultdict(list)
    for package in ("bot", "cogs", "rules"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(path.relative_to(ROOT).as_posix())
    assert homes["Roll"] == ["rules/features/rolls/rolling.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
