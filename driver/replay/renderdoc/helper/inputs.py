"""Reads the uniform values and the sampler state of the current draw."""

from collections.abc import Iterator
from typing import Any

from api import rd
from channel import Json

# The enumerators of replay.h.
FILTERS = {"NoFilter": 0, "Point": 1, "Linear": 2, "Cubic": 2, "Anisotropic": 2}
WRAPS = {"Wrap": 0, "ClampEdge": 1, "Mirror": 2, "MirrorOnce": 2, "ClampBorder": 3}
TEXEL_TYPES = {"UNorm": 0, "UNormSRGB": 0, "SNorm": 1, "UInt": 3, "SInt": 3}
TEXEL_UNORM, TEXEL_FLOAT = 0, 2

# The member of ShaderValue for each VarType.
VALUE_MEMBERS = {
    "Float": "f32v", "Double": "f64v", "Half": "f16v", "Bool": "u32v",
    "SByte": "s8v", "SShort": "s16v", "SInt": "s32v", "SLong": "s64v",
    "UByte": "u8v", "UShort": "u16v", "UInt": "u32v", "ULong": "u64v",
}
# A larger array of descriptors is a table of all the application's resources, which a draw does not read.
MAX_DESCRIPTOR_COUNT = 64

SPIRV_HEADER_WORDS = 5
OP_NAME, OP_TYPE_ARRAY, OP_TYPE_POINTER, OP_VARIABLE = 5, 28, 32, 59

Uniforms = dict[str, list[float]]
Samplers = dict[str, Json]


def flatten_variable(variable: Any, path: str, uniforms: Uniforms) -> None:
    """RenderDoc names an array's element "array[1]" or "[1]", and stores a matrix by rows."""
    for member in variable.members:
        base_name = member.name.partition("[")[0]
        is_element = member.name.endswith("]") and base_name in ["", variable.name.partition("[")[0]]
        suffix = member.name[member.name.rindex("["):] if is_element else f".{member.name}"
        flatten_variable(member, path + suffix, uniforms)
    if not variable.members and variable.type.name in VALUE_MEMBERS:
        values = getattr(variable.value, VALUE_MEMBERS[variable.type.name])
        rows, columns = variable.rows, variable.columns
        uniforms[path] = [float(values[y * columns + x]) for x in range(columns) for y in range(rows)]


def get_spirv_block_names(code: bytes) -> dict[str, str]:
    """Maps RenderDoc's name for each block with debug names to the prefix that GL would give its members."""
    words, names, pointees, variables = memoryview(code).cast("I"), {}, {}, {}
    start = SPIRV_HEADER_WORDS
    while start < len(words):
        opcode, operands = words[start] & 0xFFFF, words[start + 1:start + (words[start] >> 16)]
        if opcode == OP_NAME:
            names[operands[0]] = bytes(operands[1:]).partition(b"\0")[0].decode(errors="replace")
        elif opcode == OP_TYPE_ARRAY and operands[1] in names:
            names[operands[0]] = names[operands[1]]
        elif opcode == OP_TYPE_POINTER:
            pointees[operands[0]] = operands[2]
        elif opcode == OP_VARIABLE and names.get(pointees[operands[0]]):
            instance_name, type_name = names.get(operands[1]), names[pointees[operands[0]]]
            variables[instance_name or f"uniforms{operands[1]}"] = type_name if instance_name else ""
        start += len(operands) + 1
    return variables


def read_uniforms(controller: Any, stage: Any, uniforms: Uniforms) -> None:
    state = controller.GetPipelineState()
    reflection, mapping = state.GetShaderReflection(stage), state.GetBindpointMapping(stage)
    is_compute = stage == rd.ShaderStage.Compute
    pipeline = state.GetComputePipelineObject() if is_compute else state.GetGraphicsPipelineObject()
    block_names = get_spirv_block_names(reflection.rawBytes) if state.IsCaptureVK() else {}
    for index, block in enumerate(reflection.constantBlocks):
        binding = mapping.constantBlocks[block.bindPoint]
        if block.compileConstants or binding.arraySize > MAX_DESCRIPTOR_COUNT:
            continue
        for element in range(max(binding.arraySize, 1)):
            buffer = state.GetConstantBuffer(stage, index, element)
            variables = controller.GetCBufferVariableContents(
                pipeline, reflection.resourceId, stage, reflection.entryPoint, index, buffer.resourceId,
                buffer.byteOffset, buffer.byteSize)
            prefix = block_names.get(block.name, block.name) if state.IsCaptureVK() else ""
            prefix += f"[{element}]" if binding.arraySize > 1 else ""
            for variable in variables:
                # For GL, a block with an instance name is one variable. So is each element of an array.
                name = block.name if block.name.startswith(f"{variable.name}[") else variable.name
                flatten_variable(variable, f"{prefix}.{name}" if prefix else name, uniforms)


def get_texel_type(format: Any) -> int:
    if format.compType == rd.CompType.Depth:
        is_float = format.compByteWidth == 4 or format.type == rd.ResourceFormatType.D32S8
        return TEXEL_FLOAT if is_float else TEXEL_UNORM
    return TEXEL_TYPES.get(format.compType.name, TEXEL_FLOAT)


def describe_sampler(texture: Any, format: Any, view: Any, sampler: Any, wraps: list[Any]) -> Json:
    sizes = [max(size >> view.firstMip, 1) for size in [texture.width, texture.height, texture.depth]]
    if texture.arraysize > 1 and not texture.cubemap:
        sizes[2] = texture.arraysize
    return {
        "size": sizes,
        "level_count": max(min(view.numMips, texture.mips - view.firstMip), 1),
        "texel_type": get_texel_type(format),
        "filters": [FILTERS[getattr(sampler.filter, name).name] for name in ["minify", "magnify", "mip"]],
        "wraps": [WRAPS[mode.name] for mode in wraps],
        "anisotropy": max(sampler.maxAnisotropy, 1.0),
        "is_comparison": sampler.filter.filter == rd.FilterFunction.Comparison,
    }


def read_gl_sampler(controller: Any, unit: int, textures: dict[int, Any]) -> Json | None:
    state = controller.GetGLPipelineState()
    if not 0 <= unit < len(state.textures):
        return None
    view, sampler = state.textures[unit], state.samplers[unit]
    texture = textures.get(int(view.resourceId))
    wraps = [sampler.addressS, sampler.addressT, sampler.addressR]
    return describe_sampler(texture, texture.format, view, sampler, wraps) if texture else None


def read_vulkan_samplers(
    controller: Any, stage: Any, binding: Any, textures: dict[int, Any]
) -> Iterator[tuple[int, Json]]:
    """Yields the combined image samplers of `binding`, each with its index in the array."""
    state = controller.GetVulkanPipelineState()
    sets = (state.compute if stage == rd.ShaderStage.Compute else state.graphics).descriptorSets
    if binding.bindset >= len(sets) or binding.bind >= len(sets[binding.bindset].bindings):
        return
    for index, bound in enumerate(sets[binding.bindset].bindings[binding.bind].binds):
        texture = textures.get(int(bound.resourceResourceId))
        if texture and bound.type == rd.BindType.ImageSampler:
            wraps = [bound.addressU, bound.addressV, bound.addressW]
            yield index, describe_sampler(texture, bound.viewFormat, bound, bound, wraps)


def read_samplers(controller: Any, stage: Any, textures: dict[int, Any], samplers: Samplers) -> None:
    state = controller.GetPipelineState()
    mapping = state.GetBindpointMapping(stage)
    for resource in state.GetShaderReflection(stage).readOnlyResources:
        binding = mapping.readOnlyResources[resource.bindPoint]
        if not resource.isTexture or binding.arraySize > MAX_DESCRIPTOR_COUNT:
            continue
        if state.IsCaptureVK():
            for index, sampler in read_vulkan_samplers(controller, stage, binding, textures):
                samplers[f"{resource.name}[{index}]" if binding.arraySize > 1 else resource.name] = sampler
        elif binding.used and (gl_sampler := read_gl_sampler(controller, binding.bind, textures)):
            samplers[resource.name] = gl_sampler


def read_inputs(controller: Any, stages: list[int], textures: dict[int, Any]) -> tuple[Uniforms, Samplers]:
    uniforms: Uniforms = {}
    samplers: Samplers = {}
    for stage in map(rd.ShaderStage, stages):
        if controller.GetPipelineState().GetShaderReflection(stage):
            read_uniforms(controller, stage, uniforms)
            read_samplers(controller, stage, textures, samplers)
    return uniforms, samplers
