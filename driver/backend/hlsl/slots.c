/* Shader Model 2 limits a shader's vector instructions, while the passes count scalar operations. A rewrite
 * that saves scalar operations may split one vector instruction into several. */
#include "driver/backend/hlsl/assemble.h"

enum { PIXEL_SHADER_SLOTS = 64, VERTEX_SHADER_SLOTS = 256 };

static bool is_fused_product(const ir_value *value)
{
    return value->user_count == 1 && (value->users[0]->op == IR_ADD || value->users[0]->op == IR_SUB) &&
           (value->users[0]->operands[0] == value || value->users[0]->operands[0]->op != IR_MUL);
}

/* Estimates from Direct3D 9's instruction set, whose special functions process one component at a time. */
static unsigned count_value_slots(const ir_value *value)
{
    unsigned components = (unsigned)__builtin_popcount(value->live & ir_get_full_mask(value->type));
    switch (value->op) {
    case IR_NEG:
    case IR_TRANSPOSE: return 0;
    case IR_COMPOSE: return value->operand_count - 1;
    case IR_MERGE_PHI: return 1;
    case IR_MUL: return is_fused_product(value) ? 0 : value->type->columns;
    case IR_DIV:
        return 1 + (value->operands[1]->op == IR_CONSTANT ? 0 : value->operands[1]->type->components);
    case IR_RSQRT:
    case IR_EXP2:
    case IR_LOG2:
    case IR_MAT_VEC:
    case IR_VEC_MAT: return components;
    case IR_EXP:
    case IR_LOG: return components + 1;
    case IR_SQRT: return 2 * components;
    case IR_POW: return 3 * components;
    case IR_SIN:
    case IR_COS: return 3 + 8 * components;
    case IR_TAN:
    case IR_ASIN:
    case IR_ACOS:
    case IR_ATAN:
    case IR_ATAN2: return 12 + 2 * components;
    case IR_MIX:
    case IR_STEP:
    case IR_FLOOR:
    case IR_CROSS: return 2;
    case IR_LENGTH:
    case IR_NORMALIZE:
    case IR_REFLECT: return 3;
    case IR_DISTANCE: return 4;
    case IR_SMOOTHSTEP:
    case IR_MOD:
    case IR_REM: return 6;
    case IR_MAT_MAT: return value->type->components;
    default: return ir_has_trait(value, IR_TRAIT_COMPUTES);
    }
}

static double count_slots(const ir_module *module)
{
    double count = 0;
    ir_each (value, module) {
        if (!value->block)
            continue;
        /* The compiler unrolls loops. */
        double trip_count = 1;
        struct ir_loop_info counted;
        for (const ir_value *loop = ir_find_loop(value->block); loop; loop = ir_find_loop(loop->block))
            trip_count *=
                ir_analyze_loop(loop, &counted) && counted.trip_count > 0 ? (double)counted.trip_count : 1;
        count += trip_count * count_value_slots(value);
    }
    return count;
}

bool hlsl_may_exceed_slots(const ir_module *original, const ir_module *module)
{
    if (!module->dialect.may_be_model_2 || module->dialect.version >= 40)
        return false;
    /* The factors allow for the estimate's error. A shader of twice the limit needs a larger profile. */
    double limit = module->stage == STAGE_FRAGMENT ? PIXEL_SHADER_SLOTS : VERTEX_SHADER_SLOTS;
    double before = count_slots(original), after = count_slots(module);
    return after > before && after > limit / 2 && before < limit * 2;
}
