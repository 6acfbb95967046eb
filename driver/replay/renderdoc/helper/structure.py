"""Finds the shaders of each draw from the recorded calls (RenderDoc's chunks), without replaying them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from channel import Failure

# In the order of the library's `enum stage` and of RenderDoc's ShaderStage.
STAGE_NAMES = ["vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"]
GL_STAGES = [0x8B31, 0x8E88, 0x8E87, 0x8DD9, 0x8B30, 0x91B9]
GL_STAGE_BITS = [1, 8, 16, 4, 2, 32]
COMPUTE = 5
VK_PIPELINE_BIND_POINT_COMPUTE = 1


class Source(NamedTuple):
    code: bytes
    entry: str | None  # None for GLSL


class Shader(NamedTuple):
    owner: int  # the GL program or the Vulkan pipeline
    id: int  # the GL shader or the Vulkan module; `owner` if glCreateShaderProgramv made it
    source: Source


class Pipeline(NamedTuple):
    """The shader objects that a draw uses, by stage."""

    shaders: tuple[Shader | None, ...]
    is_separable: bool = False
    feedback_varyings: tuple[str, ...] = ()


@dataclass
class Structure:
    pipelines: dict[Pipeline, int] = field(default_factory=dict)  # numbered in order of first use
    chunk_pipelines: dict[int, int] = field(default_factory=dict)  # by the index of a draw's chunk

    def add_draw(self, chunk_index: int, pipeline: Pipeline | None) -> None:
        if pipeline and any(pipeline.shaders):
            self.chunk_pipelines[chunk_index] = self.pipelines.setdefault(pipeline, len(self.pipelines))


def list_children(parent: Any) -> Iterator[Any]:
    return (parent.GetChild(i) for i in range(parent.NumChildren()))


def get_integer(parent: Any, name: str) -> int:
    """Also returns an enumerator or a resource's identifier."""
    return int(parent.FindChild(name).data.basic.u)


def get_bytes(string: Any) -> bytes:
    try:
        return bytes(string.AsString().encode())
    except UnicodeDecodeError as error:
        return error.object


def get_buffer(file: Any, parent: Any, name: str) -> bytes:
    """The structured file of an open replay has no buffers."""
    index = get_integer(parent, name)
    return bytes(file.buffers[index]) if index < len(file.buffers) else b""


def list_vulkan_stages(chunk: Any) -> list[tuple[int, Any]]:
    """Returns the stage and the VkPipelineShaderStageCreateInfo of each shader of a pipeline."""
    pipeline = chunk.FindChild("CreateInfo")
    compute_info = pipeline.FindChild("stage")
    infos = [compute_info] if compute_info else list_children(pipeline.FindChild("pStages"))
    return [(get_integer(info, "stage").bit_length() - 1, info) for info in infos]


def read_vulkan_structure(file: Any) -> Structure:
    structure = Structure()
    modules: dict[int, bytes] = {}
    pipelines: dict[int, Pipeline] = {}
    bound_pipelines: dict[tuple[int, bool], int] = {}
    for index, chunk in enumerate(file.chunks):
        name = chunk.name
        if name == "vkCreateShaderModule":
            code = get_buffer(file, chunk.FindChild("CreateInfo"), "pCode")
            modules[get_integer(chunk, "ShaderModule")] = code
        elif name in ["vkCreateGraphicsPipelines", "vkCreateComputePipelines"]:
            owner = get_integer(chunk, "Pipeline")
            shaders: list[Shader | None] = [None] * len(STAGE_NAMES)
            for stage, info in list_vulkan_stages(chunk):
                module, entry = get_integer(info, "module"), info.FindChild("pName").AsString()
                if module in modules:
                    shaders[stage] = Shader(owner, module, Source(modules[module], entry))
            pipelines[owner] = Pipeline(tuple(shaders))
        elif name == "vkCmdBindPipeline":
            is_compute = get_integer(chunk, "pipelineBindPoint") == VK_PIPELINE_BIND_POINT_COMPUTE
            bound_pipelines[get_integer(chunk, "commandBuffer"), is_compute] = get_integer(chunk, "pipeline")
        elif name.startswith(("vkCmdDraw", "vkCmdDispatch")) and chunk.FindChild("commandBuffer"):
            key = get_integer(chunk, "commandBuffer"), name.startswith("vkCmdDispatch")
            structure.add_draw(index, pipelines.get(bound_pipelines.get(key, 0)))
    return structure


def get_gl_function(chunk: Any) -> str:
    """Returns the core name of a function, which the program may have called by an extension's name."""
    name: str = chunk.name.removesuffix("ARB").removesuffix("EXT")
    return name.replace("CreateShaderObject", "CreateShader").replace("AttachObject", "AttachShader").replace(
        "DetachObject", "DetachShader").replace("UseProgramObject", "UseProgram")


class GLState:
    """Tracks the shader objects, the programs and the program pipelines."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.stages: dict[int, int] = {}
        self.sources: dict[int, Source] = {}
        self.attachments: dict[int, list[int]] = defaultdict(list)
        self.feedback_varyings: dict[int, tuple[str, ...]] = {}
        self.programs: dict[int, Pipeline] = {}
        self.ambiguous_programs: set[int] = set()
        self.stage_programs: dict[int, list[int]] = defaultdict(lambda: [0] * len(STAGE_NAMES))
        self.program = self.program_pipeline = 0

    def link_program(self, program: int, attachments: list[int]) -> None:
        shaders: list[Shader | None] = [None] * len(STAGE_NAMES)
        for shader in filter(self.sources.__contains__, attachments):
            if shaders[self.stages[shader]]:
                self.ambiguous_programs.add(program)
            shaders[self.stages[shader]] = Shader(program, shader, self.sources[shader])
        self.programs[program] = Pipeline(
            tuple(shaders), program in attachments, self.feedback_varyings.get(program, ()))

    def set_source(self, shader: int, strings: Any) -> None:
        self.sources[shader] = Source(b"".join(map(get_bytes, list_children(strings))), None)

    def apply_chunk(self, function: str, chunk: Any) -> None:
        match function:
            case "glCreateShader":
                self.stages[get_integer(chunk, "Shader")] = GL_STAGES.index(get_integer(chunk, "type"))
            case "glShaderSource":
                self.set_source(get_integer(chunk, "shader"), chunk.FindChild("sources"))
            case "glShaderBinary":
                code = get_buffer(self.file, chunk, "binary")
                self.sources[get_integer(chunk, "shader")] = Source(code, "")
            case "glSpecializeShader":
                shader, entry = get_integer(chunk, "shader"), chunk.FindChild("pEntryPoint").AsString()
                self.sources[shader] = Source(self.sources[shader].code, entry)
            case "glCreateShaderProgramv":
                program = get_integer(chunk, "Program")
                self.stages[program] = GL_STAGES.index(get_integer(chunk, "type"))
                self.set_source(program, chunk.FindChild("strings"))
                self.link_program(program, [program])
            case "glAttachShader":
                self.attachments[get_integer(chunk, "program")].append(get_integer(chunk, "shader"))
            case "glDetachShader":
                attachments = self.attachments[get_integer(chunk, "program")]
                attachments[:] = [shader for shader in attachments if shader != get_integer(chunk, "shader")]
            case "glTransformFeedbackVaryings":
                names = tuple(name.AsString() for name in list_children(chunk.FindChild("varyings")))
                self.feedback_varyings[get_integer(chunk, "program")] = names
            case "glLinkProgram":
                program = get_integer(chunk, "program")
                self.link_program(program, self.attachments[program])
            case "glUseProgram":
                self.program = get_integer(chunk, "program")
            case "glBindProgramPipeline":
                self.program_pipeline = get_integer(chunk, "pipeline")
            case "glUseProgramStages":
                stage_programs = self.stage_programs[get_integer(chunk, "pipeline")]
                for stage, bit in enumerate(GL_STAGE_BITS):
                    if get_integer(chunk, "stages") & bit:
                        stage_programs[stage] = get_integer(chunk, "program")
            case "Internal::Initial Contents" if state := chunk.FindChild("ProgramPipelineState"):
                programs = list_children(state.FindChild("programs"))
                self.stage_programs[get_integer(chunk, "id")] = [program.data.basic.u for program in programs]
            case _ if function.startswith("Internal::"):
                if (state := chunk.FindChild("state")) and state.FindChild("GL_CURRENT_PROGRAM"):
                    self.program = get_integer(state, "GL_CURRENT_PROGRAM")
                    self.program_pipeline = get_integer(state, "GL_PROGRAM_PIPELINE_BINDING")

    def get_pipeline(self, is_compute: bool) -> Pipeline | None:
        programs = [self.program] if self.program else self.stage_programs[self.program_pipeline]
        if self.ambiguous_programs.intersection(programs):
            raise Failure("a program has several shader objects in one stage, which RenderDoc cannot replay")
        if self.program:
            return self.programs.get(self.program)
        shaders = (
            self.programs[program].shaders[stage]
            if program in self.programs and is_compute == (stage == COMPUTE) else None
            for stage, program in enumerate(programs)
        )
        return Pipeline(tuple(shaders), is_separable=True)


def read_gl_structure(file: Any) -> Structure:
    structure = Structure()
    state = GLState(file)
    for index, chunk in enumerate(file.chunks):
        function = get_gl_function(chunk)
        if function.startswith(("glDraw", "glMultiDraw", "glDispatch")) and "Buffer" not in function:
            structure.add_draw(index, state.get_pipeline(function.startswith("glDispatch")))
        else:
            state.apply_chunk(function, chunk)
    return structure


def read_structure(api: str, file: Any) -> Structure:
    """`file` is an SDFile."""
    return read_vulkan_structure(file) if api == "Vulkan" else read_gl_structure(file)
