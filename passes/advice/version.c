/* Finds vertex and fragment shaders that need only GLSL 330 or ES 300. HLSL declares no version. */
#include "passes/advice/adviser.h"

static bool is_basic_instruction(const struct ir_instruction *instruction)
{
    if (instruction->opcode == SpvOpCapability) {
        SpvCapability capability = instruction->words[0];
        return capability == SpvCapabilityShader || capability == SpvCapabilityImageQuery;
    }
    if (instruction->opcode == SpvOpExecutionMode) {
        SpvExecutionMode mode = instruction->words[0];
        return mode == SpvExecutionModeOriginLowerLeft || mode == SpvExecutionModeOriginUpperLeft ||
               mode == SpvExecutionModeDepthReplacing;
    }
    return instruction->opcode != SpvOpExtension;
}

static bool is_basic_variable(const ir_module *module, const ir_variable *variable)
{
    const ir_type *type = variable->type->kind == IR_ARRAY ? variable->type->element : variable->type;
    bool is_external =
        variable->storage == (module->stage == STAGE_VERTEX ? SpvStorageClassInput : SpvStorageClassOutput);
    bool is_varying = !is_external && (variable->storage == SpvStorageClassInput ||
                                       variable->storage == SpvStorageClassOutput);
    if (ir_is_storage_buffer(variable) || type->kind == IR_ARRAY ||
        (is_varying && module->dialect.es && type->kind == IR_STRUCT))
        return false;
    if (type->kind == IR_HANDLE &&
        (type->opcode != SpvOpTypeSampledImage || ir_get_image_type(type)->words[IR_IMAGE_MULTISAMPLED]))
        return false;
    /* The front end assigns binding 0 by default. */
    return ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBinding) <= 0 &&
           (is_external || !ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationLocation));
}

static bool is_basic_value(const ir_value *value)
{
    if (value->op == IR_OPAQUE || value->op == IR_OPAQUE_PURE)
        return is_opaque(value, SpvOpImage);
    if (value->op == IR_TEXTURE)
        return value->texture.kind != IR_GATHER;
    if (value->op == IR_ADDRESS && value->type->kind == IR_HANDLE)
        return !value->operand_count || value->operands[0]->op == IR_CONSTANT;
    return value->op != IR_FMA && !value->precise;
}

void check_version(struct adviser *adviser)
{
    const ir_module *module = adviser->module;
    const struct dialect *dialect = &module->dialect;
    if (dialect->api == API_VULKAN || !dialect_has_version(dialect, 400, 310, 0) ||
        (module->stage != STAGE_VERTEX && module->stage != STAGE_FRAGMENT))
        return;
    bool basic = true;
    array_each (instruction, &module->preamble)
        basic &= is_basic_instruction(instruction);
    array_each (variable, &module->variables)
        basic &= (*variable)->promoted || is_basic_variable(module, *variable);
    ir_each (value, module)
        basic &= is_basic_value(value);
    if (basic)
        report_advice(adviser, "version-too-high", nullptr,
                      "the shader declares version %d but seems to need only %s", dialect->version,
                      dialect->es ? "300 es" : "330");
}
