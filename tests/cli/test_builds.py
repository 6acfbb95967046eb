"""The examples for build systems, depfiles, and an installed copy."""

import os
import re
import shutil
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tool_case import DIFFUSE, HEAD, LIT, LIT_MAIN, PLAIN, ROOT, SANITIZERS, TOOL, ToolCase, run_tests

BUILD = os.environ["BUILD"]


def edit_file(path: Path, old: str, new: str) -> None:
    """Replaces `old` with `new`. Timestamps are coarse, so this waits until the mtime has advanced."""
    text, started = path.read_text().replace(old, new), time.time_ns()
    path.write_text(text)
    while path.stat().st_mtime_ns <= started:
        time.sleep(0.005)
        path.touch()


class Examples(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "examples", "my examples")
        os.chdir("my examples")
        os.environ["PATH"] = os.path.dirname(TOOL) + os.pathsep + os.environ["PATH"]

    def assert_rebuilds_exactly(self, output: str, *build: str) -> None:
        def list_rebuilt() -> list[str]:
            return sorted(re.findall(r"(lit\.\w+): (?:cost|unchanged)", self.run_command(*build).stdout))

        include = Path("shaders/include/lighting.glsl")
        self.assertEqual(list_rebuilt(), ["lit.frag", "lit.vert"])
        self.assertEqual(list_rebuilt(), [])
        edit_file(include, "0.0", "0.125")
        self.assertEqual(list_rebuilt(), ["lit.frag"])
        self.assertIn("0.125", Path(output).read_text())
        written = Path(output).stat().st_mtime_ns
        edit_file(include, "return", "/* no effect */ return")
        self.assertEqual(list_rebuilt(), ["lit.frag"])
        self.assertEqual(Path(output).stat().st_mtime_ns, written)
        self.assertEqual(list_rebuilt(), [])
        include.rename("shaders/include/renamed.glsl")
        edit_file(Path("shaders/lit.frag"), "lighting.glsl", "renamed.glsl")
        self.assertEqual(list_rebuilt(), ["lit.frag"])

    def test_meson(self) -> None:
        self.run_command("meson", "setup", "build", "meson")
        self.assert_rebuilds_exactly("build/lit.frag", "ninja", "-C", "build")

    def test_cmake(self) -> None:
        self.run_command("cmake", "-S", "cmake", "-B", "build")
        self.assert_rebuilds_exactly("build/lit.frag", "cmake", "--build", "build")

    def test_make(self) -> None:
        self.assert_rebuilds_exactly("make/out/lit.frag", "make", "-C", "make")


class Depfiles(ToolCase):
    def test_make_and_ninja_read_escaped_names(self) -> None:
        include = self.write_file("in c/#1 $x:y.glsl", DIFFUSE)
        facts = self.write_file("my facts", "")
        self.write_file("a.frag", f'{HEAD}#include "{include}"\n{LIT_MAIN}')
        step = f"'{TOOL}' optimize --facts '{facts}' --depfile b.d -o b.frag a.frag && touch b.frag"
        self.write_file("Makefile", f"b.frag:\n\t{step}\n-include b.d\n")
        self.write_file("build.ninja", f"rule step\n command = {step}\n depfile = b.d\nbuild b.frag: step\n")
        for build in ["make", "ninja"]:
            self.run_command(build)
            for changed in [include, facts]:
                self.assertNotIn("a.frag: cost", self.run_command(build).stdout)
                edit_file(changed, "", "")
                self.assertIn("a.frag: cost", self.run_command(build).stdout)

    def test_every_path_works_or_is_rejected(self) -> None:
        characters = string.punctuation.replace("/", "") + " \tä"
        names = [form.replace("X", character) for character in characters for form in ["aXb", "Xa", "aX"]]
        names += ["a\\ b", "a\\#b", "a\\:b", "a\\$b", "a: b", "a(b)", "a (x86) b", "export", ".IGNORE"]
        for reader in ["make", "ninja"]:
            accepted_count = 0
            for name in names:
                for source, output in [(name, "output"), ("plain", name)]:
                    with self.subTest(reader=reader, source=source, output=output):
                        accepted_count += self.check_depfile(reader, source, output)
            self.assertGreater(accepted_count, len(names))

    def check_depfile(self, reader: str, source: str, output: str) -> bool:
        """Returns False if the tool rejects the paths; otherwise checks that `reader` sees the dependency."""
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, source).write_text(PLAIN)
            operand = f"./{source}" if source[0] in "-@" else source
            process = subprocess.run(
                [TOOL, "optimize", "--stage", "frag", "--depfile-for", reader, "--depfile", "deps.d",
                 f"--output={output}", operand], cwd=directory, capture_output=True, text=True, check=False)
            if process.returncode:
                self.assertRegex(process.stderr, "a depfile cannot contain")
                self.assertEqual(os.listdir(directory), [source])
                return False
            escaped_output = re.sub(r"([$ :])", r"$\1", output)
            Path(directory, "build.ninja").write_text(
                "rule step\n command = REBUILD\n generator = 1\n depfile = deps.d\n"
                f"build {escaped_output}: step\n")
            Path(directory, "Makefile").write_text("include deps.d\nMakefile deps.d: ;\n%::\n\tREBUILD\n")
            build = ["make", "-rn", "--", output] if reader == "make" else ["ninja", "-nv"]
            for source_time, is_stale in [(1000, False), (3000, True)]:
                os.utime(Path(directory, source), (source_time, source_time))
                os.utime(Path(directory, output), (2000, 2000))
                self.assertEqual("REBUILD" in self.run_command(*build, cwd=directory).stdout, is_stale)
            return True

    def test_by_default_a_path_must_be_valid_for_both_tools(self) -> None:
        self.write_file("a.frag", PLAIN)
        for directory, reader in [("FOG=1", "ninja"), ("Bob's", "make")]:
            process = self.run_tool("optimize", "--depfile", "a.d", "-o", f"{directory}/", "a.frag", status=1)
            self.assertRegex(process.stderr, f"{directory}/a.frag.*--depfile-for {reader}")
            self.assert_files(".", "a.frag")


class Installation(ToolCase):
    def test_a_relocated_installation_works_for_every_client(self) -> None:
        self.run_command("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir",
                         os.path.abspath("staged"))
        prefix = Path("moved").absolute()
        next(Path("staged").rglob("bin")).parent.rename(prefix)
        libdir = next(prefix.rglob("libshaderhone.so.0")).parent
        self.assertTrue((prefix / "share/man/man1/shaderhone.1").exists())

        self.write_file("a.frag", LIT)
        environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
        tool = str(prefix / "bin/shaderhone")
        self.assertIn("inversesqrt",
                      self.run_command(tool, "optimize", "-o", "-", "a.frag", env=environment).stdout)

        self.run_command(tool, "verify", "a.frag", "a.frag", env=environment)

        if SANITIZERS == "none":
            use = "import shaderhone as s; print(s.Context().optimize([s.Source.read('a.frag')]).text)"
            packages = {"PYTHONPATH": str(next(prefix.rglob("py.typed")).parents[1])}
            self.assertIn("inversesqrt", self.run_command(sys.executable, "-c", use, env=packages).stdout)

        example = ROOT / "examples/library"
        sanitize = [] if SANITIZERS == "none" else [f"-fsanitize={SANITIZERS}"]
        flags = self.run_command("pkg-config", "--cflags", "--libs",
                                 str(libdir / "pkgconfig/shaderhone.pc")).stdout
        self.run_command("cc", *sanitize, str(example / "optimize.c"), *flags.split(), f"-Wl,-rpath,{libdir}")
        self.assertIn("inversesqrt", self.run_command("./a.out", env=environment).stdout)
        self.run_command("cmake", "-S", str(example), "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}",
                         f"-DCMAKE_C_FLAGS={''.join(sanitize)}")
        self.run_command("cmake", "--build", "build")
        self.assertIn("inversesqrt", self.run_command("build/optimize", env=environment).stdout)

    def test_the_library_exports_its_header_and_nothing_else(self) -> None:
        header = (ROOT / "driver/library/include/shaderhone.h").read_text()
        declared = set(re.findall(r"SHADERHONE_EXPORT [^;(#]*?(shaderhone_\w+)\(", header))
        listing = self.run_command("nm", "-D", "--defined-only", f"{BUILD}/driver/libshaderhone.so.0").stdout
        self.assertEqual({line.split()[-1] for line in listing.splitlines()}, declared)

    def test_the_header_compiles_alone_as_c_and_cpp(self) -> None:
        for language, standard in [("c", "c99"), ("c", "c23"), ("c++", "c++11"), ("c++", "c++23")]:
            self.run_command("cc", "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-pedantic",
                             "-Werror",
                             "-fsyntax-only", str(ROOT / "driver/library/include/shaderhone.h"))


run_tests()
