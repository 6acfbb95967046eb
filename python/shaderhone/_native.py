"""The ctypes declarations of shaderhone.h."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, Iterator, TypeVar

Row = TypeVar("Row", bound=ctypes.Structure)
Fields = list[tuple[str, Any]]


def _make_string_fields(*names: str) -> Fields:
    return [(name, c_char_p) for name in names]


def _make_number_fields(*names: str) -> Fields:
    return [(name, c_double) for name in names]


def _make_array_fields(name: str, item: Any) -> Fields:
    return [(name, POINTER(item)), (f"num_{name}", c_size_t)]


class ContextOptions(ctypes.Structure):
    _fields_ = [
        ("in_process", c_bool), ("worker_path", c_char_p), ("time_limit", c_double),
        ("memory_limit", c_size_t),
    ]


class File(ctypes.Structure):
    _fields_ = [*_make_string_fields("name", "data"), ("size", c_size_t)]


class Source(ctypes.Structure):
    _fields_ = [
        *_make_string_fields("name", "data"), ("size", c_size_t), ("stage", c_int), ("language", c_int),
        ("entry", c_char_p),
    ]


class Message(ctypes.Structure):
    _fields_ = [
        ("severity", c_int), ("file", c_char_p), ("line", c_uint), *_make_string_fields("text", "rule"),
    ]


class Edit(ctypes.Structure):
    _fields_ = [
        ("file", c_char_p), ("offset", c_size_t), ("size", c_size_t), ("line", c_uint), ("column", c_uint),
        ("end_line", c_uint), ("end_column", c_uint), ("replacement", c_char_p),
    ]


class Finding(ctypes.Structure):
    _fields_ = [
        ("kind", c_int), ("rule", c_char_p), ("source", c_size_t), ("file", c_char_p), ("line", c_uint),
        *_make_string_fields("reason", "remedy", "before", "after", "waits_for"), ("saving", c_double),
        *_make_array_fields("edits", Edit),
    ]


class Shader(ctypes.Structure):
    _fields_ = [
        *_make_string_fields("name", "entry"), ("stage", c_int), ("changed", c_bool),
        ("cost_before", c_double), ("cost_after", c_double),
    ]


class Output(ctypes.Structure):
    _fields_ = [("kind", c_int), ("name", c_char_p), ("data", c_void_p), ("size", c_size_t)]


class Place(ctypes.Structure):
    _fields_ = [("file", c_char_p), ("line", c_uint)]


class Estimate(ctypes.Structure):
    _fields_ = _make_number_fields("median", "low", "high")


class Timing(ctypes.Structure):
    _fields_ = [
        ("before", Estimate), ("after", Estimate), ("speedup", Estimate), ("within_noise", c_bool),
        ("num_rounds", c_size_t),
    ]


class Frame(ctypes.Structure):
    _fields_ = [
        ("verdict", c_int), *_make_number_fields("psnr", "tile_psnr"), ("tile_x", c_uint), ("tile_y", c_uint),
        *_make_number_fields("differing_share", "max_error", "replay_psnr"), ("time", Timing),
    ]


class Program(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p), ("stage", c_int), *_make_string_fields("label", "detail", "inputs"),
        ("changed", c_bool), ("verdict", c_int), ("time", Timing),
        *_make_number_fields("share", "draws", "pixels"),
    ]


class Image(ctypes.Structure):
    _fields_ = [
        ("kind", c_int), ("frame", c_size_t), ("width", c_uint), ("height", c_uint), ("pixels", c_void_p),
        ("size", c_size_t),
    ]


class Result(ctypes.Structure):
    _fields_ = [
        ("status", c_int), ("command", c_int), ("target", c_char_p), *_make_array_fields("outputs", Output),
        *_make_array_fields("messages", Message), *_make_array_fields("findings", Finding),
        *_make_array_fields("shaders", Shader), ("host_summary", c_char_p),
        *_make_array_fields("matched_facts", Place), ("capture", c_char_p), ("capture_size", c_size_t),
        *_make_string_fields("api", "renderer"), ("software", c_bool), ("has_after", c_bool),
        ("verdict", c_int), ("time", Timing), *_make_array_fields("frames", Frame),
        *_make_array_fields("programs", Program), *_make_array_fields("images", Image),
    ]


ProgressCallback = ctypes.CFUNCTYPE(c_bool, ctypes.py_object, c_char_p)


class MeasureOptions(ctypes.Structure):
    _fields_ = [
        ("progress", ProgressCallback), ("progress_user", ctypes.py_object),
        *_make_number_fields("duration", "max_error", "min_psnr"), ("images", c_bool), ("shaders", c_bool),
        ("uniforms", File),
    ]


class Variant(ctypes.Structure):
    _fields_ = [*_make_array_fields("sources", Source), *_make_array_fields("manifests", File)]


class CaptureOptions(ctypes.Structure):
    _fields_ = [
        ("url", c_char_p), ("command", POINTER(c_char_p)), ("frames", c_uint),
        *_make_number_fields("duration", "delay", "timeout"), ("browser", c_char_p), ("width", c_uint),
        ("height", c_uint), ("headless", c_bool),
    ]


class Uniform(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_int), ("count", c_uint), ("data", c_void_p)]


class Stream(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p), ("data", c_void_p), ("size", c_size_t), ("stride", c_size_t), ("format", c_int),
        ("components", c_uint), ("divisor", c_uint),
    ]


class ReportOptions(ctypes.Structure):
    _fields_ = [("format", c_int), ("color", c_bool), ("verbose", c_bool)]


class Target(ctypes.Structure):
    _fields_ = _make_string_fields("name", "description")


class Rule(ctypes.Structure):
    _fields_ = [
        *_make_string_fields("name", "pass_name", "summary", "remedy"), ("advice", c_bool), ("exact", c_bool),
        ("off_by_default", c_bool),
    ]


class Option(ctypes.Structure):
    _fields_ = [
        ("field", c_char_p), ("offset", c_size_t), ("type", c_int), ("name", c_char_p), ("letter", c_char),
        *_make_string_fields("argument", "help"), ("choices", POINTER(c_char_p)),
    ]


FLAG, NUMBER, CHOICE, STRING, STRINGS, NAMES, FILES = range(7)
IncludeCallback = ctypes.CFUNCTYPE(c_bool, c_void_p, c_char_p, POINTER(File))


def _find_library() -> str:
    """Returns the path in the installed file library-path, or else a name for the dynamic loader."""
    path_file = Path(__file__).with_name("library-path")
    if not path_file.exists():
        return "libshaderhone.so.0"
    return str(path_file.parent / path_file.read_text().rstrip())


_library = ctypes.CDLL(os.environ.get("SHADERHONE_LIBRARY") or _find_library())


def _bind_function(name: str, result: Any, *arguments: Any) -> Any:
    function = _library[f"shaderhone_{name}"]
    function.restype, function.argtypes = result, arguments
    return function


def iterate_rows(table: str, row_type: type[Row], *owner: c_void_p) -> Iterator[Row]:
    """Yields each row of shaderhone_`table`_at."""
    row_at = _bind_function(f"{table}_at", c_bool, *[c_void_p] * len(owner), c_size_t, POINTER(row_type))
    index = 0
    while row_at(*owner, index, row := row_type()):
        yield row
        index += 1


OPTIONS = sorted(iterate_rows("option", Option), key=lambda option: int(option.offset))


def _make_option_fields(option: Option) -> Fields:
    name = option.field.decode()
    if option.type == FILES:
        return _make_array_fields(name, File)
    types = {FLAG: c_bool, NUMBER: c_double, CHOICE: c_int, STRING: c_char_p}
    return [(name, types.get(option.type, POINTER(c_char_p)))]


class Options(ctypes.Structure):
    _fields_ = [
        ("include", IncludeCallback), ("include_user", c_void_p),
        *(field for option in OPTIONS for field in _make_option_fields(option)),
    ]


_COMMAND_SIGNATURE = (POINTER(Result), c_void_p, POINTER(Source), c_size_t, POINTER(Options))
_DRAW_SIGNATURE = (
    POINTER(Result), c_void_p, POINTER(Variant), POINTER(Variant), POINTER(Options), POINTER(MeasureOptions),
)
_REPLAY_SIGNATURE = (POINTER(Result), c_void_p, c_char_p, POINTER(File), c_size_t, POINTER(MeasureOptions))

version = _bind_function("version", c_char_p)
context_create = _bind_function("context_create", c_void_p, POINTER(ContextOptions))
context_destroy = _bind_function("context_destroy", None, c_void_p)
optimize = _bind_function("optimize", *_COMMAND_SIGNATURE)
diff = _bind_function("diff", *_COMMAND_SIGNATURE)
check = _bind_function("check", *_COMMAND_SIGNATURE)
verify = _bind_function("verify", *_DRAW_SIGNATURE)
bench = _bind_function("bench", *_DRAW_SIGNATURE)
verify_capture = _bind_function("verify_capture", *_REPLAY_SIGNATURE)
bench_capture = _bind_function("bench_capture", *_REPLAY_SIGNATURE)
capture = _bind_function(
    "capture", POINTER(Result), c_void_p, c_char_p, POINTER(CaptureOptions), POINTER(MeasureOptions),
)
encode_png = _bind_function("encode_png", c_void_p, POINTER(Image), POINTER(c_size_t))
evaluate = _bind_function("eval", POINTER(Result), POINTER(File), POINTER(File))
result_free = _bind_function("result_free", None, POINTER(Result))
report = _bind_function(
    "report", c_void_p, POINTER(POINTER(Result)), c_size_t, POINTER(ReportOptions), POINTER(c_size_t),
)
free = _bind_function("free", None, c_void_p)
manifest_open = _bind_function("manifest_open", c_void_p, c_char_p, c_size_t)
manifest_close = _bind_function("manifest_close", None, c_void_p)
manifest_error = _bind_function("manifest_error", c_char_p, c_void_p)
manifest_set = _bind_function("manifest_set", c_bool, c_void_p, c_char_p, POINTER(c_double), c_size_t)
manifest_evaluate = _bind_function("manifest_evaluate", c_size_t, c_void_p, POINTER(POINTER(Uniform)))
manifest_stride = _bind_function("manifest_stride", c_size_t, c_void_p, c_bool)
manifest_repack = _bind_function(
    "manifest_repack", c_bool, c_void_p, c_bool, POINTER(Stream), c_size_t, c_size_t, c_void_p,
)
