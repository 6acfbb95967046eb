"""Records pages in Chromium, and replays them through the command line."""

import functools
import gzip
import http.server
import json
import os
import queue
import shutil
import signal
import subprocess
import threading
import unittest.mock
from pathlib import Path
from typing import Any

from tool_case import ToolCase, run_tests

PAGES = Path(__file__).resolve().parent / "pages"
FIXTURE = PAGES.parent / "version1.capture"
CHROMIUM = shutil.which("chromium") or "chromium"
HEADER_SIZE = 16
SCENE_HEAD = '<!doctype html><canvas></canvas><script src="scene.js"></script>'


class PageHandler(http.server.SimpleHTTPRequestHandler):
    posts: "queue.Queue[bytes]"

    def do_POST(self) -> None:
        self.posts.put(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


class CaptureTest(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(PAGES, "pages")
        PageHandler.posts = queue.Queue()
        handler = functools.partial(PageHandler, directory=os.path.abspath("pages"))
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def get_url(self, page: str) -> str:
        return f"http://127.0.0.1:{self.server.server_port}/{page}"

    def capture_page(self, page: str, *options: str, status: int = 0) -> str:
        arguments = ["--headless", "--frames", "1", "--duration", "0.5", *options, "-o", "a.capture"]
        process = self.run_tool("capture", *arguments, self.get_url(page), status=status)
        self.assertEqual(Path("a.capture").exists(), status == 0)
        return process.stdout + process.stderr

    def measure(self, *arguments: str, status: int = 0) -> Any:
        report = self.run_tool(*arguments, "--format", "json", status=status).stdout
        return json.loads(report)["measurements"][0]

    def assert_exact_replay(self, frame_count: int = 1, max_error: float = 0) -> None:
        frames = self.measure("verify", "a.capture")["frames"]
        self.assertEqual(len(frames), frame_count)
        for frame in frames:
            self.assertLessEqual(frame["difference"]["max_error"], max_error)

    def check_features(self, query: str, case_count: int) -> None:
        self.capture_page(f"features.html?{query}")
        report = json.loads(PageHandler.posts.queue[-1])
        self.assertEqual((report["caseCount"], report["failures"]), (case_count, []))
        self.assert_exact_replay()
        payload = gzip.decompress(Path("a.capture").read_bytes()[HEADER_SIZE:])
        commands = json.loads(payload[8:8 + int.from_bytes(payload[:4], "little")])["frames"][0]["commands"]
        self.assertFalse([call for call in commands if call[0] == "bindBufferRange" and call[4] % 256])
        programs = self.measure("bench", "--duration", "0.01", "a.capture")["programs"]
        self.assertNotIn(None, [program["pixels"] for program in programs])

    def test_webgl_1(self) -> None:
        self.check_features("version=1&antialias", 31)

    def test_webgl_2(self) -> None:
        self.check_features("version=2", 56)

    def test_webgl_2_with_antialiasing_and_indexed_blending(self) -> None:
        self.check_features("version=2&antialias", 56)

    def test_named_browser_with_an_extension_that_the_driver_lacks(self) -> None:
        browser = self.write_file("my browser", f"""#!/bin/bash
            exec "{CHROMIUM}" "${{@/#--use-angle=*/--use-angle=swiftshader}}"\n""")
        browser.chmod(0o755)
        self.capture_page("texture-lod.html", "--browser", str(browser.resolve()))
        self.assert_exact_replay(max_error=1.5 / 255)

    def test_frames_are_distinct_and_omit_overwritten_targets(self) -> None:
        page = shutil.copy("pages/scene.html", "pages/a page #1.html")
        self.run_tool("capture", "--headless", "--frames", "3", "--duration", "0.5", "-o", "a.capture", page)
        self.assert_exact_replay(3)
        self.run_tool("verify", "-o", "images", "a.capture")
        self.assertEqual(len({path.read_bytes() for path in Path("images").glob("*.before.png")}), 3)
        self.assertLess(len(gzip.decompress(Path("a.capture").read_bytes()[HEADER_SIZE:])), 256 * 256)

    def test_page_that_stops_drawing_in_a_worker(self) -> None:
        script = "importScripts('scene.js'); onmessage = e => runScene(e.data, (_, frame) => frame < 2);"
        self.write_file("pages/worker.js", script)
        self.write_file("pages/a.html", """<canvas></canvas><script>
            const canvas = document.querySelector('canvas').transferControlToOffscreen();
            new Worker('worker.js').postMessage(canvas, [canvas]);</script>""")
        self.assertIn("2 frames", self.capture_page("a.html", "--frames", "4"))
        self.assert_exact_replay(2)

    def test_frame_of_another_origin(self) -> None:
        self.write_file("pages/a.html", '<iframe sandbox="allow-scripts" src="scene.html"></iframe>')
        self.capture_page("a.html")
        self.assert_exact_replay()

    def test_unsupported_call_is_named(self) -> None:
        self.write_file("pages/a.html", SCENE_HEAD + """<script>runScene(document.querySelector('canvas'),
            gl => gl.drawingBufferStorage(gl.RGBA8, 64, 32) ?? true)</script>""")
        self.assertIn("drawingBufferStorage is not supported", self.capture_page("a.html", status=1))

    def test_page_without_frames_reports_its_error(self) -> None:
        self.write_file("pages/a.html", "<script>missingFunction()</script>")
        messages = self.capture_page("a.html", "--timeout", "10", status=1)
        self.assertRegex(messages, "drew no WebGL frame.*missingFunction is not defined")

    def test_browser_errors(self) -> None:
        messages = self.capture_page("", "--browser", "./absent", status=1)
        self.assertIn("cannot start the browser ./absent", messages)
        self.write_file("broken", "#!/bin/sh\necho no library >&2\n").chmod(0o755)
        self.assertRegex(self.capture_page("", "--browser", "./broken", status=1), "exited.*no library")
        command = ["capture", "-o", "a.capture"]
        messages = self.run_tool(*command, self.get_url(""), status=1, env={"PATH": os.getcwd()}).stderr
        self.assertIn("Chromium is not on PATH", messages)
        self.assertIn("neither a file nor a URL", self.run_tool(*command, "b.html", status=1).stderr)

    def test_script_offers_a_download(self) -> None:
        shutil.copy(os.environ["RECORDER"], "pages/recorder.js")
        command = [CHROMIUM, "--headless", "--user-data-dir=profile", "--disable-background-networking",
                   "--disable-component-update", "--enable-gpu", "--ignore-gpu-blocklist",
                   "--use-angle=gles-egl", "--disable-gpu-compositing",
                   *(["--no-sandbox"] if os.geteuid() == 0 else []), self.get_url("download.html")]
        variables = {"EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1", "TMPDIR": os.getcwd()}
        with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL,
                              start_new_session=True) as browser:
            try:
                self.write_file("a.capture", PageHandler.posts.get(timeout=120))
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
        self.assert_exact_replay(2)

    def test_bench_counts_draws_and_pixels(self) -> None:
        measurement = self.measure("bench", "--duration", "0.01", str(FIXTURE))
        self.assertEqual(measurement["api"], "WebGL 2")
        counts = sorted((program["draws"], program["pixels"]) for program in measurement["programs"])
        self.assertEqual(counts, [(1, 256 * 256), (2, 64 * 32)])
        self.assertAlmostEqual(sum(program["share"] for program in measurement["programs"]), 1)

    def test_bench_uses_timer_queries_on_hardware(self) -> None:
        # Mesa's driver that draws nothing counts as hardware, and its queries take no time.
        with unittest.mock.patch.dict(os.environ, GALLIUM_NOOP="1", SHADERHONE_RENDERER="NOOP"):
            measurement = self.measure("bench", "--duration", "0.01", str(FIXTURE))
        self.assertFalse(measurement["software"])
        self.assertLess(measurement["time"]["before"]["median"], 1e-8)

    def test_replacements(self) -> None:
        self.run_tool("bench", "--duration", "0.01", "--save-shaders", "src", str(FIXTURE))
        self.run_tool("optimize", "--always-emit", "-o", "out", "src")
        self.run_tool("verify", str(FIXTURE), "out")
        path = next(path for path in Path("src").glob("*.frag") if "diffuse" in path.read_text())
        source = path.read_text()
        saved_source = "\ufeff" + source.replace("\n", "\r\n") + "// Grüße"
        self.write_file(f"my shaders/{path.name.upper()}", saved_source)
        self.assertEqual(self.measure("verify", str(FIXTURE), "my shaders")["verdict"], "same")
        self.write_file(f"wrong/{path.name}", source.replace("* gains[1]", "* gains[1] * 0.95"))
        programs = self.measure("verify", str(FIXTURE), "wrong", status=1)["programs"]
        self.assertEqual([item["name"] for item in programs if item["verdict"] == "different"], [path.stem])
        for text, message in [
            (source.replace("color = ", "colour = "), "does not compile"),
            (source.replace("uv", "other"), "does not link"),
            (source.replace("float time", "int time").replace("+ time", "+ float(time)"), "uniform time"),
        ]:
            self.write_file(f"wrong/{path.name}", text)
            messages = self.run_tool("verify", str(FIXTURE), "wrong", status=1).stderr
            self.assertIn(message, messages)
            self.assertIn(path.name, messages)


if __name__ == "__main__":
    run_tests()
