"""Which files are read and written, and that none is lost or partially written."""

import json
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

from tool_case import (
    BROKEN, DIFFUSE, HEAD, HOISTABLE, LIT, LIT_BY_INCLUDE, LIT_VERTEX, PLAIN, TOOL, ToolCase, run_tests,
)


def read_directory(directory: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


class Outputs(ToolCase):
    def test_an_optimized_shader_is_written_and_summarized(self) -> None:
        self.write_file("a.frag", LIT)
        summary = self.run_tool("optimize", "-o", "new/directory/", "a.frag").stdout
        self.assertRegex(summary, r"^a\.frag: cost [\d.]+ -> [\d.]+ \(estimated [\d.]+x\).*normalize-dot")
        self.assertIn("shaderhone bench", summary.splitlines()[-1])
        self.assertIn("inversesqrt", Path("new/directory/a.frag").read_text())

    def test_without_gain_the_output_is_byte_identical(self) -> None:
        raw = b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode() + b"// caf\xe9"
        self.write_file("My Shader.FRAG", raw)
        self.run_tool("optimize", "-o", "b.frag", "My Shader.FRAG")
        self.assertEqual(Path("b.frag").read_bytes(), raw)

    def test_standard_output_contains_only_the_shader(self) -> None:
        self.assertEqual(self.run_tool("optimize", "--stage", "frag", "-o", "-", "-", input=PLAIN).stdout,
                         PLAIN)

    def test_a_failure_keeps_the_old_output_and_stops_no_other_file(self) -> None:
        self.write_file("bad.frag", BROKEN)
        self.write_file("good.frag", PLAIN)
        self.write_file("out/bad.frag", "old")
        errors = self.run_tool("optimize", "-o", "out", "bad.frag", "gone.frag", "good.frag", status=1).stderr
        self.assertRegex(errors, r"^bad\.frag:3: error: .*missing.* \[compile\]\n(.*\n)*gone\.frag:1: error")
        self.assertEqual(read_directory("out"), {"bad.frag": b"old", "good.frag": PLAIN.encode()})

    def test_an_error_in_an_include_names_its_line(self) -> None:
        self.write_file("src/a.frag", LIT_BY_INCLUDE)
        self.write_file("src/diffuse.glsl", DIFFUSE.replace("(l)", "(missing)"))
        self.assertRegex(self.run_tool("check", "src/a.frag", status=1).stderr,
                         r"^src/diffuse\.glsl:3: error")

    def test_inputs_are_not_overwritten_under_any_name(self) -> None:
        self.write_file("a.frag", LIT_BY_INCLUDE)
        self.write_file("diffuse.glsl", DIFFUSE)
        self.write_file("facts", "")
        os.symlink("a.frag", "link.frag")
        before = read_directory(".")
        for arguments in ["-o .", "-o link.frag", "--facts facts -o facts", "-o b.frag --depfile a.frag"]:
            self.assertIn("would overwrite",
                          self.run_tool("optimize", *arguments.split(), "a.frag", status=2).stderr)
        self.assertIn("would overwrite", self.run_tool("check", "-o", "a.frag", "a.frag", status=2).stderr)
        for arguments in ["optimize -o diffuse.glsl", "check -o diffuse.glsl"]:
            self.assertIn("would overwrite", self.run_tool(*arguments.split(), "a.frag", status=1).stderr)
        self.assertEqual(read_directory("."), before)

    def test_in_place_keeps_the_mode_and_the_link(self) -> None:
        self.write_file("real/a.frag", LIT).chmod(0o640)
        os.symlink("real/a.frag", "a.frag")
        self.run_tool("optimize", "--in-place", "a.frag")
        self.assertTrue(Path("a.frag").is_symlink())
        self.assertIn("inversesqrt", Path("real/a.frag").read_text())
        self.assertEqual(Path("real/a.frag").stat().st_mode & 0o777, 0o640)

    def test_two_inputs_cannot_share_an_output(self) -> None:
        self.write_file("x/a.frag", PLAIN)
        self.write_file("y/a.frag", LIT)
        self.assertIn("both", self.run_tool("optimize", "-o", "out", "x/a.frag", "y/a.frag", status=2).stderr)
        self.assertFalse(Path("out").exists())

    def test_an_unchanged_output_is_not_touched(self) -> None:
        self.write_file("a.frag", LIT)
        self.run_tool("optimize", "-o", "b.frag", "a.frag")
        os.utime("b.frag", (1000, 1000))
        self.run_tool("optimize", "-o", "b.frag", "a.frag")
        self.assertEqual(Path("b.frag").stat().st_mtime, 1000)

    def test_outputs_do_not_depend_on_paths_or_worker_count(self) -> None:
        for number in range(6):
            self.write_file(f"in/{number}.frag", HOISTABLE if number % 2 else LIT_BY_INCLUDE)
        self.write_file("in/diffuse.glsl", DIFFUSE)
        first = self.run_tool("optimize", "--host", "-j1", "-o", "one", "in").stdout
        self.assertEqual(self.run_tool("optimize", "--host", "-j3", "-o", "three", "in").stdout, first)
        self.run_tool("optimize", "--host", "--in-process", "-o", os.path.abspath("far"),
                      os.path.abspath("in"))
        self.assertEqual(read_directory("one"), read_directory("three"))
        self.assertEqual(read_directory("one"), read_directory("far"))

    def test_a_translation_keeps_its_name_without_rename(self) -> None:
        self.write_file("a.frag", LIT)
        self.write_file("a.vert", LIT_VERTEX)
        self.run_tool("optimize", "--emit", "hlsl", "-o", "hlsl", "a.vert", "a.frag")
        self.assert_files("hlsl", "a.vert", "a.frag")
        self.assertIn("SV_Target", Path("hlsl/a.frag").read_text())
        self.run_tool("optimize", "--emit", "spirv", "--rename", "-o", "spv", "a.vert", "a.frag")
        self.assert_files("spv", "a.vert.spv", "a.frag.spv")
        self.run_tool("optimize", "--emit", "glsl", "--emit-version", "300es", "--rename", "-o", "glsl",
                      "spv")
        self.assertRegex(Path("glsl/a.frag").read_text(), "^#version 300 es")

    def test_reorder_position_keeps_a_hashed_varying_exact(self) -> None:
        self.write_file("a.vert", HEAD + """uniform mat4 P, V, M; attribute vec4 p; varying vec2 w;
void main() { vec4 world = V * M * p; w = world.xy; gl_Position = P * world; }""")
        self.write_file("a.frag", HEAD + """varying vec2 w;
void main() { gl_FragColor = vec4(fract(sin(dot(w, vec2(12.9, 78.2))) * 43758.5)); }""")
        self.write_file("a.fs", PLAIN)
        self.run_tool("optimize", "--reorder-position", "-o", "alone/", "a.vert")
        self.run_tool("optimize", "--reorder-position", "-o", "together/", "a.vert", "a.frag", "a.fs")
        self.assertNotIn("V * M", Path("alone/a.vert").read_text())
        self.assertIn("V * M", Path("together/a.vert").read_text())

    def test_an_hlsl_syntax_error_names_the_expected_token(self) -> None:
        self.write_file("a.frag.hlsl", "float4 main() : SV_Target { return 1 }")
        self.assertIn(":1: error: expected ';'", self.run_tool("check", "a.frag.hlsl", status=1).stderr)

    def test_entry_points_of_one_file_give_one_output(self) -> None:
        self.write_file("a.hlsl", """float4 VSMain(float4 p : POSITION) : SV_Position { return p; }
float4 shade(float3 n : A, float3 l : B) : SV_Target { return dot(normalize(n), normalize(l)); }
float4 PS_other(float3 n : A, float3 l : B) : SV_Target { return dot(normalize(n), normalize(l)) + 1; }
""")
        arguments = "optimize --format json -o out/ a.hlsl:VSMain a.hlsl:shade:frag a.hlsl:PS_other"
        shaders = json.loads(self.run_tool(*arguments.split()).stdout)["shaders"]
        self.assertEqual([(row["stage"], row["changed"]) for row in shaders],
                         [("vert", False), ("frag", True), ("frag", True)])
        self.assert_files("out", "a.hlsl")
        self.assertEqual(Path("out/a.hlsl").read_text().count("rsqrt("), 2)
        self.assertIn("VSMain", Path("out/a.hlsl").read_text())
        self.assertIn("stage", self.run_tool("optimize", "-o", "out/", "a.hlsl:shade", status=1).stderr)


class Batches(ToolCase):
    def test_a_directory_keeps_its_structure(self) -> None:
        for name in ["in/a.frag", "in/deep/er/b.frag.glsl", "in/.hidden/c.frag", "in/common.glsl", "in/x.cs"]:
            self.write_file(name, PLAIN)
        os.symlink("..", "in/deep/loop")
        for _ in range(2):
            self.run_tool("optimize", "-o", "in/out", "in")
            self.assert_files("in/out", "a.frag", "deep/er/b.frag.glsl")

    def test_no_task_is_lost_when_threads_sort_them_by_version(self) -> None:
        versions = ["100", "110", "100", "120", "110", "100", "120", "120"]
        for number, version in enumerate(versions):
            self.write_file(f"in/{number}.vert",
                            f"#version {version}\nvoid main() {{ gl_Position = vec4(1); }}\n")
        for jobs in ["-j2", "-j5"]:
            lines = self.run_tool("optimize", jobs, "-o", "out", "in").stdout.splitlines()
            self.assertEqual([line.split(":")[0] for line in lines], [f"in/{n}.vert" for n in range(8)])

    def test_a_directory_without_shaders_is_an_error(self) -> None:
        self.write_file("in/notes.txt", "")
        self.assertIn("no shaders", self.run_tool("optimize", "-o", "out", "in", status=1).stderr)

    def test_each_job_of_a_list_has_its_own_options(self) -> None:
        self.write_file("my shader.frag",
                        HEAD + "void main() { gl_FragColor = vec4(RED, GREEN, 0.0, 1.0); }\n")
        self.write_file("jobs", "\ufeff# permutations\r\n\r\n"
                        '-DRED=0.25 -o out/a.frag "my shader.frag"\r\n'
                        "\t-D 'RED=(0.5 + 0.25)' -o out/b.frag 'my shader.frag' # the last")
        self.run_tool("optimize", "--always-emit", "-DGREEN=0.5", "@jobs")
        self.assertIn("vec4(0.25, 0.5,", Path("out/a.frag").read_text())
        self.assertIn("vec4(0.75, 0.5,", Path("out/b.frag").read_text())

    def test_an_invalid_job_reports_its_line_before_any_job_runs(self) -> None:
        self.write_file("a.frag", PLAIN)
        for line in ["--exatc a.frag", "-o 'open a.frag", "-j2 a.frag", "@jobs", "-o out/a.frag a.frag"]:
            self.write_file("jobs", f"-o out/ a.frag\n\n{line}\n")
            self.assertRegex(self.run_tool("optimize", "@jobs", status=2).stderr, "^jobs:3: error: ")
        self.write_file("jobs", "-o out/ a.frag".encode("utf-16"))
        self.assertIn("UTF-8", self.run_tool("optimize", "@jobs", status=2).stderr)
        self.assertFalse(Path("out").exists())

    def test_progress_shows_only_on_a_terminal(self) -> None:
        self.write_file("in/a.frag", PLAIN)
        self.write_file("in/b.frag", PLAIN)
        self.assertEqual(self.run_tool("optimize", "-o", "out", "in").stderr, "")
        master, terminal = pty.openpty()
        subprocess.run([TOOL, "optimize", "-o", "out", "in"], stdout=terminal, stderr=terminal, check=True)
        self.assertIn(b"[1/2]", os.read(master, 4096))

    def test_a_fact_is_unmatched_only_if_no_program_matches_it(self) -> None:
        self.write_file("in/a.frag", HOISTABLE)
        self.write_file("in/b.frag", PLAIN)
        self.write_file("facts", "uniform angle range 1 2\nuniform absent range 0 1\n")
        arguments = ["optimize", "--facts", "facts", "in", "-o"]
        self.assertRegex(self.run_tool(*arguments, "out").stderr, r"^facts:2: note: .*absent.*\n$")
        self.assertRegex(self.run_tool(*arguments, "strict", "--strict-facts", status=1).stderr,
                         "^facts:2: error")
        self.assertFalse(Path("strict").exists())
        self.write_file("facts", "uniform angle range 1 2\n")
        self.run_tool(*arguments, "strict", "--strict-facts")
        self.assert_files("strict", "a.frag", "b.frag")


class HostFiles(ToolCase):
    def test_names_follow_the_stem_and_the_output(self) -> None:
        for name, text in {"a.vert": LIT_VERTEX, "a.frag": LIT, "lone.frag": HOISTABLE}.items():
            self.write_file(name, text)
        self.run_tool("optimize", "--host", "-o", "out", "a.vert", "lone.frag", "a.frag")
        self.assert_files("out", *"a.vert a.frag a.json a.h lone.frag lone.frag.json lone.frag.h".split())
        self.run_tool("optimize", "--host", "--host-language", "js", "-o", "web/fog.frag", "lone.frag")
        self.assert_files("web", "fog.frag", "fog.frag.json", "fog.frag.js")

    def test_an_ambiguous_api_comes_from_the_program_or_is_an_error(self) -> None:
        self.write_file("a.vert", """#version 310 es
layout(location = 0) in vec4 position;
void main() { gl_Position = position; }
""")
        self.write_file("a.frag", """#version 310 es
layout(push_constant) uniform Block { highp vec4 tint; };
layout(location = 0) out highp vec4 color;
void main() { color = tint; }
""")
        self.assertIn("--api", self.run_tool("optimize", "--host", "-o", "out/", "a.vert", status=1).stderr)
        self.run_tool("optimize", "--host", "-o", "out", "a.vert", "a.frag")

    def test_only_generated_files_are_replaced(self) -> None:
        self.write_file("a.frag", HOISTABLE)
        self.write_file("out/a.frag.h", "int mine;\n")
        arguments = ["optimize", "--host", "-o", "out", "a.frag"]
        self.assertIn("not generated by", self.run_tool(*arguments, status=1).stderr)
        self.assertEqual(read_directory("out"), {"a.frag.h": b"int mine;\n"})
        os.remove("out/a.frag.h")
        self.run_tool(*arguments)
        self.write_file("a.frag", PLAIN)
        self.run_tool(*arguments)
        self.assertNotIn("angle", Path("out/a.frag.h").read_text())

    def test_eval_computes_the_derived_uniforms(self) -> None:
        self.write_file("a.frag", HOISTABLE)
        self.assertIn("angle", self.run_tool("optimize", "--host", "-o", "out/", "a.frag").stdout)
        numbers = self.run_tool("eval", "out/a.frag.json", "-", input="angle 4\n").stdout.split()[1:]
        self.assertIn(-0.3784, [round(float(number), 4) for number in numbers])
        self.write_file("values", "angle x\n")
        self.assertRegex(self.run_tool("eval", "out/a.frag.json", "values", status=1).stderr,
                         "^values:1: error")
        self.assertRegex(self.run_tool("eval", "a.frag", "values", status=1).stderr, r"^a\.frag:1: error")

    def test_programs_can_share_one_packing(self) -> None:
        head = HEAD + "attribute vec3 position;\nattribute vec2 uv0, uv1, uv2;\nvarying vec4 uv;\n"
        for name, value in {"color": "uv0, uv1 + uv2", "depth": "uv2, uv1"}.items():
            body = f"void main() {{ uv = vec4({value}); gl_Position = vec4(position, 1.0); }}\n"
            self.write_file(f"in/{name}.vert", head + body)

        def read_layout(directory: str, name: str) -> object:
            return json.loads(Path(directory, f"{name}.vert.json").read_text())["vertex_layout"]

        arguments = ["optimize", "--host", "--pack-attributes", "-o"]
        self.run_tool(*arguments, "own", "in")
        self.run_tool(*arguments, "shared", "--share-packing", "in")
        self.run_tool(*arguments, "given/", "--packing", "own/color.vert.json", "in/depth.vert")
        self.assertNotEqual(read_layout("own", "color"), read_layout("own", "depth"))
        self.assertEqual(read_layout("shared", "color"), read_layout("shared", "depth"))
        self.assertEqual(read_layout("own", "color"), read_layout("given", "depth"))


class Failures(ToolCase):
    def test_a_full_disk_keeps_every_old_file(self) -> None:
        self.write_file("a.frag", PLAIN)
        self.run_tool("optimize", "--host", "-o", "out/", "a.frag")
        before = read_directory("out")
        self.write_file("a.frag", HOISTABLE)

        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        process = self.run_tool("optimize", "--host", "-o", "out/", "a.frag", status=1,
                                preexec_fn=limit_file_size)
        self.assertRegex(process.stderr, r"cannot write out/a\.frag\.(json|h)")
        self.assertEqual(read_directory("out"), before)

    def test_an_unwritable_path_is_an_error(self) -> None:
        self.write_file("a.frag", PLAIN)
        self.assertIn("cannot write",
                      self.run_tool("optimize", "-o", "a.frag/b.frag", "a.frag", status=1).stderr)
        self.assertIn("No space", self.run_tool("optimize", "-o", "/dev/full", "a.frag", status=1).stderr)
        with open("/dev/full", "wb") as full:
            process = subprocess.run([TOOL, "optimize", "-q", "-o-", "a.frag"], stdout=full, stderr=full,
                                     check=False)
        self.assertEqual(process.returncode, 1)

    def test_sigkill_leaves_no_partial_file(self) -> None:
        text = PLAIN + "//" + "x" * 200_000
        for number in range(40):
            self.write_file(f"in/{number}.frag", text)
        with subprocess.Popen([TOOL, "optimize", "-j2", "-o", "out", "in"],
                              stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            process.send_signal(signal.SIGKILL)
        self.assertEqual(set(read_directory("out").values()), {text.encode()})

    def test_a_timeout_fails_only_one_file(self) -> None:
        self.write_file("in/a.frag", HEAD + "void main() { float x = 0.0;" + "x += sin(x);\n" * 60_000 + "}")
        self.write_file("in/b.frag", PLAIN)
        errors = self.run_tool("optimize", "--always-emit", "--time-limit", "0.1", "-j1", "-o", "out", "in",
                               status=1, provokes_defect=True)
        self.assertRegex(errors.stderr, r"^in/a\.frag:1: error: .*time limit of 0\.1 seconds")
        self.assert_files("out", "b.frag")


run_tests()
