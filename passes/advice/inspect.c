/* Queries that several kinds of advice share. */
#include "passes/advice/adviser.h"

int64_t get_builtin(const ir_value *access)
{
    if (access->op != IR_READ && access->op != IR_LOAD && access->op != IR_STORE)
        return -1;
    const ir_value *address = access->operands[0];
    const struct ir_decoration *builtin =
        address->op == IR_ADDRESS ? ir_find_address_decoration(address, SpvDecorationBuiltIn) : nullptr;
    return builtin ? (int64_t)builtin->words[0] : -1;
}

bool is_access(const ir_value *value, enum ir_op op, SpvStorageClass storage)
{
    const ir_variable *variable = value->op == op ? ir_get_variable(value) : nullptr;
    return variable && variable->storage == storage;
}

bool is_opaque(const ir_value *value, SpvOp opcode)
{
    return (value->op == IR_OPAQUE || value->op == IR_OPAQUE_PURE) && value->opaque->opcode == opcode;
}

static bool has_opcode_in(const ir_value *value, SpvOp first, SpvOp last)
{
    return value->op == IR_OPAQUE && value->opaque->opcode >= first && value->opaque->opcode <= last;
}

bool is_atomic(const ir_value *value)
{
    return has_opcode_in(value, SpvOpAtomicStore, SpvOpAtomicXor) || is_opaque(value, SpvOpAtomicFAddEXT);
}

bool is_wave_operation(const ir_value *value)
{
    return has_opcode_in(value, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap) ||
           has_opcode_in(value, SpvOpSubgroupBallotKHR, SpvOpSubgroupReadInvocationKHR);
}

static unsigned get_direct_source(const ir_value *value, unsigned component)
{
    if (value->op == IR_TEXTURE)
        return value->texture.kind == IR_TEXTURE_SIZE ? 0 : FROM_FETCH;
    const ir_variable *variable =
        value->op == IR_READ || value->op == IR_LOAD ? ir_get_variable(value) : nullptr;
    if (!variable)
        return 0;
    switch (get_builtin(value)) {
    case SpvBuiltInFragCoord: return component < 2 ? FROM_PIXEL : component == 2 ? FROM_DEPTH : FROM_INPUT;
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInVertexId:
    case SpvBuiltInVertexIndex: return FROM_LOCAL_ID;
    case SpvBuiltInGlobalInvocationId: return FROM_GLOBAL_ID;
    case -1: break;
    default: return 0;
    }
    if (variable->storage == SpvStorageClassInput)
        return ir_find_address_decoration(value->operands[0], SpvDecorationFlat) ? 0 : FROM_INPUT;
    return ir_is_storage_buffer(variable) ? FROM_BUFFER : 0;
}

static unsigned get_masked_sources(const struct adviser *adviser, const ir_value *value, uint16_t mask)
{
    unsigned sources = 0;
    ir_each_component (component, value->type->components ? mask & ir_get_full_mask(value->type) : 1)
        sources |= adviser->sources[value->first_component + component];
    return sources;
}

unsigned get_sources(const struct adviser *adviser, const ir_value *value)
{
    return get_masked_sources(adviser, value, value->live);
}

void trace_sources(struct adviser *adviser)
{
    adviser->sources = arena_new(adviser->program->arena, uint16_t, adviser->module->component_count);
    /* The second sweep propagates along the back edges of loops. */
    for (unsigned sweep = 0; sweep < 2; sweep++) {
        ir_each (value, adviser->module) {
            ir_each_component (component, value->type->components ? ir_get_full_mask(value->type) : 1) {
                unsigned sources = get_direct_source(value, component);
                for (unsigned i = 0; i < value->operand_count; i++)
                    sources |= get_masked_sources(adviser, value->operands[i],
                                                  ir_get_read_mask(value, i, 1 << component));
                adviser->sources[value->first_component + component] = sources;
            }
        }
    }
}

bool is_full_screen_pass(const struct adviser *adviser)
{
    if (adviser->module->stage != STAGE_FRAGMENT)
        return false;
    /* Surface shading reads a normal, a position or a color; post-processing reads only coordinates. */
    unsigned fetches = 0, varyings = 0;
    ir_each (value, adviser->module) {
        bool varying = get_direct_source(value, 0) == FROM_INPUT;
        if (varying && value->type->components == 3)
            return false;
        varyings += varying;
        fetches += value->op == IR_TEXTURE;
    }
    return fetches > MAX(varyings, 2);
}
