/* Finds the missing facts that matter most. It chooses the lowering again with every unbounded input assumed
 * in [0, 1], and attributes the additional lowered operations to the inputs that they depend on. */
#include "passes/precision/internal.h"
#include "passes/program/facts/facts.h"
#include "passes/support/text.h"

#include <string.h>

enum { MAX_INPUTS = 64, MAX_HINTS = 3, MIN_OPERATIONS = 4 };

struct unbounded_input {
    const char *subject;
    ir_value *first_read;
    unsigned operation_count;
    uint64_t related; /* the mask of the inputs that those operations depend on */
};

struct input_set {
    struct unbounded_input inputs[MAX_INPUTS];
    unsigned count;
};

unsigned count_operations(const ir_value *value)
{
    if (!has_derivative_bounds(value) || value->op == IR_COMPOSE || ir_is_phi(value))
        return 0;
    bool is_dot =
        value->op == IR_DOT || value->op == IR_CROSS || value->op == IR_MAT_VEC || value->op == IR_VEC_MAT;
    return count_live(value) * (is_dot ? get_product_terms(value, 0).count : 1);
}

/* If the read or fetch `value` is unbounded, adds its input to `set` and returns its bit. Else returns 0. */
static uint64_t add_input(struct input_set *set, ir_module *module, struct ranges *ranges, ir_value *value)
{
    bool unbounded = false;
    ir_each_component (component, get_live_mask(value))
        unbounded |= get_max_abs(get_component_range(ranges, value, component, nullptr)) >= HALF_MAX;
    const char *subject = unbounded ? facts_print_subject(module, value) : nullptr;
    if (!subject)
        return 0;
    unsigned index = 0;
    while (index < set->count && strcmp(set->inputs[index].subject, subject) != 0)
        index++;
    if (index == MAX_INPUTS)
        return 0;
    if (index == set->count)
        set->inputs[set->count++] = (struct unbounded_input){.subject = subject, .first_read = value};
    return UINT64_C(1) << index;
}

/* Returns, by id, the mask of the unbounded inputs that each value depends on. */
static uint64_t *find_input_masks(struct input_set *set, struct program *program, ir_module *module)
{
    struct ranges *ranges = analyze_permitted_ranges(program, module);
    uint64_t *masks = arena_new(module->arena, uint64_t, module->value_count);
    /* The second round propagates the masks through loop phis. */
    for (int round = 0; round < 2; round++) {
        ir_each (value, module) {
            bool is_input = value->op == IR_READ || value->op == IR_TEXTURE;
            if (is_input && round == 0 && has_float_type(value))
                masks[value->id] = add_input(set, module, ranges, value);
            for (unsigned i = 0; has_derivative_bounds(value) && i < value->operand_count; i++)
                masks[value->id] |= masks[value->operands[i]->id];
        }
    }
    return masks;
}

static void report_input(const struct lowering_request *request, const struct input_set *set,
                         const struct unbounded_input *input, double saving)
{
    struct arena *arena = request->module->arena;
    bool is_texture = input->first_read->op == IR_TEXTURE;
    struct text message = {.arena = arena};
    text_printf(&message, "a %s for `%s` would lower %u more operations, if it lies in [0, 1]",
                is_texture ? "format or range" : "range", strchr(input->subject, ' ') + 1,
                input->operation_count);
    const char *separator = "; some also need ";
    for (unsigned i = 0; i < set->count; i++) {
        if (input->related >> i & 1 && &set->inputs[i] != input) {
            text_printf(&message, "%s`%s`", separator, strchr(set->inputs[i].subject, ' ') + 1);
            separator = ", ";
        }
    }
    program_report(request->program, request->module,
                   (struct finding){.kind = FINDING_WITHHELD,
                                    .rule = &precision_rules[RULE_HALF],
                                    .source_location = input->first_read->source_location,
                                    .message = text_get_string(&message),
                                    .waits_for = arena_printf(arena, "%s %s", input->subject,
                                                              is_texture ? "format rgba8" : "range 0 1"),
                                    .saving = saving});
}

void report_missing_facts(const struct lowering_request *request, const struct lowering *chosen)
{
    ir_module *module = request->module;
    struct input_set set = {};
    const uint64_t *masks = find_input_masks(&set, request->program, module);
    struct lowering_request optimistic = *request;
    optimistic.analyze = analyze_optimistic_ranges;
    struct lowering potential = set.count ? choose_lowering(&optimistic) : (struct lowering){};
    if (!potential.lowered || potential.saving <= chosen->saving)
        return;
    unsigned total = 0;
    ir_each (value, module) {
        bool gained = potential.lowered[value->id] && !(chosen->lowered && chosen->lowered[value->id]);
        for (unsigned i = 0; gained && i < set.count; i++) {
            if (masks[value->id] >> i & 1) {
                set.inputs[i].operation_count += count_operations(value);
                set.inputs[i].related |= masks[value->id];
                total += count_operations(value);
            }
        }
    }
    for (int hint = 0; hint < MAX_HINTS; hint++) {
        struct unbounded_input *best = &set.inputs[0];
        for (unsigned i = 1; i < set.count; i++)
            best = set.inputs[i].operation_count > best->operation_count ? &set.inputs[i] : best;
        if (best->operation_count < MIN_OPERATIONS)
            return;
        report_input(request, &set, best,
                     (potential.saving - chosen->saving) * best->operation_count / total);
        best->operation_count = 0;
    }
}
