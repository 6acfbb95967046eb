/* Decides which values become temporaries, and which assignments implement the phis.
 *
 * Cross would find temporaries too, but it prints the shader again for each one, and it ignores precision and
 * the loop and index forms that WebGL 1 requires. */
#include "passes/ir/write/writer.h"

enum {
    MAX_EXPRESSION_SIZE = 14, /* operations on one line */
    MAX_INDEX_SIZE = 24,      /* an index expression is repeated at each use, so it can grow exponentially */
    MANY_USES = 2,
};

static void add_copy(ir_writer *writer, const ir_value *position, ir_value *phi, ir_value *value)
{
    ir_value *source = ir_is_phi(value) ? get_plan(writer, value)->leader : value;
    if (value->op != IR_UNDEFINED && source != get_plan(writer, phi)->leader)
        array_push(writer->arena, &get_plan(writer, position)->copies, (struct phi_copy){phi, value});
}

static void add_copies(ir_writer *writer, const ir_value *position, const ir_value *jump)
{
    const struct ir_loop_info *counted = get_plan(writer, jump->target)->counted;
    array_each (phi, ir_get_phis(jump))
        if (!counted || *phi != counted->counter)
            add_copy(writer, position, *phi, ir_get_operand(*phi, ir_get_phi_index(jump)));
}

static bool is_loop_phi(const ir_value *value, const ir_value *loop)
{
    return value->op == IR_LOOP_PHI && value->target == loop;
}

static ir_value *get_exit_jump(const struct ir_loop_info *counted)
{
    return counted->test->flow->blocks[1]->jump;
}

/* A `for` header assigns nothing when its test fails, so the merge phis must have their values already. */
static bool fits_for_header(const ir_value *loop, const struct ir_loop_info *counted)
{
    array_each (phi, &loop->flow->merge_phis) {
        const ir_value *value = ir_get_operand(*phi, ir_get_phi_index(get_exit_jump(counted)));
        if (!is_loop_phi(value, loop) && value->block &&
            ir_block_contains(loop->flow->blocks[0], value->block))
            return false;
    }
    return !counted->test->flow->merge_phis.count;
}

static void find_for_header(ir_writer *writer, ir_value *loop)
{
    struct ir_loop_info counted;
    if (!ir_analyze_loop(loop, &counted) || !fits_for_header(loop, &counted))
        return;
    get_plan(writer, loop)->counted = arena_copy(writer->arena, &counted, sizeof counted);
    get_plan(writer, counted.test)->elided = true;
    for (unsigned arm = 0; arm < 2; arm++)
        get_plan(writer, counted.test->flow->blocks[arm]->jump)->elided = true;
    get_plan(writer, counted.counter)->index_expression = true;
}

/* A loop phi is dead after its loop, so a merge phi may reuse its variable. */
static void share_variables(ir_writer *writer, ir_value *loop)
{
    const struct ir_loop_info *counted = get_plan(writer, loop)->counted;
    array_each (phi, &loop->flow->merge_phis) {
        if (!(*phi)->operand_count)
            continue;
        ir_value *value = ir_get_operand(*phi, counted ? ir_get_phi_index(get_exit_jump(counted)) : 0);
        if (!is_loop_phi(value, loop) || get_plan(writer, value)->assigned ||
            (value->precision > (*phi)->precision && loop->flow->breaks.count > 1))
            continue;
        get_plan(writer, *phi)->leader = value;
        get_plan(writer, value)->assigned = true;
    }
}

/* A merge phi that cannot share the variable of a loop phi gets a copy of each assignment to it. */
static void plan_loop_copies(ir_writer *writer, ir_value *loop)
{
    const struct ir_loop_info *counted = get_plan(writer, loop)->counted;
    array_each (phi, &loop->flow->loop_phis)
        if (!counted || *phi != counted->counter)
            add_copy(writer, loop, *phi, ir_get_operand(*phi, 0));
    if (!counted)
        return;
    array_each (phi, &loop->flow->merge_phis) {
        ir_value *value = ir_get_operand(*phi, ir_get_phi_index(get_exit_jump(counted)));
        if (!is_loop_phi(value, loop)) {
            add_copy(writer, loop, *phi, value);
        } else if (get_plan(writer, *phi)->leader == *phi) {
            add_copy(writer, loop, *phi, value->operands[0]);
            array_each (jump, &loop->flow->continues)
                add_copy(writer, *jump, *phi, ir_get_operand(value, ir_get_phi_index(*jump)));
        }
    }
}

static void plan_construct(ir_writer *writer, ir_value *construct)
{
    writer->construct_count++;
    writer->has_switch |= construct->op == IR_SWITCH;
    if (construct->op == IR_LOOP) {
        find_for_header(writer, construct);
        share_variables(writer, construct);
        plan_loop_copies(writer, construct);
    }
    /* `x = a; if (c) x = b;` needs no else. */
    for (unsigned arm = 2; construct->op == IR_IF && !get_plan(writer, construct)->elided && arm--;) {
        ir_value *jump = construct->flow->blocks[arm]->first;
        if (jump->op == IR_BREAK && jump->target == construct) {
            add_copies(writer, construct, jump);
            get_plan(writer, jump)->elided = true;
            break;
        }
    }
}

static void mark_index_expression(ir_writer *writer, const ir_value *value)
{
    value_plan *plan = get_plan(writer, value);
    if (!ir_has_trait(value, IR_TRAIT_PURE) || !value->type->components || value->op == IR_ADDRESS ||
        value->op == IR_READ)
        return;
    plan->size = value->operand_count > 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        if (operand->op == IR_SPEC || !get_plan(writer, operand)->index_expression)
            return;
        plan->size += get_plan(writer, operand)->size;
    }
    plan->index_expression = plan->size <= MAX_INDEX_SIZE;
}

static void plan_control_flow(ir_writer *writer)
{
    ir_each (value, writer->module)
        if (ir_is_phi(value))
            *get_plan(writer, value) = (value_plan){.placement = PLACEMENT_VARIABLE, .leader = value};
    uint32_t region = 0;
    ir_each (value, writer->module) {
        if (value->op == IR_SPEC)
            continue;
        value_plan *plan = get_plan(writer, value);
        plan->region = region;
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            plan_construct(writer, value);
        else if ((value->op == IR_BREAK || value->op == IR_CONTINUE) && !plan->elided)
            add_copies(writer, value, value);
        else if (writer->webgl_rules)
            mark_index_expression(writer, value);
        region += ir_has_trait(value, IR_TRAIT_CONSTRUCT | IR_TRAIT_JUMP) || ir_has_effect(value);
    }
}

static value_plan *add_use(ir_writer *writer, const ir_value *value, const ir_value *root, uint32_t count)
{
    if (!value->block)
        return nullptr;
    value_plan *plan = get_plan(writer, value);
    plan->use_count = MIN(plan->use_count + count, MANY_USES);
    plan->root = root;
    /* Some drivers reload a uniform in each iteration. The reader assigns ids in source order. */
    if (value->op == IR_READ && root->block->loop_depth > value->block->loop_depth &&
        value->type->columns == 1 && ir_get_variable(value)->storage != SpvStorageClassInput)
        plan->precedes_loop |= ir_get_variable(value)->added || value->id < ir_find_loop(root->block)->id;
    return plan;
}

static bool is_swizzle(const ir_value *value)
{
    unsigned sources = 0;
    if (value->op != IR_COMPOSE || is_matrix(value->type))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        sources += !ir_is_undefined(value->operands[i]) || ir_get_read_mask(value, i, value->live);
    return sources <= 1;
}

/* Whether `value` prints as little more than a name, so that a temporary would only lengthen the code. */
static bool is_trivial(const ir_writer *writer, const ir_value *value)
{
    if (get_plan(writer, value)->precedes_loop)
        return false;
    if (value->op == IR_READ)
        return !value->type->components || ir_has_constant_indices(value->operands[0]) ||
               get_plan(writer, value)->use_count < MANY_USES;
    return value->op == IR_ADDRESS || value->op == IR_MEMBER || is_swizzle(value) ||
           is_pure_opaque(value, SpvOpCopyObject);
}

static bool must_inline(const ir_writer *writer, const ir_value *value)
{
    const value_plan *plan = get_plan(writer, value);
    return contains_type_kind(value->type, IR_HANDLE) || is_trivial(writer, value) ||
           (plan->feeds_index && plan->index_expression);
}

static enum placement choose_placement(const ir_writer *writer, const ir_value *value)
{
    const value_plan *plan = get_plan(writer, value);
    if (ir_has_effect(value))
        return plan->use_count ? PLACEMENT_TEMPORARY : PLACEMENT_NONE;
    if (!plan->use_count)
        return PLACEMENT_NONE;
    if (must_inline(writer, value))
        return PLACEMENT_INLINE;
    if (plan->use_count >= MANY_USES || plan->root->block != value->block || (value->name && !plan->assigned))
        return PLACEMENT_TEMPORARY;
    if (value->precise && !plan->under_precise)
        return PLACEMENT_TEMPORARY;
    /* An opaque built-in determines its own result precision, and HLSL has no constructor for aggregates. */
    if (value->op == IR_AGGREGATE ||
        (value->op == IR_OPAQUE_PURE && writer->has_qualifiers && writer->module->dialect.es))
        return PLACEMENT_TEMPORARY;
    /* HLSL's sign() returns integers, and its GetDimensions() is a statement. */
    if (writer->hlsl &&
        (value->op == IR_SIGN || (value->op == IR_TEXTURE && value->texture.kind == IR_TEXTURE_SIZE)))
        return PLACEMENT_TEMPORARY;
    if (!ir_has_trait(value, IR_TRAIT_PURE) &&
        (plan->conditional || get_plan(writer, plan->root)->region != plan->region))
        return PLACEMENT_TEMPORARY;
    return PLACEMENT_INLINE;
}

/* Whether the printed form of `value` contains operand `index` more than once. */
static bool repeats_operand(const ir_writer *writer, const ir_value *value, unsigned index)
{
    const ir_value *operand = value->operands[index];
    if (value->op == IR_TEXTURE)
        return operand == ir_get_texture_part(value, IR_COORDINATE) &&
               (ir_get_texture_part(value, IR_COMPARE) || value->texture.projective);
    if (!ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        return false;
    if (is_matrix(value->type) || (value->op == IR_REM && !writer->hlsl))
        return true;
    if (value->op == IR_SELECT)
        return value->operands[0]->type->components > 1;
    return value->type->kind == IR_BOOL && value->type->components > 1 &&
           (writer->hlsl || value->op == IR_AND || value->op == IR_OR);
}

static bool is_index(const ir_value *value, unsigned index)
{
    return value->op == IR_ADDRESS || (index == 1 && is_pure_opaque(value, SpvOpVectorExtractDynamic)) ||
           (index == 2 && is_pure_opaque(value, SpvOpVectorInsertDynamic));
}

static void add_operand_uses(ir_writer *writer, const ir_value *value)
{
    const value_plan *plan = get_plan(writer, value);
    bool is_inline = plan->placement == PLACEMENT_INLINE;
    bool is_logic = (value->op == IR_AND || value->op == IR_OR) && value->type->kind == IR_BOOL;
    unsigned counts[IR_MAX_COMPONENTS] = {};
    if (value->op == IR_COMPOSE)
        count_compose_uses(value, counts);

    for (uint32_t i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        uint32_t count = value->op == IR_COMPOSE             ? counts[i]
                         : repeats_operand(writer, value, i) ? MANY_USES
                                                             : 1;
        /* Compilers turn a select between computations into a branch, which the IR does not have here. */
        bool skippable = i > 0 && (value->op == IR_SELECT || is_logic);
        if (skippable && !(is_logic && ir_has_trait(operand, IR_TRAIT_PREDICATE)))
            count = MANY_USES;
        value_plan *used = add_use(writer, operand, is_inline ? plan->root : value,
                                   is_inline ? count * plan->use_count : count);
        if (!used || used->placement == PLACEMENT_VARIABLE)
            continue;
        used->conditional |= skippable || (is_inline && plan->conditional);
        used->assigned = value->op == IR_STORE;
        used->under_precise = value->precise;
        used->feeds_index |= is_index(value, i) || (plan->feeds_index && plan->index_expression);
    }
}

static void choose_placements(ir_writer *writer)
{
    ir_each_reverse (value, writer->module) {
        if (!value->block || ir_is_phi(value) || get_plan(writer, value)->elided)
            continue;
        value_plan *plan = get_plan(writer, value);
        array_each (copy, &plan->copies) {
            value_plan *used = add_use(writer, copy->value, value, 1);
            if (used)
                used->assigned = true;
        }
        if (plan->counted) {
            add_use(writer, plan->counted->start, value, 1);
            add_use(writer, plan->counted->limit, value, MANY_USES);
        }
        bool is_flow = ir_has_trait(value, IR_TRAIT_CONSTRUCT | IR_TRAIT_JUMP);
        if (!is_flow)
            plan->placement = choose_placement(writer, value);
        if (is_flow || plan->placement != PLACEMENT_NONE || ir_has_effect(value))
            add_operand_uses(writer, value);
    }
}

static void split_long_expressions(ir_writer *writer)
{
    ir_each (value, writer->module) {
        if (!value->block || get_plan(writer, value)->placement != PLACEMENT_INLINE)
            continue;
        value_plan *plan = get_plan(writer, value);
        plan->size = !is_trivial(writer, value);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const ir_value *operand = value->operands[i];
            if (operand->block && get_plan(writer, operand)->placement == PLACEMENT_INLINE)
                plan->size += get_plan(writer, operand)->size;
        }
        if (plan->size >= MAX_EXPRESSION_SIZE && !must_inline(writer, value))
            plan->placement = PLACEMENT_TEMPORARY;
    }
}

void plan_spirv_values(ir_writer *writer)
{
    plan_control_flow(writer);
    choose_placements(writer);
    split_long_expressions(writer);
}
