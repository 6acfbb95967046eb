/* Writes values as expressions. */
#include "passes/ir/write/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct spirv_symbol make_local_symbol(const ir_value *value, enum rank rank)
{
    return (struct spirv_symbol){.kind = SYMBOL_LOCAL,
                                 .precision = (enum ir_precision)(RANK_HIGH - rank),
                                 .precise = value->precise,
                                 .name = value->name,
                                 .type = value->type};
}

spirv_value write_temporary(ir_writer *writer, const ir_value *value, uint32_t id, enum rank rank)
{
    if (writer->for_source)
        id = write_op(writer, SpvOpCopyObject, value->type, &id, 1);
    write_symbol(writer, id, make_local_symbol(value, rank));
    return (spirv_value){id, value->type->kind == IR_BOOL ? RANK_NONE : rank};
}

static spirv_value cast_precision(ir_writer *writer, const ir_value *value, uint32_t id, enum rank rank)
{
    if (!value->block)
        return write_temporary(writer, value, id, rank);
    value_plan *plan = get_plan(writer, value);
    if (plan->cast.rank != rank || !ir_block_contains(plan->cast_block, writer->block)) {
        plan->cast = write_temporary(writer, value, id, rank);
        plan->cast_block = writer->block;
    }
    return plan->cast;
}

/* Whether `value` only moves components, so that a higher precision than its own costs nothing. */
static bool is_move(const ir_value *value)
{
    return value->op == IR_COMPOSE || value->op == IR_SELECT || value->op == IR_TRANSPOSE ||
           value->op == IR_BITCAST;
}

/* SPIR-V gives a comparison no precision. mediump suffices unless a literal is out of its range. */
static enum rank get_comparison_rank(const ir_value *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        ir_each_component (component, ir_get_full_mask(value->operands[i]->type)) {
            double number;
            bool is_float = value->operands[i]->type->kind == IR_FLOAT;
            if (ir_get_constant(value->operands[i], component, &number) && number != 0 &&
                (fabs(number) < 0x1p-14 || fabs(number) > (is_float ? 0x1p14 : 0x1p10)))
                return get_rank(value->precision);
        }
    return MIN(get_rank(value->precision), RANK_MEDIUM);
}

/* Whether `number` is exactly representable in 16 bits. */
static bool is_exact_in_half(double number)
{
    int exponent;
    double digits = ldexp(frexp(number, &exponent), 11);
    return digits == trunc(digits) && abs(exponent) <= 14;
}

/* A constructor or `?:` rounds its literals to the precision of its other operands. */
static bool rounds_literal(const ir_value *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        ir_each_component (component, ir_get_read_mask(value, i, value->live)) {
            double number;
            if (value->operands[i]->op == IR_CONSTANT &&
                ir_get_constant(value->operands[i], component, &number) && !is_exact_in_half(number))
                return true;
        }
    return false;
}

/* An IR_COMPOSE may represent separate assignments to a variable of higher precision. */
static enum rank get_required_rank(const ir_value *value)
{
    enum rank rank = get_rank(value->precision);
    for (uint32_t i = 0; value->op == IR_COMPOSE && i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        rank = MAX(rank, get_rank(user->op == IR_STORE ? user->operands[0]->precision : user->precision));
    }
    return ir_has_trait(value, IR_TRAIT_PREDICATE) ? get_comparison_rank(value) : rank;
}

/* Writes the operands of `value` to `operands`, cast so that it runs at its precision. Returns its rank. */
static enum rank write_operands(ir_writer *writer, const ir_value *value, spirv_value *operands)
{
    const value_plan *plan = get_plan(writer, value);
    bool compares = ir_has_trait(value, IR_TRAIT_PREDICATE);
    enum rank required = get_required_rank(value), highest = RANK_NONE;
    bool adjusts = writer->has_qualifiers && !(plan->feeds_index && plan->index_expression);
    uint32_t count = value->op == IR_SHL || value->op == IR_SHR ? 1 : value->operand_count, widest = 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ir_value *operand = value->operands[i];
        /* Arithmetic keeps an undefined operand, so that drivers treat it as they do in the source. */
        if (ir_is_undefined(operand) && value->op != IR_COMPOSE)
            operands[i] = (spirv_value){write_undefined(writer, operand->type, value->precision), RANK_NONE};
        else
            operands[i] = write_use(writer, operand);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (adjusts && operands[i].rank > required && !is_move(value) && !compares)
            operands[i] = cast_precision(writer, value->operands[i], operands[i].id, required);
        if (operands[i].rank > highest) {
            highest = operands[i].rank;
            widest = i;
        }
    }
    if (!adjusts || highest >= required || highest == RANK_NONE || (is_move(value) && !rounds_literal(value)))
        return highest;
    operands[widest] = cast_precision(writer, value->operands[widest], operands[widest].id, required);
    return required;
}

/* Returns the mask of the operands that GLSL and HLSL accept as scalars beside a vector, all or none. */
static unsigned get_scalar_operands(const ir_value *value, unsigned scalars)
{
    if (value->op == IR_SELECT)
        return 1;
    if (value->type->kind != IR_FLOAT)
        return 0;
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV: return scalars;
    case IR_MOD:
    case IR_MIN:
    case IR_MAX: return 2;
    case IR_STEP: return 1;
    case IR_SMOOTHSTEP: return 3;
    case IR_MIX: return 4;
    case IR_CLAMP: return 6;
    default: return 0;
    }
}

static uint32_t write_conversion(ir_writer *writer, const ir_type *to, const ir_type *from, uint32_t id)
{
    if (from->kind == IR_FLOAT && to->kind == IR_FLOAT)
        return write_op(writer, SpvOpFConvert, to, &id, 1);
    if (from->kind == IR_FLOAT)
        return write_op(writer, to->kind == IR_INT ? SpvOpConvertFToS : SpvOpConvertFToU, to, &id, 1);
    if (to->kind == IR_FLOAT)
        return write_op(writer, from->kind == IR_INT ? SpvOpConvertSToF : SpvOpConvertUToF, to, &id, 1);
    if (from->bits != to->bits)
        id = write_op(writer, from->kind == IR_INT ? SpvOpSConvert : SpvOpUConvert,
                      ir_get_type(writer->module, from->kind, to->bits, to->rows, 1), WORDS(id));
    return from->kind == to->kind ? id : write_op(writer, SpvOpBitcast, to, &id, 1);
}

/* Cross would print mix(), which older GLSL lacks for a vector of conditions. */
static uint32_t write_scalar_selects(ir_writer *writer, const ir_value *value, const ir_type *type,
                                     const uint32_t *ids)
{
    uint32_t components[4];
    for (uint32_t component = 0; component < type->rows; component++) {
        uint32_t parts[3];
        for (unsigned i = 0; i < 3; i++)
            parts[i] = write_extract(writer, ids[i], i ? type : value->operands[0]->type, component);
        components[component] =
            write_op(writer, SpvOpSelect, ir_resize_type(writer->module, type, 1), parts, 3);
    }
    return write_op(writer, SpvOpCompositeConstruct, type, components, type->rows);
}

static uint32_t get_opcode(ir_writer *writer, const ir_value *value)
{
    enum ir_kind kind = value->operands[0]->type->kind;
    uint32_t opcode = ir_ops[value->op].spirv[kind];
    if (!opcode)
        arena_fail(writer->arena, "SPIR-V has no `%s` for this type", ir_ops[value->op].name);
    if (ir_has_trait(value, IR_TRAIT_DERIVATIVE_CONTROL))
        write_capability(writer, SpvCapabilityDerivativeControl);
    /* Cross prints OpSMod as %, which in HLSL is the remainder. */
    return opcode == SpvOpSRem && writer->hlsl ? SpvOpSMod : opcode;
}

static uint32_t write_broadcast(ir_writer *writer, const ir_value *operand, uint32_t id, unsigned rows)
{
    const ir_type *type = ir_resize_type(writer->module, operand->type, rows);
    if (operand->op != IR_CONSTANT || id != write_components(writer, operand->type, operand->constant))
        return write_splat(writer, id, type);
    ir_scalar component = operand->constant[0];
    return write_components(writer, type, (ir_scalar[]){component, component, component, component});
}

/* Writes one column of a componentwise operation. `ids` has that column of each matrix operand. */
static uint32_t write_column(ir_writer *writer, const ir_value *value, uint32_t *ids)
{
    const ir_type *type = ir_resize_type(writer->module, value->type, value->type->rows);
    const struct dialect *dialect = &writer->module->dialect;
    unsigned scalars = 0;
    for (uint32_t i = 0; i < value->operand_count && type->rows > 1; i++)
        scalars |= (unsigned)(value->operands[i]->type->components == 1) << i;
    bool scales = value->op == IR_MUL && type->kind == IR_FLOAT && (scalars == 1 || scalars == 2);
    /* Mesa 22 turns exp2(log2(v) * 2.0) into the square of v.x alone, but not with a vector of twos. */
    bool needs_vector = scales && value->operands[scalars == 1]->op == IR_LOG2 &&
                        value->operands[scalars == 2]->op == IR_CONSTANT;
    if (scales && !needs_vector)
        return write_op(writer, SpvOpVectorTimesScalar, type, WORDS(ids[scalars == 1], ids[scalars == 2]));

    unsigned allowed = writer->code_only ? get_scalar_operands(value, scalars)
                                         : writer->for_source && value->op == IR_SELECT;
    if (needs_vector || allowed == (1u << value->operand_count) - 1 || (scalars & allowed) != allowed)
        allowed = 0;
    ir_each_component (i, scalars & ~allowed)
        ids[i] = write_broadcast(writer, value->operands[i], ids[i], type->rows);

    if (value->op == IR_CONVERT)
        return write_conversion(writer, type, value->operands[0]->type, ids[0]);
    if (value->op == IR_BITCAST)
        return write_op(writer, SpvOpBitcast, type, ids, 1);
    if (value->op == IR_SELECT && value->operands[0]->type->components > 1 && writer->code_only &&
        !(type->kind == IR_FLOAT ? dialect_has_version(dialect, 130, 300, 0)
                                 : dialect_has_version(dialect, 450, 310, 0)))
        return write_scalar_selects(writer, value, type, ids);
    if (value->op == IR_FMA && type->kind != IR_FLOAT)
        return write_op(writer, SpvOpIAdd, type, WORDS(write_op(writer, SpvOpIMul, type, ids, 2), ids[2]));
    if (value->op == IR_FMA && writer->code_only && !dialect_has_version(dialect, 400, 320, 40))
        return write_op(writer, SpvOpFAdd, type, WORDS(write_op(writer, SpvOpFMul, type, ids, 2), ids[2]));
    return write_op(writer, get_opcode(writer, value), type, ids, value->operand_count);
}

static uint32_t write_componentwise(ir_writer *writer, const ir_value *value, const spirv_value *operands)
{
    const ir_type *type = value->type;
    if (is_matrix(type) && value->op == IR_MUL)
        for (unsigned scalar = 0; scalar < 2; scalar++)
            if (value->operands[scalar]->type->components == 1)
                return write_op(writer, SpvOpMatrixTimesScalar, type,
                                WORDS(operands[!scalar].id, operands[scalar].id));

    struct spirv_symbol symbol = make_local_symbol(value, get_rank(value->precision));
    symbol.name = nullptr;
    uint32_t columns[4] = {};
    for (uint32_t column = 0; column < type->columns; column++) {
        uint32_t ids[3] = {};
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const ir_type *from = value->operands[i]->type;
            ids[i] = is_matrix(from) ? write_extract(writer, operands[i].id, from, column) : operands[i].id;
        }
        columns[column] = write_column(writer, value, ids);
        if (is_matrix(type) && !writer->code_only)
            write_symbol(writer, columns[column], symbol);
    }
    return is_matrix(type) ? write_op(writer, SpvOpCompositeConstruct, type, columns, type->columns)
                           : columns[0];
}

static bool is_saturate(const ir_value *value)
{
    return value->op == IR_CLAMP && ir_is_float32(value->type) && value->operands[0]->type == value->type &&
           ir_is_constant(value->operands[1], 0) && ir_is_constant(value->operands[2], 1);
}

static spirv_value write_arithmetic(ir_writer *writer, const ir_value *value)
{
    spirv_value operands[IR_MAX_COMPONENTS] = {};
    enum rank rank = write_operands(writer, value, operands);
    if (writer->code_only && writer->hlsl && is_saturate(value))
        return (spirv_value){
            write_builtin_call(writer, "saturate", value->type, &value->type, &operands[0].id, 1), rank};
    if (value->op == IR_COMPOSE)
        return (spirv_value){write_compose(writer, value, operands), rank};
    if (value->op == IR_BITCAST &&
        (value->type->kind == IR_FLOAT || value->operands[0]->type->kind == IR_FLOAT))
        rank = RANK_HIGH;
    if (ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        return (spirv_value){write_componentwise(writer, value, operands), rank};

    uint32_t ids[] = {operands[0].id, operands[1].id, operands[2].id};
    bool is_scalar = value->operands[0]->type->components == 1;
    if (is_scalar && (value->op == IR_ANY || value->op == IR_ALL))
        return operands[0];
    uint32_t opcode = is_scalar && value->op == IR_DOT ? SpvOpFMul : get_opcode(writer, value);
    return (spirv_value){write_op(writer, opcode, value->type, ids, value->operand_count), rank};
}

static uint32_t mark_nonuniform(ir_writer *writer, const ir_type *type, uint32_t id)
{
    if (writer->code_only)
        return write_builtin_call(writer, writer->hlsl ? "NonUniformResourceIndex" : "nonuniformEXT", type,
                                  &type, &id, 1);
    write_words(writer, &writer->annotations, SpvOpDecorate, WORDS(id, SpvDecorationNonUniform));
    return id;
}

bool may_be_narrower(const ir_writer *writer, const char *name, enum ir_precision precision)
{
    const struct map *names = writer->narrow_names;
    if (!names || !names->count || (precision != IR_MEDIUM && !writer->hlsl))
        return false;
    /* An HLSL input is named by its path. */
    name = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    return map_get(names, "*", 1) || map_get(names, name, strcspn(name, "["));
}

/* Clamps a constant `index`. Inlining can put it out of bounds in dead code, which compilers reject. */
static uint32_t write_index(ir_writer *writer, ir_value *index, const ir_type *indexed)
{
    int64_t count = ir_count_parts(indexed);
    if (index->op != IR_CONSTANT || (index->constant->i >= 0 && (!count || index->constant->i < count)) ||
        !writer->for_source)
        return write_use(writer, index).id;
    return write_components(writer, index->type, &(ir_scalar){.i = index->constant->i < 0 ? 0 : count - 1});
}

/* `nonuniform` is set if a user of `address` has that decoration. */
static spirv_value write_address(ir_writer *writer, const ir_value *address, bool nonuniform)
{
    const ir_variable *variable = address->variable;
    const ir_type *type = variable->type;
    enum ir_precision precision = variable->precision;
    const char *name = variable->name;
    uint32_t *words = arena_new(writer->arena, uint32_t, address->operand_count + 3);
    words[2] = write_variable(writer, variable);
    bool selects_resource = true;
    nonuniform |= address->nonuniform || (address->operand_count && address->operands[0]->nonuniform);
    for (uint32_t i = 0; i < address->operand_count; i++) {
        ir_value *index = address->operands[i];
        unsigned member = type->kind == IR_STRUCT ? (unsigned)index->constant[0].i : 0;
        if (type->kind == IR_STRUCT) {
            precision = type->members[member].precision;
            name = type->members[member].name[0] == '@' ? name : type->members[member].name;
        }
        selects_resource &= type->kind == IR_ARRAY;
        words[3 + i] = write_index(writer, index, type);
        type = ir_get_part_type(writer->module, type, member);
        if (selects_resource && nonuniform && writer->code_only && index->block)
            words[3 + i] = mark_nonuniform(writer, index->type, words[3 + i]);
    }
    bool may_be_low = may_be_narrower(writer, name, precision) && !ir_is_local(variable);
    spirv_value result = {words[2], may_be_low ? RANK_LOW : get_rank(precision)};
    if (!address->operand_count)
        return result;
    words[0] = write_pointer_type(writer, type, get_written_storage(writer, variable));
    result.id = words[1] = allocate_id(writer);
    write_words(writer, &writer->code, SpvOpAccessChain, words, address->operand_count + 3);
    if (nonuniform && !writer->code_only)
        mark_nonuniform(writer, type, result.id);
    return result;
}

static spirv_value write_load(ir_writer *writer, const ir_value *value)
{
    spirv_value address = write_address(writer, value->operands[0], value->nonuniform);
    uint32_t id = write_op(writer, SpvOpLoad, value->type, &address.id, 1);
    /* The masks of ARB_shader_ballot are 64-bit integers in GLSL, and vectors in SPIR-V. */
    const char *name = ir_get_variable(value)->name;
    if (writer->code_only && !strncmp(name, "gl_SubGroup", strlen("gl_SubGroup")) && strstr(name, "MaskARB"))
        id = write_builtin_call(writer, "uvec4(unpackUint2x32($0), 0u, 0u)", value->type, &value->type, &id,
                                1);
    return (spirv_value){id, address.rank};
}

static spirv_value write_member(ir_writer *writer, const ir_value *value)
{
    ir_value *aggregate = value->operands[0];
    spirv_value result = write_use(writer, aggregate);
    result.id = write_op(writer, SpvOpCompositeExtract, value->type, WORDS(result.id, value->index));
    if (aggregate->type->kind == IR_STRUCT) {
        const struct ir_member *member = &aggregate->type->members[value->index];
        result.rank =
            may_be_narrower(writer, member->name, member->precision) ? RANK_LOW : get_rank(member->precision);
    }
    return result;
}

static spirv_value write_operation(ir_writer *writer, ir_value *value)
{
    if (writer->code_only && is_pure_opaque(value, SpvOpCopyObject))
        return write_use(writer, value->operands[0]);
    switch (value->op) {
    case IR_ADDRESS: return write_address(writer, value, false);
    case IR_READ:
    case IR_LOAD: return write_load(writer, value);
    case IR_STORE: return write_verbatim(writer, value, SpvOpStore);
    case IR_MEMBER: return write_member(writer, value);
    case IR_TEXTURE: return write_texture(writer, value);
    case IR_OPAQUE:
    case IR_OPAQUE_PURE: return write_opaque(writer, value);
    case IR_AGGREGATE:
        if (!value->block)
            return (spirv_value){write_constant(writer, value), RANK_HIGH};
        return write_verbatim(writer, value, SpvOpCompositeConstruct);
    default: return write_arithmetic(writer, value);
    }
}

static spirv_value write_expression(ir_writer *writer, ir_value *value)
{
    uint32_t first_new_id = (uint32_t)writer->symbols.count;
    struct ir_source_location user_location = writer->location;
    /* An address or a read is shared by the whole shader, so it takes the line of its user. */
    if (value->op != IR_ADDRESS && value->op != IR_READ)
        writer->location = value->source_location;
    spirv_value result = write_operation(writer, value);
    writer->location = user_location;
    if (result.id < first_new_id || value->op == IR_ADDRESS)
        return result;
    if (value->type->kind == IR_BOOL)
        result.rank = RANK_NONE;

    bool is_handle = value->type->kind == IR_HANDLE;
    bool is_combined = is_pure_opaque(value, SpvOpSampledImage);
    if (value->nonuniform && (!writer->code_only || (is_combined && !writer->hlsl)) &&
        (is_handle || is_pure_opaque(value, SpvOpCopyObject) || !writer->for_source))
        result.id = mark_nonuniform(writer, value->type, result.id);

    /* In source code, the temporary that follows gets the name, and Cross knows the precision of a read. */
    struct spirv_symbol symbol = make_local_symbol(value, get_rank(value->precision));
    if (writer->for_source && value->op != IR_OPAQUE)
        symbol.name = nullptr;
    symbol.precise &= !is_move(value) && ir_ops[value->op].spirv[IR_FLOAT];
    if (writer->code_only)
        symbol.precision = MIN(symbol.precision, (enum ir_precision)(RANK_HIGH - MAX(result.rank, RANK_LOW)));
    if (!is_handle)
        write_symbol(writer, result.id, symbol);
    return result;
}

spirv_value write_use(ir_writer *writer, ir_value *value)
{
    if (!value->block && value->op != IR_AGGREGATE && value->op != IR_ADDRESS && value->op != IR_READ)
        return (spirv_value){write_constant(writer, value), RANK_NONE};
    const value_plan *plan = get_plan(writer, value);
    if (plan->placement == PLACEMENT_TEMPORARY)
        return plan->result;
    if (plan->placement != PLACEMENT_VARIABLE)
        return write_expression(writer, value);
    spirv_value variable = get_plan(writer, plan->leader)->result;
    variable.id = write_op(writer, SpvOpLoad, value->type, WORDS(variable.id));
    if (!writer->code_only)
        write_precision(writer, variable.id, value->type, plan->leader->precision);
    return variable;
}

/* Whether Cross always prints `value` as a declaration of its own. */
static bool is_declaration(const ir_value *value)
{
    return value->op == IR_OPAQUE && value->opaque->opcode >= SpvOpAtomicExchange &&
           value->opaque->opcode <= SpvOpAtomicXor;
}

/* Returns the lowest precision of the arithmetic that uses `value`, or RANK_NONE if there is none. */
static enum rank get_lowest_user_rank(const ir_value *value)
{
    enum rank lowest = RANK_NONE;
    for (uint32_t i = 0; i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        bool computes = ir_has_trait(user, IR_TRAIT_PURE) && !ir_has_trait(user, IR_TRAIT_PREDICATE) &&
                        !is_move(user) && user->op != IR_ADDRESS;
        enum rank rank = user->op == IR_COMPOSE ? get_lowest_user_rank(user)
                         : computes             ? get_rank(user->precision)
                                                : RANK_NONE;
        if (rank && (!lowest || rank < lowest))
            lowest = rank;
    }
    return lowest;
}

void write_statement(ir_writer *writer, ir_value *value)
{
    value_plan *plan = get_plan(writer, value);
    spirv_value result = plan->result = write_expression(writer, value);
    if (plan->placement != PLACEMENT_TEMPORARY || is_declaration(value) || value->type->kind == IR_HANDLE)
        return;
    enum rank rank = get_rank(value->precision);
    if (is_move(value) || value->op == IR_READ || value->op == IR_LOAD)
        rank = MAX(rank, result.rank);
    /* Widening the temporary saves a cast in each user. */
    enum rank user_rank =
        writer->has_qualifiers && rank < RANK_HIGH ? get_lowest_user_rank(value) : RANK_NONE;
    plan->result = write_temporary(writer, value, result.id, MAX(rank, user_rank));
}
