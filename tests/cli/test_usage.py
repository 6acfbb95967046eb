"""Options, help, and usage errors."""

import re

from tool_case import PLAIN, ROOT, ToolCase, run_tests


class Usage(ToolCase):
    def test_a_usage_error_names_the_cause_and_writes_nothing(self) -> None:
        self.write_file("a.frag", PLAIN)
        optimize = "optimize -o out/ a.frag"
        for arguments, message in {
            "": "no command",
            "optimise": "did you mean 'optimize'?",
            "optimize a.frag": "needs -o",
            "optimize -o out/": "no input",
            "optimize -o out/ - --stage frag": "-o must name a file",
            "check --in-place a.frag": "only for optimize",
            "eval a.json": "a manifest and a file of values",
            "explain normalise-dot": "did you mean 'normalize-dot'?",
            f"{optimize} --exatc": "did you mean '--exact'?",
            f"{optimize} --exact=1": "takes no value",
            f"{optimize} --target": "needs a value",
            f"{optimize} --target rdna": "did you mean 'rdna2'?",
            f"{optimize} --only hoist,algebar": "did you mean 'algebra'?",
            f"{optimize} --api vulcan": "did you mean 'vulkan'?",
            f"{optimize} --max-error 0": "positive number",
            f"{optimize} --max-error 1/0": "positive number",
            f"{optimize} -j x": "positive number",
            f"{optimize} -D 1X": "NAME=VALUE",
            f"{optimize} --pack-attributes": "needs --host",
            f"{optimize} --host --host-binding 3": "SET:BINDING",
            f"{optimize} --emit glsl --emit-version 999": "300es",
            f"{optimize} --apply": "only for diff",
            f"{optimize} --duration 3": "only to measuring",
            "verify a.frag": "a second shader",
            "verify . a.frag": "a.frag is not",
            "verify a.frag a.frag a.frag": "BEFORE and AFTER",
            "verify --min-psnr 30 a.frag a.frag": "does not apply to verify with shaders",
            "verify --format html a.frag a.frag": "text or json",
            "verify -o a.frag a.frag a.frag": "must name a directory",
            "verify -DX a.capture": "does not apply to verify with a capture",
            "bench -j2 a.frag": "does not apply to bench",
            "bench -D1X a.frag": "NAME=VALUE",
            "capture page.html": "needs -o",
            "capture -o a.capture": "one URL",
            "capture -o a.capture ./app level": "then a program",
            "capture -o a.capture --size 1280 page.html": "WIDTHxHEIGHT",
            "capture -o a.capture --frames 1.5 page.html": "positive integer",
            "capture -o a.capture --headless -- true": "only for a URL",
        }.items():
            with self.subTest(arguments):
                self.assertIn(message, self.run_tool(*arguments.split(), status=2).stderr)
        self.assert_files(".", "a.frag")

    def test_options_accept_compiler_style_syntax(self) -> None:
        self.write_file("inc/red.glsl", "#define RED 0.25\n")
        self.write_file("-a.frag",
                        '#include "red.glsl"\nvoid main() { gl_FragColor = vec4(RED, GREEN, BLUE, 1); }')
        arguments = "optimize -Iinc -DGREEN=0.5 -D BLUE=0.75 --api=gl --always-emit -o- -- -a.frag"
        self.assertIn("vec4(0.25, 0.5, 0.75, 1.0)", self.run_tool(*arguments.split()).stdout)

    def test_version_and_targets(self) -> None:
        self.assertRegex(self.run_tool("--version").stdout, r"^shaderhone \d+\.\d+\.\d+\n$")
        names = [line.split()[0] for line in self.run_tool("--list-targets").stdout.splitlines()]
        self.assertLessEqual({"generic", "rdna2", "mali"}, set(names))

    def test_every_option_is_in_the_man_page_and_the_docs(self) -> None:
        options = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", self.run_tool("--help").stdout)
        self.assertIn("--reorder-position", options)
        manual = self.run_tool("manual").stdout.replace("\\-", "-")
        page = (ROOT / "docs/command-line.md").read_text()
        self.assertEqual([option for option in options if option not in manual or option not in page], [])

    def test_explain_describes_one_rule(self) -> None:
        self.assertRegex(self.run_tool("explain", "normalize-dot").stdout,
                         r"^normalize-dot \(.*algebra.*\)\n +\w")

    def test_the_rule_documentation_is_current(self) -> None:
        current = self.run_tool("explain").stdout == (ROOT / "docs/rules.md").read_text()
        self.assertTrue(current, "run: shaderhone explain >docs/rules.md")


run_tests()
