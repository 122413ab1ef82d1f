"""The class that CONTRIBUTING.md shows, added to one file, is all that a new kind of change needs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]

PLAY = """
from rules.features.trait_use import Use
from tests.support.rules_table import ADA, ADMIN, RulesTable
from tests.support.trait_play import Write

table = RulesTable().start().scene()
table.admin(Write(group="abilities", traits=[{"name": "Brood", "effects": [{"pathos": 2}]}], who=ADA.id))
table.play(ADA, Use(name="Brood"))
print(table.sheet(ADA).pathos)
"""


def test_the_class_in_the_guide_teaches_traits_a_new_key(tmp_path):
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    [shown] = re.findall(r"```python\n(class PathosChange.*?)```", guide, re.DOTALL)
    shutil.copytree(ROOT / "rules", tmp_path / "rules")
    [changes] = (tmp_path / "rules").rglob("instant_changes.py")
    changes.write_text(f"{changes.read_text(encoding='utf-8')}\n\n{shown}", encoding="utf-8")
    script = f"import sys; sys.path[:0] = {[str(tmp_path), str(ROOT)]!r}\n{PLAY}"
    played = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert played.stdout.strip() == "2", played.stderr
