"""Checks that scripts/check-structure rejects what the layers forbid."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check-structure"


def check_tree(files: dict[str, str]) -> str:
    """Returns the errors for a source tree that holds `files`."""
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        result = subprocess.run([SCRIPT, root], capture_output=True, text=True)
    assert bool(result.returncode) == bool(result.stderr)
    return result.stderr


class StructureTest(unittest.TestCase):
    def test_includes_only_go_down(self) -> None:
        for path, header, is_allowed in [
            ("passes/hoist/a.c", "passes/hoist/a.h", True),
            ("passes/hoist/a.c", "passes/analysis/range/range.h", True),
            ("passes/pipeline.c", "passes/hoist/a.h", True),
            ("driver/diff/a.c", "passes/pipeline.h", True),
            ("passes/hoist/a.c", "passes/algebra/a.h", False),
            ("passes/hoist/a.c", "passes/pipeline.h", False),
            ("passes/ir/a.c", "passes/program/a.h", False),
            ("driver/diff/a.c", "passes/hoist/a.h", False),
            ("driver/frontend/a.c", "driver/backend/a.h", False),
            ("driver/cli/a.c", "driver/library/a.h", False),
            ("driver/new/a.c", "passes/ir/ir.h", False),
            ("passes/ir/a.c", "../program/a.h", False),
        ]:
            with self.subTest(path=path, header=header):
                self.assertEqual(header not in check_tree({path: f'#include "{header}"\n'}), is_allowed)

    def test_tags_are_unique(self) -> None:
        files = {"passes/ir/a.c": "struct walk {};", "tests/b.c": "struct other {};"}
        self.assertEqual(check_tree(files), "")
        self.assertIn("'walk'", check_tree({**files, "driver/diff/c.c": "enum walk {A};"}))


if __name__ == "__main__":
    unittest.main()
