"""-D and #include take effect in every output, also in those that are not regenerated."""

import shutil
from pathlib import Path

from tool_case import DIFFUSE, HEAD, LIT_MAIN, PLAIN, ToolCase, run_tests

TINTED = """// The tint of a decal.
#version 330
#extension GL_GOOGLE_include_directive : require
#include "inc/tint.glsl"
out vec4 color;
void main()
{
#ifdef TINTED
    color = get_tint();  // the permutation
#else
    color = vec4(0.5);
#endif
}
"""
TINT = "/* Shared. */\nvec4 get_tint() { return vec4(LEVEL); }\n"
LIT_HLSL = """float4 main(float3 n : NORMAL, float3 l : TEXCOORD0) : SV_Target
{
#ifdef UNLIT
    return 0.625;
#else
    return dot(normalize(n), normalize(l));
#endif
}
"""


class ResolvedSources(ToolCase):
    def preprocess_output(self, path: str, *options: str) -> str:
        """Checks that the file compiles by itself, and returns its preprocessed text."""
        language = ["-D", "-e", "main", "-S", "frag"] if path.endswith(".hlsl") else []
        self.assertNotIn("#include", Path(path).read_text(errors="replace"))
        self.run_command("glslangValidator", *language, *options, *(["-V"] if language else []), path)
        return self.run_command("glslangValidator", "-E", *language, *options, path).stdout

    def test_a_permutation_without_gain_keeps_its_layout(self) -> None:
        self.write_file("src/a.frag", TINTED)
        self.write_file("src/inc/tint.glsl", TINT)
        process = self.run_tool("optimize", "-DTINTED", "-DLEVEL=0.25", "-DUNUSED", "-o", "out/", "src")
        self.assertEqual(process.stderr, "")
        self.assertEqual(Path("out/a.frag").read_text(), TINTED.replace(
            '#extension GL_GOOGLE_include_directive : require\n#include "inc/tint.glsl"\n',
            f"#undef TINTED\n#define TINTED 1\n#undef LEVEL\n#define LEVEL 0.25\n\n{TINT}\n"))
        self.assertIn("color = get_tint", self.preprocess_output("out/a.frag"))

    def test_encodings_and_line_ends_give_the_same_output(self) -> None:
        outputs = set()
        forms = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("ascii", "\r")]
        for encoding, line_end in forms:
            self.write_file("a.frag", TINTED.replace("\n", line_end).encode(encoding))
            self.write_file("inc/tint.glsl", TINT.replace("\n", line_end).encode(encoding))
            self.run_tool("optimize", "-DLEVEL=0.25", "-o", "out.frag", "a.frag")
            outputs.add(Path("out.frag").read_bytes())
        self.assertEqual(len(outputs), 1)

    def test_an_unused_macro_does_not_change_the_output(self) -> None:
        raw = b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode() + b"// RED includes nothing"
        self.write_file("a.frag", raw)
        self.run_tool("optimize", "-DRED=0.5", "-o", "b.frag", "a.frag")
        self.assertEqual(Path("b.frag").read_bytes(), raw)

    def test_a_shader_that_passes_through_is_resolved(self) -> None:
        self.write_file("a.frag", HEAD + '#include "main.glsl"\n')
        self.write_file("main.glsl",
                        "void main() { gl_FragColor = vec4(float(gl_MaxDrawBuffers) * LEVEL); }\n")
        self.assertIn("[pass-through]",
                      self.run_tool("optimize", "-DLEVEL=0.25", "-o", "out/", "a.frag").stderr)
        self.assertIn("* 0.25", self.preprocess_output("out/a.frag"))

    def test_a_shader_that_times_out_is_resolved(self) -> None:
        calls = "".join(f"float f{i + 1}(float x) {{ return f{i}(x) * f{i}(x + 1.0); }}\n" for i in range(15))
        self.write_file("calls.glsl", "float f0(float x) { return sin(x * LEVEL); }\n" + calls)
        self.write_file("a.frag", HEAD + '#include "calls.glsl"\n'
                        "void main() { gl_FragColor = vec4(f15(gl_FragCoord.x)); }\n")
        process = self.run_tool("optimize", "--time-limit", "0.2", "-DLEVEL=0.25", "-o", "out/", "a.frag",
                                provokes_defect=True)
        self.assertRegex(process.stderr, "warning: left unchanged: optimizing exceeded the time limit")
        self.assertIn("x * 0.25", self.preprocess_output("out/a.frag"))

    def test_driver_macros_still_select_among_includes(self) -> None:
        self.write_file("a.frag", '#ifdef GL_ES\nprecision highp float;\n#include "es.glsl"\n'
                        '#else\n#include "desktop.glsl"\n#endif\n' + LIT_MAIN)
        self.write_file("es.glsl", DIFFUSE)
        self.write_file("desktop.glsl", "float diffuse(vec3 n, vec3 l) { return LEVEL; }\n")
        self.run_tool("optimize", "-DLEVEL=0.25", "--depfile", "a.d", "-o", "out/", "a.frag")
        self.assertIn("inversesqrt", self.preprocess_output("out/a.frag"))
        self.assertIn("return 0.25", self.preprocess_output("out/a.frag", "-d"))
        self.assertIn("desktop.glsl", Path("a.d").read_text())

    def test_a_wrapper_includes_the_source_of_its_sibling(self) -> None:
        self.write_file("src/a.frag.hlsl", LIT_HLSL)
        self.write_file("src/b.frag.hlsl", '#define UNLIT\n#include "a.frag.hlsl"\n')
        shutil.copytree("src", "copy")
        self.run_tool("optimize", "-o", "out", "src")
        self.run_tool("optimize", "-j1", "--in-place", "copy")
        for directory in ["out", "copy"]:
            self.assertIn("rsqrt", self.preprocess_output(f"{directory}/a.frag.hlsl"))
            self.assertIn("return 0.625", self.preprocess_output(f"{directory}/b.frag.hlsl"))

    def test_an_entry_point_without_gain_is_resolved_beside_one_with_gain(self) -> None:
        self.write_file("plain.hlsl", "float4 PlainPS() : SV_Target { return LEVEL; }\n")
        self.write_file("a.hlsl", '#include "plain.hlsl"\n' + LIT_HLSL)
        self.run_tool("optimize", "-DLEVEL=0.25", "-o", "out/", "a.hlsl:PlainPS", "a.hlsl:main:frag")
        text = self.preprocess_output("out/a.hlsl")
        self.assertIn("rsqrt", text)
        self.assertIn("return 0.25", text)

    def test_a_condition_that_compilers_disagree_on_stays_in_the_text(self) -> None:
        source = HEAD + "#if (1 << 31) > 0\n#endif\n" + DIFFUSE + LIT_MAIN
        self.write_file("a.frag", source)
        process = self.run_tool("optimize", "-o", "-", "a.frag")
        self.assertRegex(process.stderr, r"^a\.frag:3: warning: left unchanged: compilers disagree")
        self.assertEqual(process.stdout, source)


run_tests()
