/* Advice on uniforms, constant tables, buffers and shared memory. */
#include "passes/advice/adviser.h"

#include "passes/analysis/polynomial.h"
#include "passes/analysis/range/range.h"
#include "passes/support/text.h"

#include <string.h>

enum {
    MIN_TABLE_LENGTH = 8, /* a driver turns a shorter array into selects */
    MIN_LOOSE_UNIFORMS = 16,
    MIN_RECORD_WORDS = 3,
    SMALL_FIELD_BITS = 16,
};

/* Returns the length of the longest array that `address` indexes divergently, or 0. */
static uint32_t get_divergent_length(const struct adviser *adviser, const ir_value *address)
{
    const ir_type *type = address->variable->type;
    uint32_t length = 0;
    for (unsigned i = 0; i < address->operand_count; i++) {
        const ir_value *index = address->operands[i];
        if (type->kind == IR_ARRAY && get_sources(adviser, index) & FROM_LANE)
            length = MAX(length, type->length);
        type = ir_get_part_type(adviser->module, type, type->kind == IR_STRUCT ? index->constant->i : 0);
    }
    return length;
}

static void check_index(struct adviser *adviser, ir_value *read)
{
    const ir_value *address = read->operands[0];
    const ir_variable *variable = address->variable;
    uint32_t length = get_divergent_length(adviser, address);
    if (length < MIN_TABLE_LENGTH || read->type->kind == IR_HANDLE || ir_is_storage_buffer(variable) ||
        variable->storage == SpvStorageClassInput)
        return;
    bool is_table = ir_is_local(variable);
    const char *rule = is_table ? "divergent-table-index" : "divergent-uniform-index";
    if (mark_variable(adviser, rule, variable))
        report_advice(adviser, rule, read, "invocations read different elements among the %u of %s", length,
                      is_table ? "a constant array" : ir_get_address_name(adviser->module, address));
}

static bool is_raw_buffer(const ir_variable *variable)
{
    const ir_type *block = variable->type;
    if (!ir_is_storage_buffer(variable) || block->kind != IR_STRUCT || block->length != 1)
        return false;
    const ir_type *array = block->members[0].type;
    return array->kind == IR_ARRAY && !array->length && array->element->kind == IR_UINT &&
           array->element->components == 1;
}

/* Returns the record stride in words of a word `index` such as 5 * i + 2 or (20 * i + 8) >> 2, or 0. */
static double get_record_stride(struct map *polynomials, ir_value *index)
{
    const struct polynomial *words = get_polynomial(polynomials, index, 0);
    const struct monomial *term = words->count ? &words->terms[words->count - 1] : nullptr;
    if (!term || term->count != 1)
        return 0;
    ir_value *source = term->factors[0].value;
    if (source->op == IR_SHR && ir_is_constant(source->operands[1], 2))
        return term->coefficient * get_record_stride(polynomials, source->operands[0]) / 4;
    return term->coefficient;
}

static void check_raw_buffers(struct adviser *adviser)
{
    struct map polynomials = {.arena = adviser->program->arena};
    unsigned *strided = arena_new(adviser->program->arena, unsigned, adviser->module->variables.count);
    ir_each (value, adviser->module) {
        if (value->op != IR_ADDRESS || value->operand_count != 2 || !is_raw_buffer(value->variable))
            continue;
        double stride = get_record_stride(&polynomials, value->operands[1]);
        const char *name = value->variable->name;
        if (stride >= MIN_RECORD_WORDS && ++strided[value->variable->id] == MIN_RECORD_WORDS)
            report_advice(adviser, "raw-buffer", value, "%s is used as records of %.0f bytes",
                          name && *name ? name : ir_get_variable_name(adviser->module, value->variable),
                          4 * stride);
    }
}

static unsigned count_bits(double largest)
{
    return largest < 0x1p31 ? (unsigned)ilogb(fmax(largest, 1)) + 1 : 32;
}

/* Counts the low bits of the integer `load` that its users test. */
static unsigned count_tested_bits(const ir_value *load)
{
    unsigned bits = 1;
    for (unsigned i = 0; i < load->user_count; i++) {
        const ir_value *user = load->users[i];
        double constant;
        bool tests = user->op == IR_AND || user->op == IR_EQ || user->op == IR_NE;
        if (!tests || !ir_get_splat(user->operands[user->operands[0] == load], &constant) || constant < 0)
            return 32;
        bits = MAX(bits, count_bits(constant));
    }
    return bits;
}

struct record_use {
    const ir_type *type;
    ir_value *first;
    unsigned *read_bits, *written_bits; /* by member */
};

/* If `address` is an integer array[i].member, returns the struct type and sets `member`; else null. */
static const ir_type *get_record_type(ir_module *module, const ir_value *address, unsigned *member)
{
    const ir_type *type = address->variable->type, *parent = nullptr;
    bool in_array = false;
    for (unsigned i = 0; i < address->operand_count; i++) {
        in_array |= type->kind == IR_ARRAY;
        parent = type;
        *member = type->kind == IR_STRUCT ? address->operands[i]->constant->i : 0;
        type = ir_get_part_type(module, type, *member);
    }
    bool integer = type->components == 1 && type->kind != IR_FLOAT;
    return in_array && integer && parent->kind == IR_STRUCT ? parent : nullptr;
}

static void report_small_fields(struct adviser *adviser, const struct record_use *use)
{
    struct text names = {.arena = adviser->program->arena};
    unsigned count = 0, total = 0;
    for (unsigned i = 0; i < use->type->length; i++) {
        unsigned bits = use->written_bits[i] ? use->written_bits[i] : use->read_bits[i];
        if (!bits || bits > SMALL_FIELD_BITS || total + bits > 32 || !use->type->members[i].name)
            continue;
        text_printf(&names, "%s%s", count++ ? ", " : "", use->type->members[i].name);
        total += bits;
    }
    if (count > 1)
        report_advice(adviser, "bit-pack-fields", use->first, "the fields %s seem to need %u bits in total",
                      text_get_string(&names), total);
}

static void check_small_fields(struct adviser *adviser)
{
    struct arena *arena = adviser->program->arena;
    uint32_t type_count = adviser->module->types->count;
    struct record_use *uses = arena_new(arena, struct record_use, type_count);
    struct ranges *ranges = nullptr;
    ir_each (value, adviser->module) {
        bool accesses = value->op == IR_READ || value->op == IR_LOAD || value->op == IR_STORE;
        if (!accesses || value->operands[0]->op != IR_ADDRESS)
            continue;
        const ir_variable *variable = value->operands[0]->variable;
        unsigned member = 0;
        const ir_type *record = get_record_type(adviser->module, value->operands[0], &member);
        if (!record || (!ir_is_storage_buffer(variable) && variable->storage != SpvStorageClassWorkgroup))
            continue;
        struct record_use *use = &uses[record->id];
        if (!use->type)
            *use = (struct record_use){record, value, arena_new(arena, unsigned, record->length),
                                       arena_new(arena, unsigned, record->length)};
        if (value->op == IR_STORE) {
            ranges = ranges ? ranges : analyze_ranges(adviser->program, adviser->module);
            struct range range = get_range(ranges, value->operands[1], nullptr);
            use->written_bits[member] =
                MAX(use->written_bits[member], range.low >= 0 ? count_bits(range.high) : 32);
        } else {
            use->read_bits[member] =
                MAX(use->read_bits[member], value->type->kind == IR_BOOL ? 1 : count_tested_bits(value));
        }
    }
    for (uint32_t id = 0; id < type_count; id++)
        if (uses[id].type)
            report_small_fields(adviser, &uses[id]);
}

void check_buffers(struct adviser *adviser)
{
    unsigned loose = 0;
    ir_each (value, adviser->module) {
        if (value->op != IR_READ || value->operands[0]->op != IR_ADDRESS)
            continue;
        check_index(adviser, value);
        const ir_variable *variable = value->operands[0]->variable;
        loose += variable->storage == SpvStorageClassUniformConstant && value->type->kind != IR_HANDLE &&
                 strncmp(variable->name, "gl_", 3) != 0 && mark_variable(adviser, "loose-uniforms", variable);
    }
    if (loose >= MIN_LOOSE_UNIFORMS && dialect_has_version(&adviser->module->dialect, 140, 300, 0))
        report_advice(adviser, "loose-uniforms", nullptr, "the shader reads %u loose uniforms", loose);
    check_raw_buffers(adviser);
    check_small_fields(adviser);
}
