"""diff and check, and the reports in every format."""

import json
import os
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from tool_case import BROKEN, DIFFUSE, HEAD, LIT, LIT_BY_INCLUDE, PLAIN, SANITIZERS, ToolCase, run_tests

DEPTH_SHADER = """#version 300 es
precision highp float;
in float depth;
out vec4 color;
void main()
{
    color = vec4(1.0);
    gl_FragDepth = depth;COMMENT
}
"""


class HtmlPage(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.texts: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


class Diff(ToolCase):
    @unittest.skipUnless(SANITIZERS == "none", "sanitizer builds have no memory limit")
    def test_a_long_chain_of_statements_fits_the_memory_limit(self) -> None:
        for step in ["v = normalize(v.yzx * {0}.5 + q) * u[{1}].x * k;",
                     "s = dot(normalize(v * s + q), normalize(u[{1}].xyz));"]:
            steps = "\n".join(step.format(index + 1, index % 8) for index in range(300))
            self.write_file("a.frag", HEAD + f"""uniform vec4 u[8]; uniform float k; varying vec3 p, q;
void main() {{ vec3 v = p; float s = 0.0;\n{steps}\ngl_FragColor = vec4(v, s); }}\n""")
            report = self.run_tool("diff", "--memory-limit", "120", "a.frag").stderr
            self.assertIn("note:", report)
            self.assertNotIn("warning:", report)

    def test_git_and_patch_apply_the_patch_and_no_suggestion_remains(self) -> None:
        for name in ["a.frag", "my shaders/a.frag", 'quo"te.frag', "caf\u00e9.frag"]:
            for apply in (["git", "apply"], ["patch", "-p1"]):
                self.write_file(name, LIT)
                patch = self.run_tool("diff", "--exit-code", os.path.abspath(name), status=1)
                self.assertRegex(patch.stdout, "^--- ")
                self.assertIn("[normalize-dot]", patch.stderr)
                self.run_command(*apply, input=patch.stdout)
                self.assertIn("inversesqrt", Path(name).read_text())
        self.assertEqual(self.run_tool("diff", "--exit-code", "a.frag").stdout, "")

    def test_apply_keeps_line_ends(self) -> None:
        self.write_file("a.frag", LIT.replace("\n", "\r\n"))
        self.assertEqual(self.run_tool("diff", "--apply", "./a.frag").stdout, "")
        text = Path("a.frag").read_bytes()
        self.assertIn(b"inversesqrt", text)
        self.assertEqual(text.count(b"\n"), text.count(b"\r\n"))

    def test_color_is_off_in_a_pipe(self) -> None:
        self.write_file("a.frag", LIT)
        self.assertNotIn("\033", self.run_tool("diff", "a.frag").stdout)
        self.assertIn("\033[32m+", self.run_tool("diff", "--color", "always", "a.frag").stdout)

    def test_a_shared_include_is_patched_once(self) -> None:
        self.write_file("diffuse.glsl", DIFFUSE)
        self.write_file("x/a.frag", LIT_BY_INCLUDE.replace('"diffuse', '"../diffuse'))
        self.write_file("b.frag", LIT_BY_INCLUDE)
        patch = self.run_tool("diff", "x/a.frag", "b.frag").stdout
        self.assertEqual([line for line in patch.splitlines() if line[:3] == "+++"], ["+++ b/diffuse.glsl"])

    def test_an_include_is_not_patched_if_one_shader_needs_it_exact(self) -> None:
        self.write_file("diffuse.glsl", DIFFUSE)
        self.write_file("a.frag", LIT_BY_INCLUDE)
        self.write_file("b.vert", HEAD + '#include "diffuse.glsl"\nattribute vec3 p, q;\n'
                        "void main() { gl_Position = vec4(diffuse(p, q)); }\n")
        self.write_file("jobs", "a.frag\nb.vert\n")
        for inputs in (["a.frag", "b.vert"], ["@jobs"]):
            self.assertNotIn("diffuse.glsl", self.run_tool("diff", *inputs).stdout)


class Check(ToolCase):
    def get_advice(self, comment: str, *options: str) -> list[str]:
        self.write_file("a.frag", DEPTH_SHADER.replace("COMMENT", comment))
        report = json.loads(self.run_tool("check", "--format", "json", *options, "a.frag").stdout)
        return [finding["rule"] for finding in report["findings"] if finding["line"] == 8]

    def test_advice_is_disabled_by_option_or_comment(self) -> None:
        [rule] = self.get_advice("")
        text = self.run_tool("check", "--exit-code", "a.frag", status=1).stdout
        self.assertRegex(text, rf"(?m)^a\.frag:8: warning: .* \[{rule}\]\n(.*\n)?    remedy: ")
        self.assertEqual(self.get_advice("", "--disable", rule), [])
        self.assertEqual(self.get_advice(f" // shaderhone: ignore other, {rule}"), [])
        self.assertEqual(self.get_advice(" /* shaderhone: ignore */"), [])
        self.assertEqual(self.get_advice(" // shaderhone: ignore other"), [rule])
        self.assertEqual(self.get_advice(f"\n// shaderhone: ignore {rule}"), [rule])


class Formats(ToolCase):
    def test_json_contains_costs_findings_and_failures(self) -> None:
        name = os.fsdecode(b'caf\xe9 "1".frag')
        self.write_file(name, LIT)
        self.write_file("bad.frag", BROKEN)
        report = json.loads(self.run_tool("optimize", "--format=json", "-o", "out", name, "bad.frag",
                                          status=1).stdout)
        self.assertFalse(report["ok"])
        [shader] = report["shaders"]
        self.assertEqual(shader["file"], 'caf\u00e9 "1".frag')
        self.assertLess(shader["cost_after"], shader["cost_before"])
        self.assertIn(("normalize-dot", 5), [(row["rule"], row["line"]) for row in report["findings"]])
        self.assertEqual((report["messages"][0]["file"], report["messages"][0]["line"]), ("bad.frag", 3))

    def test_the_edits_in_json_and_sarif_match_the_patch(self) -> None:
        original = LIT.replace("return", "/* \u00e9 */ return")
        path = self.write_file("my shader.frag", original)
        findings = json.loads(self.run_tool("diff", "--format", "json", str(path)).stdout)["findings"]
        [run] = json.loads(self.run_tool("diff", "--format", "sarif", str(path)).stdout)["runs"]
        self.run_tool("diff", "--apply", str(path))

        data = original.encode()
        for edit in sorted((e for f in findings for e in f["edits"]), key=lambda e: -int(e["offset"])):
            data = data[:edit["offset"]] + edit["replacement"].encode() + data[edit["offset"] + edit["size"]:]
        self.assertEqual(data, path.read_bytes())

        def get_offset(region: Any, end: str) -> int:
            lines = original.splitlines(keepends=True)[:region[f"{end}Line"] - 1]
            return len("".join(lines)) + int(region[f"{end}Column"]) - 1

        changes = [c
                   for row in run["results"] for fix in row.get("fixes", []) for c in fix["artifactChanges"]]
        self.assertEqual({unquote(change["artifactLocation"]["uri"]) for change in changes}, {str(path)})
        text = original
        replacements = [replacement for change in changes for replacement in change["replacements"]]
        for row in sorted(replacements, key=lambda row: -get_offset(row["deletedRegion"], "start")):
            start, end = get_offset(row["deletedRegion"], "start"), get_offset(row["deletedRegion"], "end")
            text = text[:start] + row["insertedContent"]["text"] + text[end:]
        self.assertEqual(text, path.read_text())
        described = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        self.assertEqual({row["ruleId"] for row in run["results"]}, described)

    def test_html_ranks_files_and_escapes_text(self) -> None:
        self.write_file("in/a.frag", PLAIN)
        self.write_file("in/<i>z&amp;.frag", LIT.replace(";\n}", "; // <script>\n}"))
        self.run_tool("diff", "--format", "html", "-o", "page.html", "in/a.frag", "in/<i>z&amp;.frag")
        page = HtmlPage(Path("page.html").read_text())
        names = [text for text in page.texts if text.startswith("in/")]
        self.assertEqual(names[:2], ["in/<i>z&amp;.frag", "in/a.frag"])
        self.assertLessEqual({"old", "new", "bar after"},
                             {attributes.get("class") for _, attributes in page.tags})
        self.assertFalse({"script", "i", "link", "img"} & {tag for tag, _ in page.tags})


run_tests()
