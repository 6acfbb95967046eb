"""Runs the command line on a recorded program, from `capture` to `verify` and `bench`."""

import gzip
import json
import os
import struct
from pathlib import Path

from tool_case import ROOT, TOOL, ToolCase, run_tests

PROGRAMS = Path.cwd()
CONTAINER_HEADER_SIZE = 16


def read_first_frame(capture: Path) -> bytes:
    """docs/capture-format.md specifies the container."""
    payload = gzip.decompress(capture.read_bytes()[CONTAINER_HEADER_SIZE:])
    index_size, _ = struct.unpack_from("<II", payload)
    start = 8 + index_size + -index_size % 8
    size, delta_stride = struct.unpack_from("<II", payload, start)
    assert not delta_stride
    return payload[start + 8:start + 8 + size]


class Commands(ToolCase):
    def capture_program(self, *command: str | Path) -> None:
        self.run_tool("capture", "--frames", "1", "--save-shaders", "src", "-o", "app.capture", "--",
                      *map(str, command))
        self.write_file("frame.rdc", read_first_frame(Path("app.capture")))

    def verify_directory(self, directory: str, status: int) -> dict[str, str]:
        """Returns the verdict on each replaced program."""
        process = self.run_tool("verify", "--format=json", "frame.rdc", directory, status=status)
        report = json.loads(process.stdout)
        self.assertEqual(report["verdict"], "different" if status else "same")
        programs = report["measurements"][0]["programs"]
        return {program["name"]: program["verdict"] for program in programs if program["changed"]}

    def test_verify_accepts_optimized_glsl_and_rejects_a_wrong_shader(self) -> None:
        self.capture_program(PROGRAMS / "gl-program", "gl")
        self.run_tool("optimize", "--always-emit", "-o", "out", "src")
        self.assertEqual(len(self.verify_directory("out", status=0)), 2)

        source = next(path for path in Path("src").glob("*.frag") if b"Material" in path.read_bytes())
        self.write_file(f"out/{source.name}", source.read_bytes().replace(b"* one", b"* one * 0.95"))
        verdicts = self.verify_directory("out", status=1)
        self.assertEqual([name for name in verdicts if verdicts[name] == "different"], [source.stem])

    def test_frame_bench_verifies_and_times_spirv(self) -> None:
        shaders = [PROGRAMS / f"{name}.spv" for name in ["rectangle.vert", "texture.frag", "block.frag"]]
        self.capture_program(PROGRAMS / "vulkan-program", *shaders)
        self.run_command(str(ROOT / "bench/frame-bench"), "--shaderhone", TOOL, "--duration", "0.01",
                         "--json", "results.json", "frame.rdc")
        result = json.loads(Path("results.json").read_text())["frame"]
        for optimizer in ["shaderhone", "spirv-opt"]:
            self.assertEqual(result[optimizer]["failures"], {})
            self.assertEqual(result[optimizer]["verify"]["verdict"], "same")
            self.assertGreater(result[optimizer]["bench"]["time"]["before"]["median"], 0)
        self.assertTrue(any(program["changed"] for program in result["spirv-opt"]["verify"]["programs"]))


if __name__ == "__main__":
    os.environ["SHADERHONE_RENDERER"] = "software"
    run_tests()
