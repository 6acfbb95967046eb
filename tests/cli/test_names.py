"""User-supplied names must match something, and generated names must not collide."""

from pathlib import Path

from tool_case import HEAD, HOISTABLE, LIT, LIT_VERTEX, PLAIN, ToolCase, run_tests

CAPTURING_VERTEX = """#version 330
in vec4 position;
out vec3 velocity, unwritten;
out float weights[2];
out Particle { float age; } particle;
out Nameless { float mass; };
void main()
{
    gl_Position = position;
    velocity = position.xyz * 0.99;
    weights[0] = weights[1] = particle.age = mass = position.w;
}
"""
SCALED = HEAD + "uniform float gain;\nvarying vec4 tint;\nvoid main() { gl_FragColor = tint * gain; }\n"


class KeepNames(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        self.write_file("in/a.vert", LIT_VERTEX)
        self.write_file("in/a.frag", LIT)
        self.write_file("in/b.vert", CAPTURING_VERTEX)
        self.write_file("in/b.frag", "#version 330\nout vec4 color;\nvoid main() { color = vec4(1.0); }\n")

    def test_a_name_may_match_in_one_program_of_the_run(self) -> None:
        names = "velocity,unwritten,weights[1],Particle.age,mass,gl_Position,gl_NextBuffer,normal"
        self.assertEqual(self.run_tool("optimize", "--link", "--keep", names, "-o", "out", "in").stderr, "")
        self.assertIn("0.99", Path("out/b.vert").read_text())

    def test_a_name_that_matches_nothing_fails_the_run(self) -> None:
        for inputs in [["in"], ["in/b.vert", "in/b.frag"]]:
            for name in ["Velocity", "color", "position"]:
                errors = self.run_tool("optimize", "-q", "--link", "--keep", f"mass,{name}", "-o", "out",
                                       *inputs,
                                       status=1).stderr
                self.assertRegex(errors, rf"^[^\n]*error: --keep names '{name}'.*\[unmatched-keep\]\n$")
                self.assertFalse(Path("out").exists())

    def test_allow_unmatched_makes_it_a_note(self) -> None:
        process = self.run_tool("optimize", "--link", "--keep", "other", "--allow-unmatched", "-o", "out",
                                "in")
        self.assertRegex(process.stderr, r"^[^\n]*note: --keep names 'other'.*\n$")


class ProgramLines(ToolCase):
    def test_any_stem_can_be_named(self) -> None:
        stems = {"wäter": "wäter", "水": "other,水 # comment", "pass#2": "pass#2", "two  spaces": "two  spaces",
                 "a,b": "a,b", "c, d #1": '"c, d #1",other // comment', 'q"uote*': '"q""uote*"'}
        for stem in [*stems, "pass", 'q"uoted']:
            self.write_file(f"in/{stem}.frag", SCALED)
        self.write_file("facts",
                        "".join(f"program {line}\nuniform gain constant 1\n" for line in stems.values()))
        self.run_tool("optimize", "--strict-facts", "--facts", "facts", "-o", "out", "in")
        specialized = {path.stem for path in Path("out").iterdir() if path.read_text() != SCALED}
        self.assertEqual(specialized, set(stems))

    def test_a_strict_line_must_match_a_program_of_the_run(self) -> None:
        self.write_file("in/water.frag", SCALED)
        self.write_file("in/fire.frag", SCALED)
        self.write_file("facts",
                        "program water\nuniform gain constant 1\nprogram fier\nuniform gain constant 2\n")
        for inputs in ["in", "in/water.frag"]:
            process = self.run_tool("optimize", "--strict-facts", "--facts", "facts", "-o", "out/", inputs,
                                    status=1)
            self.assertEqual(process.stderr,
                             "facts:3: error: nothing matches 'program fier' [unmatched-fact]\n")
            self.assertFalse(Path("out").exists())
        self.assertEqual(self.run_tool("optimize", "--facts", "facts", "-o", "out", "in").stderr, "")


class HostSymbols(ToolCase):
    def compile_together(self, body: str, status: int = 0) -> str:
        includes = "".join(f'#include "{path}"\n' for path in sorted(Path("out").rglob("*.h")))
        self.write_file("use.c", includes * 2 + body)
        return self.run_command("cc", "-fsyntax-only", "use.c", status=status).stderr

    def test_the_headers_of_one_run_have_distinct_prefixes(self) -> None:
        prefixes = {"day/sky": "day_sky_2", "night/sky": "night_sky", "sky": "sky", "day_sky": "day_sky",
                    "a-b": "a_b", "a_b": "a_b_2", "ä": "xc3xa4", "ö": "xc3xb6"}
        uses = ""
        for index, (stem, prefix) in enumerate(prefixes.items()):
            self.write_file(f"in/{stem}.frag", HOISTABLE.replace("angle", f"angle{index}"))
            uses += f"{prefix}_frag_uniforms uniforms{index} = {{.angle{index} = 1}};\n"
        self.run_tool("optimize", "--host", "-o", "out", "in")
        suffixes = [".frag", ".frag.h", ".frag.json"]
        self.assert_files("out", *(stem + suffix for stem in prefixes for suffix in suffixes))
        self.compile_together(uses)

    def test_the_permutations_of_a_job_list_have_distinct_prefixes(self) -> None:
        self.write_file("sky.frag", HOISTABLE)
        self.write_file("jobs", "-Dangle=sun -o out/day/ sky.frag\n-Dangle=moon -o out/night/ sky.frag\n")
        self.run_tool("optimize", "--host", "@jobs")
        self.compile_together("day_sky_frag_uniforms a = {.sun = 1};\n"
                              "night_sky_frag_uniforms b = {.moon = 1};\n")

    def test_a_header_from_another_run_is_never_skipped_silently(self) -> None:
        self.write_file("sky.frag", HOISTABLE)
        self.run_tool("optimize", "--host", "-Dangle=sun", "-o", "out/day/", "sky.frag")
        self.run_tool("optimize", "--host", "-Dangle=moon", "-o", "out/night/", "sky.frag")
        self.assertIn("Another generated header has the prefix sky_frag", self.compile_together("", status=1))


class IgnoredOptions(ToolCase):
    def test_an_option_without_effect_is_a_usage_error(self) -> None:
        self.write_file("a.frag", PLAIN)
        for options, message in [
            ("--keep a", "--keep needs --link"), ("--vertex-ratio 2", "--vertex-ratio needs --link"),
            ("--depfile-target a", "need --depfile"), ("--in-process --time-limit 1", "cannot enforce"),
            ("--max-error 0", "positive number"), ("-j1.5", "positive integer"), ("-DUSE-FOG", "NAME=VALUE"),
            ("-DFOG:0", "NAME=VALUE"),
        ]:
            self.assertIn(message,
                          self.run_tool("optimize", *options.split(), "-o-", "a.frag", status=2).stderr)


run_tests()
