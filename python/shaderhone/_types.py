"""The argument and result types. shaderhone.h describes each field."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Literal, Mapping, Sequence

Stage = Literal["auto", "vert", "tesc", "tese", "geom", "frag", "comp"]
Language = Literal["auto", "glsl", "hlsl", "spirv"]
Severity = Literal["error", "warning", "note"]
FindingKind = Literal["rewrite", "withheld", "advice"]
OutputKind = Literal["shader", "manifest", "host_code", "patch", "edited", "values", "ir"]
Verdict = Literal["unverified", "same", "different", "unrepeatable", "undrawable", "invisible"]
ImageKind = Literal["before", "after", "difference"]
Format = Literal["text", "json", "sarif", "html", "messages", "patch"]
VertexFormat = Literal[
    "float32", "float16", "unorm8", "snorm8", "unorm16", "snorm16", "uint8", "sint8", "uint16", "sint16",
    "uint32", "sint32", "unorm10", "snorm10",
]
PathLike = str | os.PathLike[str]


def read_include(path: str) -> bytes | None:
    """Reads an include from the file system; returns None if `path` is not a file."""
    return Path(path).read_bytes() if os.path.isfile(path) else None


@dataclass(frozen=True)
class File:
    name: str
    data: bytes | str

    @staticmethod
    def read(path: PathLike) -> "File":
        return File(os.fspath(path), Path(path).read_bytes())


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes | str
    stage: Stage = "auto"
    language: Language = "auto"
    entry: str | None = None

    @staticmethod
    def read(
        path: PathLike, stage: Stage = "auto", language: Language = "auto", entry: str | None = None,
    ) -> "Source":
        return Source(os.fspath(path), Path(path).read_bytes(), stage, language, entry)


@dataclass(frozen=True, kw_only=True)
class Options:
    include: Callable[[str], bytes | str | None] | None = read_include
    target: str | None = None
    api: Literal["auto", "gl", "gles", "vulkan"] = "auto"
    defines: Sequence[str] | Mapping[str, str | int | float] = ()
    include_dirs: Sequence[PathLike] = ()
    exact: bool = False
    reorder_position: bool = False
    only: Sequence[str] | None = None
    disable: Sequence[str] = ()
    enable: Sequence[str] = ()
    link: bool = False
    keep: Sequence[str] = ()
    vertex_ratio: float | None = None
    host: bool = False
    host_language: Literal["c", "js"] = "c"
    host_binding: str | None = None
    host_name: str | None = None
    pack_attributes: bool = False
    packings: Sequence[File] = ()
    lookup_textures: bool = False
    facts: Sequence[File] = ()
    strict_facts: bool = False
    max_error: float | None = None
    explicit_fp16: bool = False
    emit: Language = "auto"
    emit_version: str | None = None
    always_emit: bool = False
    dump_ir: bool = False
    allow_unmatched: bool = False


@dataclass(frozen=True)
class Stream:
    name: str
    data: bytes | bytearray | memoryview
    components: int
    format: VertexFormat = "float32"
    stride: int = 0
    divisor: int = 0


@dataclass(frozen=True)
class Message:
    severity: Severity
    file: str | None
    line: int
    text: str
    rule: str


@dataclass(frozen=True)
class Edit:
    file: str
    offset: int
    size: int
    line: int
    column: int
    end_line: int
    end_column: int
    replacement: str


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    rule: str
    source: int
    file: str
    line: int
    reason: str
    remedy: str | None
    before: str | None
    after: str | None
    waits_for: str | None
    saving: float
    edits: list[Edit]


@dataclass(frozen=True)
class Shader:
    name: str
    entry: str | None
    stage: Stage
    changed: bool
    cost_before: float
    cost_after: float


@dataclass(frozen=True)
class Output:
    kind: OutputKind
    name: str
    data: bytes


@dataclass(frozen=True)
class Estimate:
    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Timing:
    before: Estimate
    after: Estimate
    speedup: Estimate
    within_noise: bool
    num_rounds: int


@dataclass(frozen=True)
class Frame:
    verdict: Verdict
    psnr: float
    tile_psnr: float
    tile_x: int
    tile_y: int
    differing_share: float
    max_error: float
    replay_psnr: float
    time: Timing


@dataclass(frozen=True)
class Program:
    name: str
    stage: Stage
    label: str | None
    detail: str | None
    inputs: str | None
    changed: bool
    verdict: Verdict
    time: Timing
    share: float
    draws: float
    pixels: float


@dataclass(frozen=True)
class Image:
    kind: ImageKind
    frame: int
    width: int
    height: int
    pixels: bytes = field(repr=False)


@dataclass(frozen=True)
class Rule:
    name: str
    pass_name: str
    summary: str
    remedy: str | None
    advice: bool
    exact: bool
    off_by_default: bool
