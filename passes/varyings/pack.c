/* Removes the varyings and components that are never read, and packs the rest into four-component slots.
 * Components share a slot only if they agree in type, interpolation and precision. */
#include "passes/varyings/internal.h"

/* The live components of one column of a part, which stay in one slot. */
struct varying_column {
    const struct varying *varying;
    const struct varying_part *part;
    uint16_t components;
    struct ir_component *reads; /* the new source of each component; the columns of a part share this */
};

struct varying_slot {
    struct varying_column columns[4];
    unsigned column_count, component_count;
};

struct varying_packer {
    const struct stage_boundary *boundary;
    struct arena *arena;
    ARRAY(struct varying_column) columns;
    ARRAY(struct varying_slot) slots;
    struct varying_usage *usage;
    bool changed;
};

static void remove_varying(struct varying_packer *packer, const struct varying *varying)
{
    array_each (store, &varying->stores)
        ir_remove(*store);
    remove_variable(varying->output);
    if (varying->input)
        remove_variable(varying->input);
    packer->changed = true;
}

static void report_varying(const struct stage_boundary *boundary, const struct varying *varying,
                           enum varying_rule rule, const char *message)
{
    struct finding finding = {.rule = &varying_rules[rule], .message = message};
    if (varying->stores.count)
        finding.source_location = varying->stores.items[0]->source_location;
    program_report(boundary->program, boundary->producer, finding);
}

static bool is_vector(const ir_type *type)
{
    return type->components && type->columns == 1;
}

/* Removes `varying`, keeps it as it is, or splits it into columns for packing. */
static void classify_varying(struct varying_packer *packer, const struct varying *varying)
{
    const struct stage_boundary *boundary = packer->boundary;
    const ir_type *type = get_varying_type(boundary->producer, varying->output);
    unsigned live = 0, count = ir_count_components(type);
    array_each (part, &varying->parts)
        live += (unsigned)__builtin_popcount((*part)->live);
    bool can_remove = is_varying_rule_enabled(boundary, RULE_DEAD) || varying->output->added;
    bool is_dead = !varying->first_use && !varying->pinned && can_remove;
    /* An aggregate is split only if it has dead components or wastes half of its slots. */
    bool is_sparse = 2 * count <= 4 * count_type_slots(type) && is_varying_rule_enabled(boundary, RULE_PACK);
    if (!is_dead &&
        (!varying_is_free(varying) || (live < count ? !can_remove : !is_vector(type) && !is_sparse))) {
        packer->usage->slots += count_type_slots(type);
        packer->usage->components += count;
        return;
    }
    const char *name = get_varying_name(boundary->producer, varying->output);
    if ((is_dead || live < count) && !varying->output->added)
        report_varying(boundary, varying, RULE_DEAD,
                       live ? arena_printf(packer->arena, "%s: the next stage needs only %u of %u components",
                                           name, live, count)
                            : arena_printf(packer->arena, "%s: the next stage does not need it", name));
    if (is_dead) {
        remove_varying(packer, varying);
        return;
    }
    array_each (part, &varying->parts) {
        struct ir_component *reads = arena_new(packer->arena, struct ir_component, IR_MAX_COMPONENTS);
        const ir_type *part_type = get_part_source(*part)->type;
        for (unsigned i = 0; i < part_type->columns; i++) {
            uint16_t mask = (*part)->live & ((1u << part_type->rows) - 1) << i * part_type->rows;
            if (mask)
                array_push(packer->arena, &packer->columns,
                           (struct varying_column){varying, *part, mask, reads});
        }
    }
}

static bool can_share_slot(const struct varying_part *a, const struct varying_part *b)
{
    return a->interpolation == b->interpolation && a->precision == b->precision &&
           get_part_source(a)->type->kind == get_part_source(b)->type->kind;
}

/* Returns the first slot with room for `size` components of `part`, or a new one. */
static struct varying_slot *allocate_slot(struct varying_packer *packer, const struct varying_part *part,
                                          unsigned size)
{
    if (is_varying_rule_enabled(packer->boundary, RULE_PACK))
        array_each (slot, &packer->slots)
            if (slot->component_count + size <= 4 && can_share_slot(slot->columns[0].part, part))
                return slot;
    array_push(packer->arena, &packer->slots, (struct varying_slot){});
    return &packer->slots.items[packer->slots.count - 1];
}

static bool is_unchanged(const struct varying_slot *slot)
{
    const ir_type *type = slot->columns[0].varying->output->type;
    return slot->column_count == 1 && is_vector(type) && type->components == slot->component_count;
}

static void declare_slot(const struct stage_boundary *boundary, const struct varying_slot *slot)
{
    struct text hint = {.arena = boundary->program->arena}, names = hint;
    struct ir_component sources[4], *reads[4];
    unsigned count = 0;
    for (unsigned i = 0; i < slot->column_count; i++) {
        const struct varying_column *column = &slot->columns[i];
        text_printf(&hint, i ? "_%s" : "%s", get_name_hint(column->varying->output));
        text_printf(&names, i ? ", %s" : "%s", get_name_hint(column->varying->output));
        ir_each_component (component, column->components) {
            reads[count] = &column->reads[component];
            sources[count++] = (struct ir_component){get_part_source(column->part), component};
        }
    }
    const struct varying_part *first = slot->columns[0].part;
    ir_builder out = ir_builder_at_end(boundary->producer, boundary->producer->body);
    ir_builder in = ir_builder_at_end(boundary->consumer, boundary->consumer->body);
    ir_value *packed =
        ir_compose(&out, ir_get_vector_type(out.module, get_part_source(first)->type->kind, count), sources);
    ir_value *read =
        add_varying(boundary, &in, text_get_string(&hint), packed, first->interpolation, first->precision);
    for (unsigned i = 0; i < count; i++)
        *reads[i] = (struct ir_component){read, i};
    if (slot->column_count > 1)
        report_varying(boundary, slot->columns[0].varying, RULE_PACK,
                       arena_printf(names.arena, "%s share one slot", text_get_string(&names)));
}

bool pack_varyings(const struct stage_boundary *boundary, struct varying_usage *usage)
{
    struct varying_packer packer = {.boundary = boundary, .arena = boundary->program->arena, .usage = usage};
    *usage = (struct varying_usage){.slots = boundary->built_in_slots};
    array_each (varying, &boundary->varyings)
        if (varying->output)
            classify_varying(&packer, varying);
    for (unsigned size = 4; size > 0; size--)
        array_each (column, &packer.columns) {
            if ((unsigned)__builtin_popcount(column->components) != size)
                continue;
            struct varying_slot *slot = allocate_slot(&packer, column->part, size);
            slot->columns[slot->column_count++] = *column;
            slot->component_count += size;
            usage->components += size;
        }
    usage->slots += packer.slots.count;

    /* The old variables are removed first, to free their locations. */
    array_each (slot, &packer.slots)
        for (unsigned i = 0; !is_unchanged(slot) && i < slot->column_count; i++)
            if (!slot->columns[i].varying->output->removed)
                remove_varying(&packer, slot->columns[i].varying);
    /* An input that nothing supplies or reads could collide with a new varying. */
    array_each (varying, &boundary->varyings)
        if (packer.changed && !varying->output && !varying->first_use)
            remove_variable(varying->input);
    array_each (slot, &packer.slots)
        if (!is_unchanged(slot))
            declare_slot(boundary, slot);
    array_each (column, &packer.columns) {
        const struct varying_part *part = column->part;
        if (!column->varying->output->removed || (column > packer.columns.items && column[-1].part == part))
            continue;
        ir_builder b = ir_builder_at(boundary->consumer, part->read);
        substitute_components(&b, part->read, part->live, column->reads);
    }
    return packer.changed;
}
