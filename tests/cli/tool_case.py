"""Fixtures for the command-line tests: a temporary directory, small shaders, and TAP output."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any, Callable

TOOL = os.path.abspath(os.environ["SHADERHONE"])
SANITIZERS = os.environ.get("SANITIZERS", "none")
ROOT = Path(__file__).resolve().parents[2]
DEFECT_MARKERS = re.findall(r'"([^"]+)",', (ROOT / "tests/defects.h").read_text()) + ["[self-check]"]

# ES 100 has the fewest built-ins, so glslang starts fastest.
HEAD = "#version 100\nprecision highp float;\n"
PLAIN = HEAD + "void main() { gl_FragColor = vec4(1.0); }\n"
BROKEN = HEAD + "void main() { gl_FragColor = missing; }\n"
DIFFUSE = "float diffuse(vec3 n, vec3 l)\n{\n    return dot(normalize(n), normalize(l));\n}\n"
LIT_MAIN = "varying vec3 normal, light;\nvoid main() { gl_FragColor = vec4(diffuse(normal, light)); }\n"
LIT = HEAD + DIFFUSE + LIT_MAIN
LIT_BY_INCLUDE = HEAD + '#include "diffuse.glsl"\n' + LIT_MAIN
LIT_VERTEX = HEAD + """attribute vec3 position;
varying vec3 normal, light;
void main() { normal = position; light = position.zyx; gl_Position = vec4(position, 1.0); }
"""
HOISTABLE = HEAD + """uniform float angle;
varying vec4 tint;
void main() { gl_FragColor = tint * (sin(angle) / sqrt(angle)); }
"""


def list_children(parent: int) -> list[int]:
    children = []
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int((path / "stat").read_bytes().rpartition(b")")[2].split()[1]) == parent:
                children.append(int(path.name))
    return children


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(directory.name)

    def write_file(self, name: str, content: str | bytes) -> Path:
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_no_defect(self, messages: str) -> None:
        for marker in DEFECT_MARKERS:
            self.assertNotIn(marker, messages)

    def run_command(
        self, *arguments: str, status: int = 0, provokes_defect: bool = False, **options: Any,
    ) -> "subprocess.CompletedProcess[str]":
        process = subprocess.run(arguments, capture_output=True, text=True, errors="replace", check=False,
                                 **options)
        self.assertEqual(process.returncode, status, f"{arguments}\n{process.stdout}{process.stderr}")
        if not provokes_defect:
            self.assert_no_defect(process.stderr)
        return process

    def run_tool(
        self, *arguments: str, status: int = 0, **options: Any,
    ) -> "subprocess.CompletedProcess[str]":
        return self.run_command(TOOL, *arguments, status=status, **options)

    def wait_until(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + 60
        while not (value := condition()):
            self.assertLess(time.monotonic(), deadline, "timeout")
            time.sleep(0.005)
        return value

    def assert_files(self, directory: str, *names: str) -> None:
        found = (str(path.relative_to(directory)) for path in Path(directory).rglob("*") if not path.is_dir())
        self.assertEqual(sorted(found), sorted(names))


def run_tests() -> None:
    """Runs the main module's tests, or those whose names contain one of the arguments."""
    suites: Any = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    patterns = sys.argv[1:] or [""]
    tests = [test for suite in suites for test in suite if any(pattern in test.id() for pattern in patterns)]
    print(f"1..{len(tests)}")
    failed = False
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        for _, trace in result.failures + result.errors:
            print(trace, file=sys.stderr)
        failed |= not result.wasSuccessful()
        status = "ok" if result.wasSuccessful() else "not ok"
        skip = "".join(f" # SKIP {reason}" for _, reason in result.skipped)
        print(f"{status} {number} - {test.id().rpartition('.test_')[2]}{skip}", flush=True)
    sys.exit(failed)
