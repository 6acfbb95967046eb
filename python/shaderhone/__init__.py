"""A thin binding of libshaderhone, the shader optimizer.

    with shaderhone.Context() as context:
        result = context.optimize([shaderhone.Source.read("water.frag")])
    print(result.text)
"""

import ctypes
import math
import struct
import threading
import types
import weakref
from functools import cached_property
from typing import Any, Callable, Generator, Mapping, Sequence, TypeVar, get_args

from . import _convert, _native
from ._types import (
    Edit, Estimate, File, Finding, Format, Frame, Image, Message, Options, Output, PathLike, Program, Rule,
    Shader, Source, Stream, Timing, Verdict, VertexFormat, read_include,
)

__all__ = [
    "Context", "Edit", "Error", "Estimate", "File", "Finding", "Frame", "Image", "Manifest", "Measurement",
    "Message", "Options", "Output", "Program", "Result", "Rule", "Shader", "Source", "Stream", "Timing",
    "encode_png", "evaluate", "read_include", "report", "rules", "targets",
]
__version__: str = _native.version().decode()

_OK, _FAILED, _BAD_OPTIONS = range(3)

Progress = Callable[[str], object]
AnyResult = TypeVar("AnyResult", bound="Result")


class Result:
    """The outputs, messages, findings and cost estimates of one call."""

    def __init__(self, pointer: Any) -> None:
        if not pointer:
            raise MemoryError
        weakref.finalize(self, _native.result_free, pointer)
        self._pointer = pointer

    @cached_property
    def outputs(self) -> list[Output]:
        return _convert.from_array(Output, self._pointer.contents, "outputs")

    @cached_property
    def messages(self) -> list[Message]:
        return _convert.from_array(Message, self._pointer.contents, "messages")

    @cached_property
    def findings(self) -> list[Finding]:
        return _convert.from_array(Finding, self._pointer.contents, "findings")

    @cached_property
    def shaders(self) -> list[Shader]:
        return _convert.from_array(Shader, self._pointer.contents, "shaders")

    @property
    def host_summary(self) -> str:
        """With `host`: lines that list the inputs of each derived uniform."""
        return _convert.to_text(self._pointer.contents.host_summary or b"")

    @property
    def text(self) -> str:
        """The first output as text. Use `outputs[0].data` to preserve comments that are not UTF-8."""
        return _convert.to_text(self.outputs[0].data)

    @property
    def patch(self) -> bytes:
        """After `diff`: the unified diff of all files."""
        return b"".join(output.data for output in self.outputs if output.kind == "patch")


class Measurement(Result):
    """The result of verify, bench or capture. The captured shaders, if requested, are its `outputs`."""

    @property
    def verdict(self) -> Verdict:
        verdicts: tuple[Verdict, ...] = get_args(Verdict)
        return verdicts[int(self._pointer.contents.verdict)]

    @property
    def renderer(self) -> str:
        return _convert.to_text(self._pointer.contents.renderer or b"")

    @property
    def api(self) -> str:
        return _convert.to_text(self._pointer.contents.api or b"")

    @property
    def software(self) -> bool:
        return bool(self._pointer.contents.software)

    @property
    def time(self) -> Timing:
        """After `bench_capture`: the time of the mean frame. Shaders have their times in `programs`."""
        return _convert.from_struct(Timing, self._pointer.contents.time)

    @cached_property
    def frames(self) -> list[Frame]:
        return _convert.from_array(Frame, self._pointer.contents, "frames")

    @cached_property
    def programs(self) -> list[Program]:
        return _convert.from_array(Program, self._pointer.contents, "programs")

    @cached_property
    def images(self) -> list[Image]:
        return _convert.from_array(Image, self._pointer.contents, "images")


class Error(Exception):
    """An input failed; `result` contains the messages."""

    def __init__(self, text: str, result: Result | None = None) -> None:
        super().__init__(text)
        self.result = result

    def __reduce__(self) -> tuple[type["Error"], tuple[str]]:
        """Pickles only the text, since `result` points into C memory."""
        return Error, (str(self),)


def report(
    results: Sequence[Result], format: Format = "text", *, color: bool = False, verbose: bool = False,
) -> str:
    """Formats `results` as one report in `format`."""
    pointers = _convert.to_array(ctypes.POINTER(_native.Result), [result._pointer for result in results])
    options = _native.ReportOptions(_convert.to_choice(format, get_args(Format)), color, verbose)
    size = ctypes.c_size_t()
    text = _native.report(pointers, len(results), options, size)
    if not text:
        raise MemoryError
    try:
        return _convert.to_text(ctypes.string_at(text, size.value))
    finally:
        _native.free(text)


def _check_status(result: Result) -> Result:
    status = result._pointer.contents.status
    if status == _BAD_OPTIONS:
        raise ValueError(result.messages[0].text)
    if status == _FAILED:
        raise Error(report([result], "messages").rstrip(), result)
    return result


class _Handle:
    """A C object that is released when the last call that uses it has returned."""

    def __init__(self, pointer: int | None, release: Any) -> None:
        if not pointer:
            raise MemoryError
        self.pointer = ctypes.c_void_p(pointer)
        # At exit another thread may still be inside a call, and the OS frees everything anyway.
        weakref.finalize(self, release, self.pointer).atexit = False


class _Callbacks:
    """The callbacks of one call. An exception cannot propagate through C, so `check_result` raises it."""

    def __init__(self) -> None:
        self._exceptions: list[BaseException] = []
        self._include_buffers: list[bytes] = []

    def make_options(self, options: Options) -> _native.Options:
        def serve_include(_user: int, path: bytes, file: Any) -> bool:
            try:
                if options.include is None or self._exceptions:
                    return False
                data = options.include(_convert.to_text(path))
                if data is not None:
                    self._include_buffers.append(content := _convert.to_bytes(data))
                    file.contents.data, file.contents.size = content, len(content)
                return data is not None
            except BaseException as exception:
                self._exceptions.append(exception)
                return False

        native_options = _convert.to_options(options)
        native_options.include = _native.IncludeCallback(serve_include)
        return native_options

    def make_measure_options(
        self, progress: Progress | None, *, images: bool = False, shaders: bool = False,
        uniforms: File | None = None, **numbers: float | None,
    ) -> _native.MeasureOptions:
        def serve_progress() -> Generator[bool, bytes, None]:
            try:
                while True:
                    activity = yield True
                    if progress:
                        progress(_convert.to_text(activity))
            except GeneratorExit:
                raise
            except BaseException as exception:
                self._exceptions.append(exception)
            yield False

        # A pending KeyboardInterrupt is raised as soon as Python code runs. A function would get it before
        # its try block, but a generator resumes inside that block. `progress_user` is the generator.
        generator = serve_progress()
        next(generator)
        return _native.MeasureOptions(
            _native.ProgressCallback(types.GeneratorType.send), generator,
            images=_convert.to_flag("images", images), shaders=_convert.to_flag("shaders", shaders),
            uniforms=_convert.to_file(uniforms) if uniforms else _native.File(),
            **{name: _convert.to_positive(name, number) for name, number in numbers.items()},
        )

    def check_result(self, result: AnyResult) -> AnyResult:
        if self._exceptions:
            raise self._exceptions[0]
        _check_status(result)
        return result


class Context:
    """A pool of worker processes. Threads may share it, and their calls run in parallel."""

    def __init__(
        self, *, in_process: bool = False, worker_path: PathLike | None = None,
        time_limit: float | None = None, memory_limit: int | None = None,
    ) -> None:
        """`time_limit` is in seconds and `memory_limit` in bytes; None selects the default."""
        memory_bytes = math.ceil(_convert.to_positive("memory_limit", memory_limit))
        options = _native.ContextOptions(
            _convert.to_flag("in_process", in_process), _convert.to_string(worker_path),
            _convert.to_positive("time_limit", time_limit),
            _convert.to_unsigned("memory_limit", memory_bytes, ctypes.c_size_t),
        )
        if in_process and (time_limit or memory_limit):
            raise ValueError("in_process cannot enforce time_limit or memory_limit")
        self._handle: _Handle | None = _Handle(_native.context_create(options), _native.context_destroy)

    def close(self) -> None:
        self._handle = None

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def optimize(self, sources: Sequence[Source], options: Options = Options()) -> Result:
        """Rewrites the stages of one program."""
        return self._call(_native.optimize, sources, options)

    def diff(self, sources: Sequence[Source], options: Options = Options()) -> Result:
        """Suggests edits to the source text."""
        return self._call(_native.diff, sources, options)

    def check(self, sources: Sequence[Source], options: Options = Options()) -> Result:
        """Reports performance problems that no rewrite can fix."""
        return self._call(_native.check, sources, options)

    def verify(
        self, before: Sequence[Source], after: Sequence[Source], options: Options = Options(), *,
        manifests: Sequence[File] = (), uniforms: File | None = None, images: bool = False,
    ) -> Measurement:
        """Draws two versions of a program on generated inputs. `manifests` belong to `after`."""
        callbacks = _Callbacks()
        return self._measure(
            callbacks, _native.verify, _convert.to_variant(before), _convert.to_variant(after, manifests),
            callbacks.make_options(options),
            callbacks.make_measure_options(None, images=images, uniforms=uniforms),
        )

    def bench(
        self, before: Sequence[Source], after: Sequence[Source] | None = None, options: Options = Options(),
        *, manifests: Sequence[File] = (), uniforms: File | None = None, duration: float | None = None,
    ) -> Measurement:
        """Times each stage of a program on generated inputs. `manifests` belong to the last version."""
        callbacks = _Callbacks()
        return self._measure(
            callbacks, _native.bench, _convert.to_variant(before, manifests if after is None else ()),
            None if after is None else _convert.to_variant(after, manifests), callbacks.make_options(options),
            callbacks.make_measure_options(None, uniforms=uniforms, duration=duration),
        )

    def capture(
        self, path: PathLike, *, url: PathLike | None = None, command: Sequence[PathLike] = (),
        frames: int | None = None, duration: float | None = None, delay: float = 0,
        timeout: float | None = None, browser: PathLike | None = None, size: tuple[int, int] | None = None,
        headless: bool = False, shaders: bool = False, progress: Progress | None = None,
    ) -> Measurement:
        """Records frames of the WebGL page at `url`, or of the program `command`, into the file `path`."""
        def to_count(name: str, count: int | None) -> int:
            _convert.to_positive(name, count)
            return _convert.to_unsigned(name, count or 0, ctypes.c_uint)

        width, height = (None, None) if size is None else size
        options = _native.CaptureOptions(
            _convert.to_string(url),
            _convert.to_array(ctypes.c_char_p, _convert.to_string_list("command", command)),
            to_count("frames", frames), _convert.to_positive("duration", duration), delay,
            _convert.to_positive("timeout", timeout), _convert.to_string(browser), to_count("size", width),
            to_count("size", height), _convert.to_flag("headless", headless),
        )
        callbacks = _Callbacks()
        measure = callbacks.make_measure_options(progress, shaders=shaders)
        return self._measure(callbacks, _native.capture, _convert.to_string(path), options, measure)

    def verify_capture(
        self, path: PathLike, replacements: Sequence[File] | None = None, *, max_error: float | None = None,
        min_psnr: float | None = None, images: bool = False, shaders: bool = False,
        progress: Progress | None = None,
    ) -> Measurement:
        """Replays a capture with and without `replacements`, or else compares it with its own images."""
        return self._replay(_native.verify_capture, path, replacements, progress, max_error=max_error,
                            min_psnr=min_psnr, images=images, shaders=shaders)

    def bench_capture(
        self, path: PathLike, replacements: Sequence[File] | None = None, *, duration: float | None = None,
        shaders: bool = False, progress: Progress | None = None,
    ) -> Measurement:
        """Times the frames and the programs of a capture, with and without `replacements`."""
        return self._replay(_native.bench_capture, path, replacements, progress, duration=duration,
                            shaders=shaders)

    def _get_handle(self) -> _Handle:
        handle = self._handle
        if not handle:
            raise ValueError("the context is closed")
        return handle

    def _call(self, function: Any, sources: Sequence[Source], options: Options) -> Result:
        handle, callbacks = self._get_handle(), _Callbacks()
        native_options, variant = callbacks.make_options(options), _convert.to_variant(sources)
        pointer = function(handle.pointer, variant.sources, len(sources), native_options)
        return callbacks.check_result(Result(pointer))

    def _measure(self, callbacks: _Callbacks, function: Any, *arguments: Any) -> Measurement:
        handle = self._get_handle()
        return callbacks.check_result(Measurement(function(handle.pointer, *arguments)))

    def _replay(
        self, function: Any, path: PathLike, replacements: Sequence[File] | None, progress: Progress | None,
        **settings: Any,
    ) -> Measurement:
        callbacks = _Callbacks()
        files = None if replacements is None else _convert.to_files(replacements)
        return self._measure(callbacks, function, _convert.to_string(path), files, len(replacements or ()),
                             callbacks.make_measure_options(progress, **settings))


class Manifest:
    """A parsed manifest, which computes derived uniforms and repacks vertices."""

    def __init__(self, data: bytes | str) -> None:
        data = _convert.to_bytes(data)
        self._handle = _Handle(_native.manifest_open(data, len(data)), _native.manifest_close)
        self._lock = threading.Lock()
        self._raise_error()

    def _raise_error(self) -> None:
        if error := _native.manifest_error(self._handle.pointer):
            raise Error(_convert.to_text(error))

    @property
    def inputs(self) -> dict[str, int]:
        """The name and the component count of each input uniform."""
        rows = _native.iterate_rows("manifest_input", _native.Uniform, self._handle.pointer)
        return {_convert.to_text(row.name): row.count for row in rows}

    def evaluate(self, values: Mapping[str, Sequence[float]]) -> dict[str, tuple[float, ...]]:
        """Returns the derived uniforms. An input that `values` omits keeps its previous value.

        The initial value of an input is its initializer, or zero.
        """
        with self._lock:
            for name, numbers in values.items():
                array = _convert.to_array(ctypes.c_double, numbers)
                _native.manifest_set(self._handle.pointer, _convert.to_string(name), array, len(array))
                self._raise_error()
            derived = ctypes.POINTER(_native.Uniform)()
            count = _native.manifest_evaluate(self._handle.pointer, derived)
            return {
                _convert.to_text(row.name):
                    struct.unpack("fiII"[row.type] * row.count, ctypes.string_at(row.data, 4 * row.count))
                for row in derived[:count]
            }

    def stride(self, per_instance: bool = False) -> int:
        return int(_native.manifest_stride(self._handle.pointer, per_instance))

    def repack(self, streams: Sequence[Stream], count: int, per_instance: bool = False) -> bytearray:
        """Returns the packed buffer of `count` vertices or instances."""
        contents = [bytes(stream.data) for stream in streams]
        native_streams = _convert.to_array(_native.Stream, [
            _native.Stream(
                _convert.to_string(stream.name), ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p),
                len(data), _convert.to_unsigned("stride", stream.stride, ctypes.c_size_t),
                _convert.to_choice(stream.format, get_args(VertexFormat)),
                _convert.to_unsigned("components", stream.components, ctypes.c_uint),
                _convert.to_unsigned("divisor", stream.divisor, ctypes.c_uint),
            )
            for stream, data in zip(streams, contents)
        ])
        out = bytearray(count * self.stride(per_instance))
        with self._lock:
            _native.manifest_repack(
                self._handle.pointer, per_instance, native_streams, len(streams), count,
                (ctypes.c_char * len(out)).from_buffer(out),
            )
            self._raise_error()
        return out


def evaluate(manifest: File, values: File) -> Result:
    """Computes the derived uniforms from a text file of `values`, like `shaderhone eval`."""
    return _check_status(Result(_native.evaluate(_convert.to_file(manifest), _convert.to_file(values))))


def encode_png(image: Image) -> bytes:
    """Returns the RGB channels of `image` as a PNG file."""
    if not 0 < 4 * image.width * image.height == len(image.pixels):
        raise ValueError(f"{len(image.pixels)} bytes are not {image.width} by {image.height} RGBA pixels")
    pixels = ctypes.cast(ctypes.c_char_p(image.pixels), ctypes.c_void_p)
    size = ctypes.c_size_t()
    data = _native.encode_png(_native.Image(0, 0, image.width, image.height, pixels, len(image.pixels)), size)
    if not data:
        raise MemoryError
    try:
        return ctypes.string_at(data, size.value)
    finally:
        _native.free(data)


def targets() -> dict[str, str]:
    """Returns the description of each target, by name."""
    rows = _native.iterate_rows("target", _native.Target)
    return {row.name.decode(): row.description.decode() for row in rows}


def rules() -> list[Rule]:
    return [_convert.from_struct(Rule, row) for row in _native.iterate_rows("rule", _native.Rule)]
