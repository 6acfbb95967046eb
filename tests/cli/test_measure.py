"""verify and bench of shaders, on the software renderers."""

import json
import math
import os
import signal
import subprocess
from pathlib import Path

from tool_case import (
    BROKEN, DIFFUSE, HEAD, HOISTABLE, LIT, LIT_BY_INCLUDE, LIT_VERTEX, TOOL, ToolCase, list_children,
    run_tests,
)

os.environ.update(SHADERHONE_RENDERER="software", LP_NUM_THREADS="0", GALLIVM_PERF="nopt")

GRADIENT = HEAD + "varying vec4 tint;\nvoid main() { gl_FragColor = tint * %s; }\n"
VULKAN = """#version 450
layout(set = 0, binding = 0) uniform Material { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = tint * %s; }
"""
LOOP = """#version 300 es
precision highp float;
in vec4 tint;
out vec4 color;
void main() {
    color = tint;
    for (int i = 0; i < %d; i++)
        color = sin(color * 1.5 + tint);
}
"""


class Verify(ToolCase):
    def get_verdicts(self, *arguments: str, status: int = 0) -> dict[str, str]:
        report = json.loads(self.run_tool("verify", "--format", "json", *arguments, status=status).stdout)
        self.assertEqual(report["ok"], status == 0)
        return {program["name"]: program["verdict"]
                for measurement in report["measurements"] for program in measurement["programs"]}

    def test_one_wrong_shader_in_a_directory_is_rejected(self) -> None:
        self.write_file("in/my lit.vert", LIT_VERTEX)
        self.write_file("in/my lit.FRAG", "\ufeff" + LIT_BY_INCLUDE.replace("\n", "\r\n"))
        self.write_file("inc/diffuse.glsl", DIFFUSE)
        self.write_file("in/post/gl.frag", GRADIENT % "GAIN")
        self.write_file("in/post/vulkan.frag", VULKAN % "GAIN")
        options = ["-Iinc", "-DGAIN=0.9"]
        self.run_tool("optimize", *options, "-o", "in/out", "in")
        expected = {"my lit": "same", "post/gl": "same", "post/vulkan": "same"}
        self.assertEqual(self.get_verdicts(*options, "in", "in/out"), expected)
        self.write_file("in/out/post/gl.frag", GRADIENT % "0.88")
        self.write_file("in/out/post/vulkan.frag", VULKAN % "0.88")
        self.assertEqual(self.get_verdicts(*options, "in", "in/out", status=1),
                         expected | {"post/gl": "different", "post/vulkan": "different"})

    def test_two_files_may_have_any_names_and_give_images(self) -> None:
        self.write_file("a.frag", GRADIENT % "1.0")
        self.write_file("b.txt", GRADIENT % "0.98")
        self.assertRegex(self.run_tool("verify", "-q", "-o", "images", "a.frag", "b.txt", status=1).stdout,
                         r"(?m)^a: different: ")
        self.assert_files("images", "a.before.png", "a.after.png", "a.difference.png")
        self.assertEqual(len({path.read_bytes() for path in Path("images").iterdir()}), 3)
        self.assertEqual(self.run_tool("verify", "-q", "--max-error", "0.03", "a.frag", "b.txt").stdout, "")

    def test_equal_sources_with_different_includes_are_compared_fully(self) -> None:
        for directory, expression in [("a", "abs(n.x)"), ("b", "n.x")]:
            self.write_file(f"{directory}/lit.frag", LIT_BY_INCLUDE)
            self.write_file(f"{directory}/diffuse.glsl",
                            "float diffuse(vec3 n, vec3 l) { return %s; }" % expression)
        self.run_tool("verify", "a", "b", status=1)

    def test_a_missing_or_broken_shader_fails(self) -> None:
        for name in ["broken", "missing", "same"]:
            self.write_file(f"in/{name}.frag", LIT)
        self.write_file("out/broken.frag", BROKEN)
        self.write_file("out/same.frag", LIT)
        process = self.run_tool("verify", "in", "out", status=1)
        self.assertRegex(process.stderr, "in/missing.frag.*out has no such shader")
        self.assertRegex(process.stdout,
                         r"broken: different.*missing.*\nsame: same\n1 same, 1 different, 1 failed")
        Path("in/broken.frag").unlink()
        self.run_tool("verify", "in", "out", status=1)

    def test_what_cannot_be_compared_is_not_the_same(self) -> None:
        self.write_file("in/broken.frag", BROKEN)
        self.write_file("in/discard.frag", HEAD + "void main() { gl_FragColor = vec4(1); discard; }\n")
        expected = {"broken": "undrawable", "discard": "invisible"}
        self.assertEqual(self.get_verdicts("in", "in", status=1), expected)
        self.write_file("in/lit.frag", LIT)
        self.assertEqual(self.get_verdicts("in", "in"), expected | {"lit": "same"})

    def test_manifests_give_the_derived_uniforms(self) -> None:
        self.write_file("a.frag", HOISTABLE)
        self.run_tool("optimize", "--host", "-o", "out/", "a.frag")
        self.assertEqual(self.get_verdicts("a.frag", "out"), {"a": "same"})
        Path("out/a.frag.json").unlink()
        self.run_tool("verify", "a.frag", "out", status=1)

    def test_link_brings_the_other_stages_of_a_file(self) -> None:
        self.write_file("a.vert", LIT_VERTEX)
        self.write_file("a.frag", LIT)
        self.write_file("b.vert", LIT_VERTEX.replace("normal = position", "normal = position.yzx"))
        self.write_file("b.frag", LIT)
        self.run_tool("verify", "a.frag", "b.frag")
        self.run_tool("verify", "--link", "a.frag", "b.frag", status=1)

    def test_facts_and_uniform_values_select_the_inputs(self) -> None:
        shader = HEAD + "uniform float mode;\nvoid main() { gl_FragColor = vec4(%s); }\n"
        self.write_file("a.frag", shader % "mode == 123.25 ? 1.0 : 0.5")
        self.write_file("b.frag", shader % "0.5")
        self.write_file("a.uniforms", "\ufeffmode 123.25\r\n")
        self.assertIn("mode 123.25", self.run_tool("verify", "-v", "a.frag", "b.frag", status=1).stdout)
        self.write_file("c.frag", shader % "mode")
        self.write_file("half.facts", "uniform mode constant 0.5\n")
        self.run_tool("verify", "c.frag", "b.frag", status=1)
        self.run_tool("verify", "--facts", "half.facts", "c.frag", "b.frag")

    def test_entry_points_and_translations_are_paired(self) -> None:
        source = "float4 PSMain(float4 tint : COLOR0) : SV_Target { return tint * %s; }\n"
        self.write_file("a.hlsl", source % "0.5")
        self.write_file("b.hlsl", source % "0.6")
        self.run_tool("verify", "a.hlsl:PSMain", "a.hlsl")
        self.run_tool("verify", "a.hlsl:PSMain", "b.hlsl", status=1)
        self.write_file("in/a.frag", VULKAN % "0.5")
        for directory, option in [("renamed", "--rename"), ("out", "--quiet")]:
            self.run_tool("optimize", "--emit", "spirv", option, "-o", directory, "in")
            self.assertEqual(self.get_verdicts("in", directory), {"a": "same"})

    def test_without_drivers_only_drawing_fails(self) -> None:
        self.write_file("in/a.frag", LIT)
        self.write_file("in/b.frag", LIT)
        self.write_file("in/vulkan.frag", VULKAN % "0.5")
        for name in ["libEGL.so.1", "libvulkan.so.1"]:
            self.write_file(f"lib/{name}", "")
        no_loaders = {"LD_LIBRARY_PATH": os.path.abspath("lib")}
        no_drivers = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/missing", "VK_ICD_FILENAMES": "/missing"}
        for variables, causes in [(no_loaders, ["libEGL", "libvulkan"]),
                                  (no_drivers, ["no OpenGL ES", "no Vulkan"])]:
            environment = os.environ | variables
            self.run_tool("optimize", "-o", "out", "in", env=environment)
            self.assertRegex(self.run_tool("verify", "in", "out", status=1, env=environment).stderr,
                             "^" + "".join(f"shaderhone: error: .*{cause}.*\n" for cause in causes) + "$")
            self.assertIn(causes[0], self.run_tool("bench", "in", status=1, env=environment).stdout)

    def test_a_crashed_worker_costs_one_program(self) -> None:
        self.write_file("in/a.frag", LOOP % 1)
        self.write_file("in/b.frag", LOOP % 1)
        with subprocess.Popen([TOOL, "bench", "--duration", "0.5", "in"], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as process:
            def find_worker() -> int:
                workers = [worker for child in list_children(process.pid) for worker in list_children(child)]
                return next((pid for pid in workers if "libEGL" in Path(f"/proc/{pid}/maps").read_text()), 0)

            os.kill(self.wait_until(find_worker), signal.SIGKILL)
            output, errors = process.communicate()
        self.assertEqual(process.returncode, 1)
        self.assertRegex(errors, r"^in/a.frag:1: error: the worker process crashed while timing")
        self.assertRegex(output, r"(?m)^b \(frag\) +[\d.]+ ms")


class Bench(ToolCase):
    def test_the_report_has_times_intervals_and_their_geometric_mean(self) -> None:
        self.write_file("in/broken.frag", BROKEN)
        self.write_file("out/broken.frag", BROKEN)
        self.write_file("in/loop.frag", LOOP % 4)
        self.write_file("out/loop.frag", LOOP % 1)
        self.write_file("in/vulkan.frag", VULKAN % "0.5")
        self.write_file("out/vulkan.frag", VULKAN % "0.5")
        arguments = ["bench", "--duration", "0.01", "in", "out"]
        report = json.loads(self.run_tool(*arguments, "--format", "json").stdout)
        broken, *programs = [measurement["programs"][0] for measurement in report["measurements"]]
        self.assertEqual((broken["verdict"], broken["time"]), ("undrawable", None))
        self.assertEqual([(program["stage"], program["changed"]) for program in programs],
                         [("frag", True), ("frag", False)])
        times = [program["time"] for program in programs]
        for estimate in [time[name] for time in times for name in ["before", "after", "speedup"]]:
            self.assertTrue(0 < estimate["low"] <= estimate["median"] <= estimate["high"], estimate)
        self.assertAlmostEqual(report["geometric_mean"],
                               math.sqrt(math.prod(time["speedup"]["median"] for time in times)))
        self.assertRegex(self.run_tool(*arguments).stdout,
                         r"(?s)^renderer: llvmpipe.*software renderer.*\ngeometric mean of 2 shaders: ")

    def test_a_second_version_that_does_not_compile_is_an_error(self) -> None:
        self.write_file("a.frag", LIT)
        self.write_file("b.frag", BROKEN)
        self.assertIn("cannot time b.frag", self.run_tool("bench", "a.frag", "b.frag", status=1).stderr)


run_tests()
