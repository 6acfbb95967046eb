"""The Python binding."""

import dataclasses
import json
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import shaderhone
from shaderhone import File, Options, Source, Stream, _check_status, _native
from tool_case import BROKEN, DIFFUSE, HEAD, HOISTABLE, LIT, LIT_BY_INCLUDE, LIT_VERTEX, ToolCase, run_tests


class Binding(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        self.context = shaderhone.Context()
        self.addCleanup(self.context.close)
        self.enterContext(mock.patch.object(shaderhone, "_check_status", self.check_result))

    def check_result(self, result: shaderhone.Result) -> shaderhone.Result:
        self.assert_no_defect(shaderhone.report([result], "messages"))
        return _check_status(result)

    def test_options_match_the_library(self) -> None:
        offsets = {option.field.decode(): option.offset for option in _native.OPTIONS}
        self.assertEqual({field.name for field in dataclasses.fields(Options)}, {"include", *offsets})
        self.assertEqual({name: getattr(_native.Options, name).offset for name in offsets}, offsets)

    def test_results_match_the_command_line(self) -> None:
        self.write_file("a.frag", LIT_BY_INCLUDE)
        self.write_file("inc/diffuse.glsl", DIFFUSE)
        options = Options(target="rdna2", include_dirs=[Path("inc")])
        arguments = ["--target", "rdna2", "-Iinc", "a.frag"]
        result = self.context.optimize([Source.read("a.frag")], options)
        self.assertEqual(result.text, self.run_tool("optimize", "-o-", *arguments).stdout)
        self.assertEqual((result.shaders[0].stage, result.shaders[0].changed), ("frag", True))

        result = self.context.diff([Source.read("a.frag")], options)
        self.assertEqual(result.patch.decode(), self.run_tool("diff", *arguments).stdout)
        report = self.run_tool("diff", "--format", "json", *arguments).stdout
        self.assertEqual(shaderhone.report([result], "json"), report)
        expected, found = json.loads(report)["findings"][0], dataclasses.asdict(result.findings[0])
        self.assertTrue(found["edits"])
        for field in set(found) - {"source", "saving"}:
            self.assertEqual(found[field], expected[field])

    def test_shaders_are_verified_and_timed(self) -> None:
        os.environ["SHADERHONE_RENDERER"] = "software"
        before = [Source("a.frag", HOISTABLE)]
        shader, manifest, _header = self.context.optimize(before, Options(host=True)).outputs
        after, manifests = [Source(shader.name, shader.data)], [File(manifest.name, manifest.data)]
        self.assertEqual(self.context.verify(before, after, manifests=manifests).verdict, "same")
        result = self.context.verify(before, [Source("a.frag", HOISTABLE.replace("sin", "cos"))], images=True,
                                     uniforms=File("a.uniforms", "angle 0.25"))
        self.assertEqual((result.verdict, result.programs[0].name, result.software), ("different", "a", True))
        self.assertIn("angle 0.25", result.programs[0].inputs or "")
        image = result.images[2]
        self.assertEqual((image.kind, len(image.pixels)), ("difference", 4 * image.width * image.height))
        self.assertEqual(shaderhone.encode_png(image)[16:24], struct.pack(">II", image.width, image.height))

        result = self.context.bench(before, after, manifests=manifests, duration=0.01)
        expected = json.loads(shaderhone.report([result], "json"))["measurements"][0]["programs"][0]["time"]
        self.assertEqual(result.programs[0].time.num_rounds, expected["rounds"])
        self.assertAlmostEqual(result.programs[0].time.speedup.high, expected["speedup"]["high"])

    def test_includes_come_from_the_callback(self) -> None:
        source = Source("shaders/a.frag", LIT_BY_INCLUDE)
        files = {"shaders/diffuse.glsl": DIFFUSE}
        self.assertIn("inversesqrt", self.context.optimize([source], Options(include=files.get)).text)
        with self.assertRaises(KeyError):
            self.context.optimize([Source("a.frag", LIT_BY_INCLUDE)], Options(include=files.__getitem__))

    def test_failures_are_exceptions(self) -> None:
        with self.assertRaisesRegex(shaderhone.Error, r"^a\.frag:3: error") as caught:
            self.context.check([Source("a.frag", BROKEN)])
        assert caught.exception.result
        self.assertEqual(caught.exception.result.messages[0].severity, "error")
        with self.assertRaisesRegex(ValueError, "did you mean 'mali'"):
            self.context.optimize([Source("a.frag", LIT)], Options(target="malli"))
        with self.assertRaises(TypeError):
            self.context.optimize([Source("a.frag", LIT)], Options(defines="FOG"))
        with self.assertRaises(shaderhone.Error):
            shaderhone.Manifest("{}")
        self.context.close()
        with self.assertRaisesRegex(ValueError, "closed"):
            self.context.check([Source("a.frag", LIT)])

    def test_defines_accepts_a_mapping(self) -> None:
        body = "void main() { gl_FragColor = vec4(EMPTY LEVEL, ON, FOG, -NAME); }\n"
        defines: dict[str, str | float] = {"FOG": 0, "LEVEL": 0.25, "ON": True, "EMPTY": "", "NAME": "0.5"}
        options = Options(defines=defines, always_emit=True)
        self.assertIn("vec4(0.25, 1.0, 0.0, -0.5)",
                      self.context.optimize([Source("a.frag", HEAD + body)], options).text)

    def test_invalid_values_are_not_coerced(self) -> None:
        cases: list[tuple[type[Exception], str, Any]] = [
            (ValueError, "max_error", 0), (ValueError, "max_error", -1), (ValueError, "vertex_ratio", 0.0),
            (ValueError, "only", []), (ValueError, "defines", {"A=1": 2}),
            (TypeError, "defines", {"A": None}),
            (TypeError, "defines", iter(["A"])), (TypeError, "disable", {"algebra": False}),
            (TypeError, "include_dirs", [None, "inc"]), (TypeError, "exact", "false"),
        ]
        for error, name, value in cases:
            with self.assertRaisesRegex(error, name):
                self.context.optimize([Source("a.frag", LIT)], Options(**{name: value}))
        limits: list[dict[str, Any]] = [
            {"time_limit": 0}, {"memory_limit": -1}, {"memory_limit": 1 << 64},
            {"time_limit": 1, "in_process": True},
        ]
        for limit in limits:
            with self.assertRaisesRegex(ValueError, next(iter(limit))):
                shaderhone.Context(**limit)

    def test_a_keep_name_must_match(self) -> None:
        sources = [Source("a.vert", LIT_VERTEX), Source("a.frag", LIT)]
        with self.assertRaisesRegex(shaderhone.Error, "'Normal'"):
            self.context.optimize(sources, Options(link=True, keep=["light", "Normal"]))
        result = self.context.optimize(sources, Options(link=True, keep=["Normal"], allow_unmatched=True))
        self.assertEqual([message.rule for message in result.messages], ["unmatched-keep"])

    def test_a_forked_child_does_not_use_the_workers_of_its_parent(self) -> None:
        sources = [Source("a.frag", LIT)]
        expected = self.context.optimize(sources).text
        child = os.fork()
        same = all(self.context.optimize(sources).text == expected for _ in range(5))
        if not child:
            self.context.close()
            os._exit(not same)
        self.assertEqual((same, os.waitpid(child, 0)[1]), (True, 0))

    def test_threads_share_a_context(self) -> None:
        source = Source("a.frag", HEAD + "void main() { gl_FragColor = vec4(N); }\n")
        options = [Options(defines=[f"N={number}.5"], always_emit=True) for number in range(8)]
        with ThreadPoolExecutor(3) as pool:
            for number, result in enumerate(pool.map(self.context.optimize, [[source]] * 8, options)):
                self.assertIn(f"vec4({number}.5)", result.text)

    def test_a_manifest_evaluates(self) -> None:
        result = self.context.optimize([Source("a.frag", HOISTABLE)], Options(host=True))
        self.assertIn("angle", result.host_summary)
        output = result.outputs[1]
        self.assertEqual((output.kind, output.name), ("manifest", "a.frag.json"))
        manifest = shaderhone.Manifest(output.data)
        self.assertEqual(manifest.inputs, {"angle": 1})
        [(name, numbers)] = manifest.evaluate({"angle": [4], "unrelated": [1, 2]}).items()
        self.assertAlmostEqual(min(numbers), -0.3784, 4)
        text = shaderhone.evaluate(File("a.json", output.data), File("values", "angle 4")).text
        self.assertEqual(text.split()[0], name)
        with self.assertRaisesRegex(shaderhone.Error, "angle"):
            manifest.evaluate({"angle": [1, 2]})

    def test_a_manifest_repacks(self) -> None:
        vertex = HEAD + "attribute vec2 a, b;\nvoid main() { gl_Position = vec4(a, b); }\n"
        result = self.context.optimize([Source("a.vert", vertex)], Options(host=True, pack_attributes=True))
        manifest = shaderhone.Manifest(result.outputs[1].data)
        streams = [Stream("b", struct.pack("4f", 3, 4, 7, 8), 2),
                   Stream("a", bytes([1, 2, 5, 6]), 2, "uint8")]
        self.assertEqual(struct.unpack("8f", manifest.repack(streams, 2)), (1, 2, 3, 4, 5, 6, 7, 8))
        with self.assertRaisesRegex(shaderhone.Error, "fewer than 3"):
            manifest.repack(streams, 3)

    def test_tables(self) -> None:
        self.assertIn("rdna2", shaderhone.targets())
        self.assertIn(("normalize-dot", "algebra"),
                      [(rule.name, rule.pass_name) for rule in shaderhone.rules()])


run_tests()
