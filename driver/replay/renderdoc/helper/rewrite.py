"""Writes a copy of a frame with other shaders. Each replaced stage gets a shader object of its own, so the
programs that shared the original are not affected."""

from typing import Any

from api import check_result, open_file, rd
from channel import MemoryFile
from structure import Source, get_gl_function, get_integer, list_children, list_vulkan_stages

# Above the identifiers of a capture, and below those that RenderDoc assigns during a replay.
FIRST_NEW_IDENTIFIER = 1 << 48

# By the owner, the identifier and the stage of a shader.
Replacements = dict[tuple[int, int, int], Source]


def set_integer(parent: Any, name: str, value: int) -> None:
    parent.FindChild(name).data.basic.u = value


def set_strings(chunk: Any, name: str, source: Source) -> None:
    for index, string in enumerate(list_children(chunk.FindChild(name))):
        string.data.string = "" if index else source.code.decode(errors="replace")
    # This makes RenderDoc compute the length again.
    chunk.metadata.length = 0


def copy_gl_shader(chunks: dict[str, Any], identifier: int, source: Source) -> list[Any]:
    copies = {function: chunk.Duplicate() for function, chunk in chunks.items()}
    for function, chunk in copies.items():
        set_integer(chunk, "Shader" if function == "glCreateShader" else "shader", identifier)
    set_strings(copies["glShaderSource"], "sources", source)
    return list(copies.values())


def replace_gl_shaders(file: Any, replacements: Replacements) -> list[tuple[int, Any]]:
    """Returns the chunks to insert, each with the index of the chunk that must follow it."""
    sources = {(owner, shader): source for (owner, shader, _), source in replacements.items()}
    identifiers = {key: FIRST_NEW_IDENTIFIER + i for i, key in enumerate(sources)}
    shader_chunks: dict[int, dict[str, Any]] = {}
    insertions = []
    # A program may attach a shader before the shader has a source.
    for chunk in file.chunks:
        function = get_gl_function(chunk)
        if function == "glCreateShader":
            shader_chunks[get_integer(chunk, "Shader")] = {function: chunk}
        elif function in ["glShaderSource", "glCompileShader", "glCompileShaderInclude"]:
            shader_chunks[get_integer(chunk, "shader")][function] = chunk
        elif function == "glCreateShaderProgramv":
            program = get_integer(chunk, "Program")
            if (program, program) in sources:
                set_strings(chunk, "strings", sources[program, program])
    for index, chunk in enumerate(file.chunks):
        if get_gl_function(chunk) in ["glAttachShader", "glDetachShader"]:
            key = get_integer(chunk, "program"), get_integer(chunk, "shader")
            if key in sources:
                copies = copy_gl_shader(shader_chunks[key[1]], identifiers[key], sources.pop(key))
                insertions += [(index, copy) for copy in copies]
            set_integer(chunk, "shader", identifiers.get(key, key[1]))
    return insertions


def copy_vulkan_module(file: Any, chunk: Any, identifier: int, source: Source) -> Any:
    copy = chunk.Duplicate()
    copy.metadata.length = 0
    set_integer(copy, "ShaderModule", identifier)
    info = copy.FindChild("CreateInfo")
    set_integer(info, "codeSize", len(source.code))
    set_integer(info, "pCode", len(file.buffers))
    info.FindChild("pCode").type.byteSize = len(source.code)
    file.buffers.append(source.code)
    return copy


def replace_vulkan_shaders(file: Any, replacements: Replacements) -> list[tuple[int, Any]]:
    """Returns the same as replace_gl_shaders."""
    module_chunks = {}
    insertions: list[tuple[int, Any]] = []
    for index, chunk in enumerate(file.chunks):
        if chunk.name == "vkCreateShaderModule":
            module_chunks[get_integer(chunk, "ShaderModule")] = chunk
        elif chunk.name in ["vkCreateGraphicsPipelines", "vkCreateComputePipelines"]:
            for stage, info in list_vulkan_stages(chunk):
                module = get_integer(info, "module")
                if source := replacements.get((get_integer(chunk, "Pipeline"), module, stage)):
                    identifier = FIRST_NEW_IDENTIFIER + len(insertions)
                    copy = copy_vulkan_module(file, module_chunks[module], identifier, source)
                    insertions.append((index, copy))
                    set_integer(info, "module", identifier)
                    info.FindChild("pName").data.string = source.entry
                    chunk.metadata.length = 0
    return insertions


def rewrite_frame(path: str, replacements: Replacements) -> MemoryFile:
    original = open_file(path)
    api, file = original.DriverName(), original.GetStructuredData()
    insertions = (replace_vulkan_shaders if api == "Vulkan" else replace_gl_shaders)(file, replacements)
    for index, chunk in reversed(insertions):
        file.chunks.insert(index, chunk)
    output, writer = MemoryFile(), rd.OpenCaptureFile()
    writer.SetMetadata(api, 0, rd.FileType.JPG, 0, 0, b"", 0, 1.0)
    check_result(writer.Convert(output.path, "rdc", file, None), "cannot replace the shaders of the capture")
    writer.Shutdown()
    original.Shutdown()
    return output
