"""Implements replay.h's requests with sessions, each of which has one frame loaded in a child process.

RenderDoc relinks every replaced program whenever one shader is replaced, and it replaces a shader in all the
programs that share it. A session therefore switches in place only between variants that differ in a few
shaders. Any other variant gets a session of its own, which loads a rewritten copy of the frame."""

import array
import functools
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from channel import Channel, Failure, Json, MemoryFile, Message
from process import ChildProcess
from rewrite import Replacements
from session import Device, Image, Inspector, Session
from structure import STAGE_NAMES, Pipeline, Source

MAX_SESSION_COUNT = 3
MAX_SHADERS_REPLACED_IN_PLACE = 4

Sources = tuple[Source | None, ...]  # by stage


class ShaderChange(NamedTuple):
    stage: int
    source: Source | None  # None restores the shader that the session loaded


def get_sources(pipeline: Pipeline) -> Sources:
    return tuple(shader.source if shader else None for shader in pipeline.shaders)


class OpenSession:
    def __init__(self, process: ChildProcess, frame: int, sources: list[Sources]) -> None:
        self.process = process
        self.frame = frame
        self.loaded_sources = sources  # by pipeline
        self.pipelines: list[Pipeline] = []
        self.replacements: dict[int, Source | None] = {}  # by shader

    def plan_changes(self, sources: list[Sources]) -> dict[int, ShaderChange] | None:
        """Returns the shaders to replace in order to get `sources`, or None if RenderDoc cannot do that."""
        changes: dict[int, ShaderChange] = {}
        for pipeline, loaded_sources, new_sources in zip(self.pipelines, self.loaded_sources, sources):
            for stage, (shader, loaded, new) in enumerate(zip(pipeline.shaders, loaded_sources, new_sources)):
                if not shader or not loaded or not new:
                    continue
                change = ShaderChange(stage, None if new == loaded else new)
                if changes.setdefault(shader.id, change).source != change.source:
                    return None
                # RenderDoc's relinking loses the feedback varyings, and handles separable programs in part.
                is_supported = not pipeline.feedback_varyings and not pipeline.is_separable
                if change.source and (not is_supported or new.entry != loaded.entry):
                    return None
        changes = {key: value for key, value in changes.items() if value.source != self.replacements.get(key)}
        return changes if len(changes) <= MAX_SHADERS_REPLACED_IN_PLACE else None

    def apply_changes(self, changes: dict[int, ShaderChange]) -> bool:
        """Returns whether every program links in the end. It need not after the first of two stages."""
        is_linked = True
        for shader, change in changes.items():
            is_linked = self.process.call("replace_shader", shader, *change)
            self.replacements[shader] = change.source
        return is_linked


def list_replacements(pipelines: list[Pipeline], sources: list[Sources]) -> Replacements:
    all_sources: Replacements = {}
    replacements: Replacements = {}
    for pipeline, new_sources in zip(pipelines, sources):
        for stage, (shader, source) in enumerate(zip(pipeline.shaders, new_sources)):
            if not shader or not source:
                continue
            key = shader.owner, shader.id, stage
            if all_sources.setdefault(key, source) != source:
                raise Failure(f"several program pipelines share a separable {STAGE_NAMES[stage]} program, "
                              "so they must all have the same replacement for it")
            if source != shader.source:
                replacements[key] = source
    return replacements


def open_by_descriptor(path: bytes) -> str:
    """Returns another path of the file. RenderDoc accepts only UTF-8, and opens the file for each session."""
    try:
        return f"/proc/self/fd/{os.open(path, os.O_RDONLY)}"
    except OSError as error:
        raise Failure(f"cannot read {os.fsdecode(path)}: {error.strerror}") from None


def encode_image(image: Image | None) -> Message:
    return ({"width": image.width, "height": image.height}, [image.pixels]) if image else ({}, [])


class Replayer:
    """Each method that takes a request and blobs implements the request of that name."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.files: list[MemoryFile] = []
        self.paths: list[str] = []
        self.api = ""
        self.devices: list[Device] = []
        self.frames: list[list[Pipeline]] = []
        self.programs: dict[Sources, Pipeline] = {}  # the first pipeline with these sources
        self.program_indices: dict[Sources, int] = {}
        self.program_names: list[str] = []
        self.variants: list[dict[Sources, Sources]] = [{}]
        self.frames_that_link: set[int] = set()
        self.sessions: list[OpenSession] = []  # the most recently used is last

    def call_once(self, create: Callable[[], object], method: str, *arguments: object) -> Any:
        process = ChildProcess(self.channel, create)
        try:
            return process.call(method, *arguments)
        finally:
            process.stop()

    def open_capture(self, request: Json, blobs: list[bytes]) -> Message:
        """`blobs` holds the frames, or the path of one. The reply's blobs are the sources of the programs."""
        self.files = [] if request["is_path"] else [MemoryFile(blob) for blob in blobs]
        self.paths = [file.path for file in self.files] or [open_by_descriptor(blobs[0])]
        for path in self.paths:
            api, pipelines = self.call_once(Inspector, "list_pipelines", path)
            if api != (self.api or api):
                raise Failure(f"the capture has frames of both {self.api} and {api}")
            self.api = api
            self.frames.append(pipelines)
            for pipeline in pipelines:
                self.programs.setdefault(get_sources(pipeline), pipeline)
        self.program_indices = {sources: index for index, sources in enumerate(self.programs)}
        self.devices = self.call_once(Inspector, "list_devices", self.api)
        stages = [
            [index, stage, source.entry]
            for index, sources in enumerate(self.programs) for stage, source in enumerate(sources) if source
        ]
        devices = [[device.name, device.is_software] for device in self.devices]
        codes = [source.code for sources in self.programs for source in sources if source]
        return {"api": self.api, "devices": devices, "stages": stages}, codes

    def configure_replay(self, request: Json, _: list[bytes]) -> Message:
        self.device = self.devices[request["device"]]
        self.program_names = request["program_names"]
        return {}, []

    def check_program(self, session: OpenSession, original: Sources, sources: Sources) -> None:
        name = self.program_names[self.program_indices[original]]
        session.process.call("check_pipeline", name, self.programs[original], sources)

    def stop_sessions(self, remaining_count: int = 0) -> None:
        while len(self.sessions) > remaining_count:
            self.sessions.pop(0).process.stop()

    def start_session(self, frame: int, sources: list[Sources]) -> OpenSession:
        replacements = list_replacements(self.frames[frame], sources)
        self.stop_sessions(MAX_SESSION_COUNT - 1)
        create = functools.partial(Session, self.paths[frame], self.device, replacements)
        session = OpenSession(ChildProcess(self.channel, create), frame, sources)
        try:
            session.pipelines, link_error = session.process.call("describe_frame")
            # RenderDoc replays a frame even if this driver rejects the application's shaders.
            for pipeline, loaded in zip(self.frames[frame], sources) if link_error else []:
                self.check_program(session, get_sources(pipeline), loaded)
            if link_error and frame in self.frames_that_link:
                raise Failure(f"a replacement does not link with the application's bindings: {link_error}")
            if not link_error and not replacements:
                self.frames_that_link.add(frame)
        except Failure:
            session.process.stop()
            raise
        self.sessions.append(session)
        return session

    def list_live_sessions(self) -> list[OpenSession]:
        self.sessions = [session for session in self.sessions if session.process.pid]
        return self.sessions

    def get_session(self, frame: int, variant: int) -> ChildProcess:
        """Returns a session that has the shaders of `variant`."""
        sources = [self.variants[variant].get(key, key) for key in map(get_sources, self.frames[frame])]
        plans = [
            (changes, session) for session in self.list_live_sessions()
            if session.frame == frame and (changes := session.plan_changes(sources)) is not None
        ]
        if plans:
            changes, session = min(plans, key=lambda plan: len(plan[0]))
            self.sessions.remove(session)
            self.sessions.append(session)
            if session.apply_changes(changes):
                return session.process
            self.sessions.pop().process.stop()
        return self.start_session(frame, sources).process

    def add_variant(self, request: Json, blobs: list[bytes]) -> Message:
        """`blobs` holds a source for each element of the request's "stages"."""
        originals = list(self.programs)
        variant: dict[Sources, Sources] = {}
        for (index, stage, entry), code in zip(request["stages"], blobs):
            sources = list(variant.get(originals[index], originals[index]))
            sources[stage] = Source(code, entry)
            variant[originals[index]] = tuple(sources)
        for pipelines in self.frames:
            list_replacements(pipelines, [variant.get(key, key) for key in map(get_sources, pipelines)])
        if variant and self.api != "Vulkan":
            if not self.list_live_sessions():
                self.get_session(0, 0)
            for original, new_sources in variant.items():
                self.check_program(self.sessions[-1], original, new_sources)
        self.variants.append(variant)
        return {}, []

    def render_frame(self, request: Json, _: list[bytes]) -> Message:
        return encode_image(self.get_session(request["frame"], request["variant"]).call("render_frame"))

    def time_frame(self, request: Json, _: list[bytes]) -> Message:
        session = self.get_session(request["frame"], request["variant"])
        return {"seconds": [session.call("time_frame") for _ in range(request["count"])]}, []

    def time_draws(self, request: Json, _: list[bytes]) -> Message:
        programs = [self.program_indices[get_sources(pipeline)] for pipeline in self.frames[request["frame"]]]
        draws = self.get_session(request["frame"], request["variant"]).call("time_draws")
        return {"draws": [[programs[pipeline], *measurements] for pipeline, *measurements in draws]}, []

    def read_inputs(self, request: Json, _: list[bytes]) -> Message:
        """The reply has the values of each uniform in a blob, because JSON has no infinity or NaN."""
        uniforms, samplers = self.get_session(request["frame"], 0).call("read_inputs", request["draw"])
        blobs = [array.array("d", values).tobytes() for values in uniforms.values()]
        return {"uniforms": list(uniforms), "samplers": samplers}, blobs

    def read_thumbnail(self, request: Json, _: list[bytes]) -> Message:
        return encode_image(self.get_session(request["frame"], 0).call("read_thumbnail"))
