"""The objects that use RenderDoc for a replay. Each lives in a ChildProcess of its own."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import egl
from api import Log, check_result, open_file, rd
from channel import Failure
from image import read_texture
from inputs import Samplers, Uniforms, read_inputs
from rewrite import Replacements, rewrite_frame
from structure import Pipeline, Source, read_structure

SOFTWARE_RENDERERS = re.compile("llvmpipe|softpipe|swiftshader", re.IGNORECASE)
VERSION_OFFSET, HEADER_SIZE = 16, 32
APIS = {"OpenGL": "OpenGL", "OpenGLES": "OpenGL ES", "Vulkan": "Vulkan"}


class Device(NamedTuple):
    name: str
    key: tuple[Any, ...]  # the index of an EGL device, or the vendor, device and driver for Vulkan

    @property
    def is_software(self) -> bool:
        return bool(SOFTWARE_RENDERERS.search(self.name))


class Image(NamedTuple):
    width: int
    height: int
    pixels: bytes


def initialize_replay(egl_device: int | None = None, lists_gpus: bool = False) -> None:
    for name in ["DISPLAY", "WAYLAND_DISPLAY"]:
        os.environ.pop(name, None)
    environment = rd.GlobalEnvironment()
    environment.enumerateGPUs = lists_gpus
    if egl_device is not None:
        egl.select_device(environment, egl_device)
    rd.InitialiseReplay(environment, [])


class Inspector:
    """Answers the questions that need no replay."""

    def __init__(self) -> None:
        self.log = Log()

    def list_pipelines(self, path: str) -> tuple[str, list[Pipeline]]:
        """Also returns the API."""
        file = open_file(path)
        api = file.DriverName()
        if api not in APIS:
            raise Failure(f"the capture uses {api}; only OpenGL, OpenGL ES and Vulkan can be replayed")
        data = file.GetStructuredData()
        if not any(chunk.name == "Internal::End of Capture" for chunk in data.chunks):
            errors = re.findall(r"Error +- (.*)", self.log.read_new_text())
            raise Failure(f"the capture is truncated or damaged{': ' + errors[0] if errors else ''}")
        pipelines = list(read_structure(api, data).pipelines)
        file.Shutdown()
        return APIS[api], pipelines

    def list_devices(self, api: str) -> list[Device]:
        if api == "Vulkan":
            initialize_replay(lists_gpus=True)
            gpus = rd.OpenCaptureFile().GetAvailableGPUs()
            return [Device(gpu.name, (int(gpu.vendor), gpu.deviceID, gpu.driver)) for gpu in gpus]
        names = [egl.get_device_name(device, api == "OpenGL ES") for device in egl.list_devices()]
        return [Device(name, (index,)) for index, name in enumerate(names) if name]


def list_actions(actions: Any) -> Iterator[Any]:
    """Yields the actions in order, each before its children."""
    for action in actions:
        yield action
        yield from list_actions(action.children)


class Session:
    """A frame that is loaded on a device."""

    def __init__(self, path: str, device: Device, replacements: Replacements) -> None:
        self.log = Log()
        self.path = path
        self.rewritten_file = rewrite_frame(path, replacements) if replacements else None
        self.file = open_file(self.rewritten_file.path if self.rewritten_file else path)
        self.is_vulkan = self.file.DriverName() == "Vulkan"
        options = rd.ReplayOptions()
        # The other levels spend GPU time on filling discarded attachments with a pattern.
        options.optimisation = rd.ReplayOptimisationLevel.Fastest
        if self.is_vulkan:
            vendor, options.forceGPUDeviceID, options.forceGPUDriverName = device.key
            options.forceGPUVendor = rd.GPUVendor.Software if device.is_software else rd.GPUVendor(vendor)
        initialize_replay(None if self.is_vulkan else device.key[0])
        result, self.controller = self.file.OpenCapture(options, None)
        check_result(result, f"RenderDoc cannot replay the capture on {device.name}")
        link_error = re.search("Link error: (.*)", self.log.read_new_text())
        self.link_error = link_error[0] if link_error else None

        structure = read_structure(self.file.DriverName(), self.controller.GetStructuredFile())
        self.pipelines = list(structure.pipelines)
        self.resources = {int(item.resourceId): item.resourceId for item in self.controller.GetResources()}
        self.textures = {int(texture.resourceId): texture for texture in self.controller.GetTextures()}
        self.counters = list(self.controller.EnumerateCounters())
        self.built_shaders: dict[tuple[int, Source], Any] = {}
        self.is_warm = False
        self.index_actions(structure.chunk_pipelines)

    def index_actions(self, chunk_pipelines: dict[int, int]) -> None:
        flags = rd.ActionFlags
        self.actions = list(list_actions(self.controller.GetRootActions()))
        self.draws: list[tuple[int, int]] = []  # each is an event and the index of a pipeline
        self.timed_events = set()
        pipeline = None
        for action in self.actions:
            is_draw = action.flags & (flags.Drawcall | flags.Dispatch)
            # The parts of a multi-draw or an indirect draw have generated chunks, which follow the call's.
            for event in action.events:
                pipeline = chunk_pipelines.get(event.chunkIndex, pipeline)
            if len(action.children):
                continue
            if is_draw and pipeline is not None:
                self.draws.append((action.eventId, pipeline))
            if is_draw or action.flags & (flags.Clear | flags.Copy | flags.Resolve | flags.GenMips):
                self.timed_events.add(action.eventId)

    def describe_frame(self) -> tuple[list[Pipeline], str | None]:
        """Returns the pipelines, whose identifiers a rewrite changes, and the first link error in the log."""
        return self.pipelines, self.link_error

    def check_pipeline(self, name: str, pipeline: Pipeline, sources: tuple[Source | None, ...]) -> None:
        egl.check_pipeline(name, pipeline, sources)

    def check_device(self) -> None:
        check_result(self.controller.GetFatalErrorStatus(), "the replay failed")

    def build_shader(self, stage: int, source: Source) -> Any:
        if (stage, source) not in self.built_shaders:
            encoding = rd.ShaderEncoding.SPIRV if self.is_vulkan else rd.ShaderEncoding.GLSL
            shader, errors = self.controller.BuildTargetShader(
                source.entry or "main", encoding, source.code, rd.ShaderCompileFlags(), rd.ShaderStage(stage))
            if not int(shader):
                raise Failure(f"a replacement does not compile: {errors}")
            self.built_shaders[stage, source] = shader
        return self.built_shaders[stage, source]

    def replace_shader(self, shader: int, stage: int, source: Source | None) -> bool:
        """Replaces `shader`, or restores it if `source` is None. Returns whether every program links."""
        self.is_warm = False
        self.log.read_new_text()
        # A replacement replays the frame up to the current event.
        self.controller.SetFrameEvent(1, False)
        if source:
            self.controller.ReplaceResource(self.resources[shader], self.build_shader(stage, source))
        else:
            self.controller.RemoveReplacement(self.resources[shader])
        self.check_device()
        return "Skipping replacement" not in self.log.read_new_text()

    def find_final_texture(self) -> Any:
        """A frame that the application delimited itself may present nothing, and ends in its last target."""
        for action in reversed(self.actions):
            is_present = action.flags & rd.ActionFlags.Present
            candidates = [action.copyDestination, action.copySource] if is_present else action.outputs
            for resource in map(int, candidates):
                if resource in self.textures:
                    return self.textures[resource]
        raise Failure("the frame draws no image")

    def render_frame(self) -> Image:
        texture = self.find_final_texture()
        self.controller.SetFrameEvent(self.actions[-1].eventId, True)
        pixels = read_texture(self.controller, texture, is_bottom_up=not self.is_vulkan)
        self.check_device()
        return Image(texture.width, texture.height, pixels)

    def fetch_counter(self, counter: Any) -> dict[int, Any]:
        results = {result.eventId: result for result in self.controller.FetchCounters([counter])}
        self.check_device()
        # Each replay adds the same warnings.
        self.log.read_new_text()
        return results

    def time_events(self) -> dict[int, float]:
        if rd.GPUCounter.EventGPUDuration not in self.counters:
            raise Failure("the renderer has no timer queries")
        # Drivers finish compiling a program at its first draw.
        if not self.is_warm:
            self.fetch_counter(rd.GPUCounter.EventGPUDuration)
            self.is_warm = True
        results = self.fetch_counter(rd.GPUCounter.EventGPUDuration)
        seconds = {event: results[event].value.d for event in self.timed_events if event in results}
        if not all(value >= 0 for value in seconds.values()):
            raise Failure("a timer query failed")
        return seconds

    def time_frame(self) -> float:
        return sum(self.time_events().values(), 0.0)

    def time_draws(self) -> list[tuple[int, float, int]]:
        """Returns the pipeline's index, the time and the pixel count of each draw."""
        seconds = self.time_events()
        counts = {}
        if rd.GPUCounter.SamplesPassed in self.counters:
            results = self.fetch_counter(rd.GPUCounter.SamplesPassed).items()
            counts = {event: result.value.u64 for event, result in results if result.value.u64 < 1 << 63}
        return [(pipeline, seconds.get(event, 0.0), counts.get(event, -1)) for event, pipeline in self.draws]

    def read_inputs(self, draw: int) -> tuple[Uniforms, Samplers]:
        if draw >= len(self.draws):
            raise Failure(f"there is no draw {draw}; the frame has {len(self.draws)}")
        event, pipeline = self.draws[draw]
        # Timing leaves the buffers as they are at the end of the frame, even if the event is current.
        self.controller.SetFrameEvent(event, True)
        self.check_device()
        stages = [stage for stage, shader in enumerate(self.pipelines[pipeline].shaders) if shader]
        return read_inputs(self.controller, stages, self.textures)

    def get_capture_version(self) -> tuple[int, ...]:
        """The file's header names the release of RenderDoc that wrote it."""
        with open(self.path, "rb") as file:
            match = re.search(rb"(\d+)\.(\d+)", file.read(HEADER_SIZE)[VERSION_OFFSET:])
        return tuple(map(int, match.groups())) if match else ()

    def read_thumbnail(self) -> Image | None:
        """Returns the thumbnail if it is lossless and has the size of the frame's image."""
        file = open_file(self.path)
        if file.FindSectionByType(rd.SectionType.ExtendedThumbnail) < 0:
            return None
        thumbnail, texture = file.GetThumbnail(rd.FileType.Raw, 0), self.find_final_texture()
        if (thumbnail.width, thumbnail.height) != (texture.width, texture.height):
            return None
        colors, pixels = thumbnail.data, bytearray(b"\xff" * 4 * texture.width * texture.height)
        for i in range(3):
            pixels[i::4] = colors[i::3]
        # Before 1.29, RenderDoc swaps the two middle rows twice when it turns a GL image upright.
        if not self.is_vulkan and texture.height % 2 == 0 and self.get_capture_version() < (1, 29):
            middle, row_size = len(pixels) // 2, 4 * texture.width
            rows = slice(middle - row_size, middle + row_size)
            pixels[rows] = pixels[rows][row_size:] + pixels[rows][:row_size]
        return Image(texture.width, texture.height, bytes(pixels))
