"""What capture, verify and bench add to the replay back ends: processes, directories and reports."""

import json
import os
import re
import signal
import subprocess
import sys
import unittest
from codecs import BOM_UTF8
from pathlib import Path

from tool_case import HOISTABLE, SANITIZERS, TOOL, ToolCase, run_tests

os.environ.update(SHADERHONE_RENDERER="software", LP_NUM_THREADS="0", GALLIVM_PERF="nopt")

PROGRAM = [os.environ["BUILD"] + "/tests/renderdoc/gl-program", "gl"]
# It never draws. It leaves a temporary file, and a process in another session.
IDLE_PROGRAM = ["sh", "-c", """
ulimit -d >limits
echo "$GLIBC_TUNABLES" >>limits
mktemp >/dev/null
setsid sleep 600 &
echo $$ $! $PPID >pids.part
mv pids.part pids
exec sleep 600
"""]


class Processes(ToolCase):
    def assert_interrupt_leaves_nothing(self, *command: str) -> str:
        """Returns the standard error of `command`, which captures IDLE_PROGRAM."""
        Path("tmp").mkdir()
        self.write_file("old.capture", "old")
        environment = os.environ | {"TMPDIR": os.path.abspath("tmp")}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            self.wait_until(Path("pids").exists)
            process.send_signal(signal.SIGINT)
            errors = process.communicate()[1]
        self.wait_until(lambda: not os.listdir("tmp"))
        pids = Path("pids").read_text().split()
        self.assertEqual([pid for pid in pids if os.path.exists(f"/proc/{pid}")], [])
        self.assert_files(".", "old.capture", "pids", "limits")
        self.assertEqual(Path("old.capture").read_text(), "old")
        return errors

    def test_the_application_has_no_limits_and_ends_with_the_command(self) -> None:
        self.assert_interrupt_leaves_nothing(TOOL, "capture", "-o", "old.capture", "--", *IDLE_PROGRAM)
        expected = self.run_command("sh", "-c", 'ulimit -d; echo "$GLIBC_TUNABLES"').stdout
        self.assertEqual(Path("limits").read_text(), expected)

    @unittest.skipIf(SANITIZERS != "none", "Python cannot load a sanitized library")
    def test_python_raises_keyboard_interrupt(self) -> None:
        code = "import shaderhone, sys; shaderhone.Context().capture('old.capture', command=sys.argv[1:])"
        errors = self.assert_interrupt_leaves_nothing(sys.executable, "-B", "-c", code, *IDLE_PROGRAM)
        self.assertTrue(errors.endswith("KeyboardInterrupt\n") and "ignored" not in errors, errors)

    def test_the_output_is_checked_before_the_application_starts(self) -> None:
        self.write_file("level.dat", "data")
        for output, message in [("level.dat/a.capture", "cannot write"), (".", "cannot write"),
                                ("./level.dat", "overwrite an input")]:
            process = self.run_tool("capture", "-o", output, "--", "touch", "started", "level.dat", status=1)
            self.assertIn(message, process.stderr)
        self.assert_files(".", "level.dat")


class Replay(ToolCase):
    def test_the_saved_shaders_can_be_edited_verified_and_timed(self) -> None:
        output = self.run_tool("capture", "--frames", "1", "--delay", "0.2", "--duration", "0.1",
                               "--save-shaders", "src", "-o", "my app.capture", "--", *PROGRAM).stdout
        self.assertRegex(output, r"^my app.capture: 1 frame, [\d.]+ kB\n.*shaders and assets.*\n$")
        tuned = [self.write_file(f"out/shaders/tuned/{path.name}", BOM_UTF8 + path.read_bytes() + b"\n")
                 for path in Path("src").iterdir()]
        wrong = next(path for path in tuned if b"vec4(red," in path.read_bytes())
        wrong.write_bytes(wrong.read_bytes().replace(b"vec4(red,", b"vec4(red + 0.1,"))
        self.write_file("out/shaders/tuned/stale.frag", "")
        self.write_file("out/shaders/tuned/stale.vert", "")

        process = self.run_tool("verify", "-o", "images", "my app.capture", "out", status=1)
        self.assertRegex(process.stderr, r"^[^\n]*warning: no program[^\n]*stale.frag \(2 such[^\n]*\n$")
        self.assertEqual(re.findall(r"responsible: \S*/(\w+)\.", process.stdout), [wrong.stem])
        self.assert_files("images", "frame1.before.png", "frame1.after.png", "frame1.difference.png")
        self.run_tool("verify", "--min-psnr", "20", "my app.capture", "out")

        process = self.run_tool("bench", "--duration", "0.01", "--format", "json", "my app.capture", "out")
        report = json.loads(process.stdout)
        first, second = report["measurements"][0]["programs"]
        self.assertEqual(report["geometric_mean"], report["measurements"][0]["time"]["speedup"]["median"])
        self.assertAlmostEqual(first["share"] + second["share"], 1)
        self.assertGreaterEqual(first["share"], second["share"])
        self.assertEqual({first["draws"], second["draws"]}, {1, 2})

        process = self.run_tool("bench", "--save-shaders", "src/", "my app.capture", "src", status=2)
        self.assertIn("would overwrite", process.stderr)
        self.write_file("a.frag", HOISTABLE)
        self.run_tool("optimize", "--host", "-o", "src/", "a.frag")
        self.assertIn("--host", self.run_tool("verify", "my app.capture", "src", status=1).stderr)

    @unittest.skipIf(SANITIZERS != "none", "Python cannot load a sanitized library")
    def test_python_records_and_replays(self) -> None:
        import shaderhone

        activities: list[str] = []
        with shaderhone.Context() as context:
            shaders = context.capture("a.capture", command=PROGRAM, frames=1, delay=0.2, duration=0.1,
                                      shaders=True).outputs
            result = context.verify_capture("a.capture", images=True, progress=activities.append)
            self.assertEqual((result.verdict, result.api, result.software), ("same", "OpenGL", True))
            self.assertEqual([image.kind for image in result.images], ["before", "after", "difference"])
            self.assertGreater(result.frames[0].replay_psnr, 40)
            self.assertEqual(activities[0], "opening the capture")

            files = [shaderhone.File(output.name, output.data + b"\n") for output in shaders]
            result = context.bench_capture("a.capture", files, duration=0.01)
            self.assertEqual([program.changed for program in result.programs], [True, True])
            self.assertRegex(shaderhone.report([result]), rf"(?m)^mean .*{result.time.speedup.median:.3f}x")
            with self.assertRaisesRegex(shaderhone.Error, "no replacement matches"):
                context.verify_capture("a.capture", [])


run_tests()
