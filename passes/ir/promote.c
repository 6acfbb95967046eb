/* Turns variables into SSA values. A variable is split into slots, one for each scalar, vector, matrix or
 * handle in it, and one traversal tracks the current value of each slot. */
#include "passes/ir/internal.h"

#include <string.h>

enum { MAX_SLOTS = 1024 };

struct ssa_slot {
    const ir_type *type;
    const char *name;
    enum ir_precision precision;
    ir_block *scope; /* outside it the slot is dead */
    bool starts_at_zero, precise;
    ir_value *value; /* null until the first store */
    ir_value *store; /* the last one in program order */
    uint32_t stamp;
    ir_value *phi;
};

struct slot_change {
    uint32_t slot;
    ir_value *value;
};
typedef ARRAY(struct slot_change) slot_changes;

struct ssa_variable {
    bool blocked;
    ir_block *scope; /* the innermost block that contains all accesses, or null */
    uint32_t first_slot;
};

/* A construct that contains the value being visited. */
struct ssa_scope {
    struct ssa_scope *outer;
    ir_value *construct;
    size_t log_start;
    slot_changes *breaks;      /* for each break, the slots that changed before it */
    ARRAY(uint32_t) phi_slots; /* the slots that have a loop phi */
};

struct promoter {
    ir_module *module;
    struct ssa_variable *candidates;
    ARRAY(struct ssa_slot) slots;
    slot_changes log; /* old values, to undo the stores of a block */
    uint32_t stamp;
    struct ssa_scope *open;
};

static uint64_t count_slots(const ir_type *type)
{
    if (type->kind == IR_ARRAY)
        return type->length ? MIN(type->length * count_slots(type->element), MAX_SLOTS + 1) : MAX_SLOTS + 1;
    uint64_t count = type->kind != IR_STRUCT;
    for (unsigned i = 0; type->kind == IR_STRUCT && i < type->length && count <= MAX_SLOTS; i++)
        count += count_slots(type->members[i].type);
    return count;
}

static bool is_promotable(const ir_module *module, const ir_variable *variable)
{
    if (variable->storage == SpvStorageClassOutput)
        return !variable->stored_at_exit && module->stage != STAGE_GEOMETRY &&
               module->stage != STAGE_TESS_CONTROL;
    return !variable->read_only && ir_is_local(variable);
}

static bool has_valid_indices(ir_module *module, const ir_value *address)
{
    const ir_type *type = address->variable->type;
    for (unsigned i = 0; i < address->operand_count; i++) {
        const ir_value *index = ir_get_operand(address, i);
        if (index->op != IR_CONSTANT || (uint64_t)index->constant->i >= ir_count_parts(type))
            return false;
        type = ir_get_part_type(module, type, (unsigned)index->constant->i);
    }
    return true;
}

static void scan_accesses(struct promoter *promoter, ir_block *block)
{
    ir_each_in (value, block) {
        for (unsigned i = 0; i < ir_count_blocks(value); i++)
            scan_accesses(promoter, value->flow->blocks[i]);
        for (unsigned i = 0; i < value->operand_count; i++) {
            const ir_value *address = ir_get_operand(value, i);
            if (address->op != IR_ADDRESS)
                continue;
            struct ssa_variable *candidate = &promoter->candidates[address->variable->id];
            if (candidate->blocked)
                continue;
            candidate->blocked = (value->op != IR_LOAD && value->op != IR_STORE) || i ||
                                 !has_valid_indices(promoter->module, address);
            if (!candidate->scope)
                candidate->scope = block;
            while (!ir_block_contains(candidate->scope, block))
                candidate->scope = candidate->scope->parent;
        }
    }
}

/* Zero is not neutral for these outputs, so a write in dead code must not become a write of zero. */
static bool stays_undefined(const ir_decorations *decorations, int member)
{
    int64_t built_in = ir_get_decoration(decorations, member, SpvDecorationBuiltIn);
    return built_in == SpvBuiltInFragDepth || built_in == SpvBuiltInSampleMask ||
           built_in == SpvBuiltInFragStencilRefEXT || built_in == SpvBuiltInPointSize;
}

static void add_slots(struct promoter *promoter, struct ssa_slot slot)
{
    const ir_type *type = slot.type;
    bool starts_at_zero = slot.starts_at_zero, precise = slot.precise;
    if (!ir_is_aggregate(type))
        array_push(promoter->module->arena, &promoter->slots, slot);
    for (unsigned i = 0; ir_is_aggregate(type) && i < type->length; i++) {
        slot.type = ir_get_part_type(promoter->module, type, i);
        if (type->kind == IR_STRUCT) {
            slot.starts_at_zero = starts_at_zero && !stays_undefined(&type->decorations, (int)i);
            slot.precise =
                precise || ir_find_decoration(&type->decorations, (int)i, SpvDecorationNoContraction);
            slot.name = type->members[i].name;
            slot.precision = type->members[i].precision;
        }
        add_slots(promoter, slot);
    }
}

static bool choose_variables(struct promoter *promoter)
{
    ir_module *module = promoter->module;
    array_each (entry, &module->variables) {
        const ir_variable *variable = *entry;
        promoter->candidates[variable->id].blocked =
            variable->promoted || !is_promotable(module, variable) || count_slots(variable->type) > MAX_SLOTS;
    }
    scan_accesses(promoter, module->body);
    array_each (entry, &module->variables) {
        ir_variable *variable = *entry;
        struct ssa_variable *candidate = &promoter->candidates[variable->id];
        bool output = variable->storage == SpvStorageClassOutput;
        variable->promoted |= !candidate->blocked && !output;
        if (candidate->blocked || !candidate->scope) {
            candidate->blocked = true;
            continue;
        }
        variable->stored_at_exit = output;
        /* A value stored in one iteration may be read in the next. */
        ir_block *lifetime = variable->scope ? ir_resolve_block(variable->scope) : module->body;
        if (output || !ir_block_contains(lifetime, candidate->scope))
            candidate->scope = module->body;
        else if (candidate->scope->loop_depth > lifetime->loop_depth)
            candidate->scope = lifetime;
        candidate->first_slot = (uint32_t)promoter->slots.count;
        bool named = variable->name && *variable->name && strcmp(variable->name, "param") != 0 && !output;
        struct ssa_slot slot = {.type = variable->type,
                                .name = named ? variable->name : nullptr,
                                .precision = variable->precision,
                                .precise = variable->precise,
                                .scope = candidate->scope};
        slot.starts_at_zero = variable->declared && !stays_undefined(&variable->decorations, IR_NO_MEMBER);
        add_slots(promoter, slot);
    }
    return promoter->slots.count > 0;
}

struct slot_position {
    uint32_t slot;
    unsigned first_component;
};

static bool locate_slot(const struct promoter *promoter, const ir_value *access,
                        struct slot_position *position)
{
    if (access->op != IR_LOAD && access->op != IR_STORE)
        return false;
    const ir_value *address = ir_get_operand(access, 0);
    const struct ssa_variable *candidate = &promoter->candidates[address->variable->id];
    if (candidate->blocked)
        return false;
    const ir_type *type = address->variable->type;
    *position = (struct slot_position){candidate->first_slot, 0};
    for (unsigned i = 0; i < address->operand_count; i++) {
        unsigned index = (unsigned)ir_get_operand(address, i)->constant->i;
        const ir_type *part = ir_get_part_type(promoter->module, type, index);
        if (type->kind == IR_ARRAY)
            position->slot += index * (uint32_t)count_slots(part);
        for (unsigned member = 0; type->kind == IR_STRUCT && member < index; member++)
            position->slot += (uint32_t)count_slots(type->members[member].type);
        if (type->components)
            position->first_component += index * part->components;
        type = part;
    }
    return true;
}

static ir_value *get_slot_value(struct promoter *promoter, uint32_t index)
{
    const struct ssa_slot *slot = &promoter->slots.items[index];
    if (slot->value)
        return slot->value;
    return slot->starts_at_zero && slot->type->components ? ir_splat(promoter->module, slot->type, 0)
                                                          : ir_undefined(promoter->module, slot->type);
}

static void set_slot_value(struct promoter *promoter, uint32_t index, ir_value *value)
{
    struct ssa_slot *slot = &promoter->slots.items[index];
    array_push(promoter->module->arena, &promoter->log, (struct slot_change){index, slot->value});
    slot->value = value;
    ir_suggest_name(value, slot->name);
}

static ir_value *load_slots(struct promoter *promoter, ir_builder *b, const ir_type *type,
                            struct slot_position *position)
{
    if (!ir_is_aggregate(type)) {
        ir_value *whole = get_slot_value(promoter, position->slot++);
        return whole->type == type ? whole : ir_slice(b, whole, position->first_component, type->components);
    }
    ir_value **parts = arena_new(b->module->arena, ir_value *, type->length);
    for (unsigned i = 0; i < type->length; i++)
        parts[i] = load_slots(promoter, b, ir_get_part_type(b->module, type, i), position);
    return ir_build(b, IR_AGGREGATE, type, parts, type->length);
}

static void store_slots(struct promoter *promoter, ir_builder *b, ir_value *value,
                        struct slot_position *position)
{
    for (unsigned i = 0; ir_is_aggregate(value->type) && i < value->type->length; i++)
        store_slots(promoter, b, ir_part(b, value, i), position);
    if (ir_is_aggregate(value->type))
        return;
    struct ssa_slot *slot = &promoter->slots.items[position->slot];
    if (slot->precise)
        array_push(b->module->arena, &b->module->precise_values, value);
    if (slot->type->components > value->type->components) {
        struct ir_component components[IR_MAX_COMPONENTS];
        ir_value *old = get_slot_value(promoter, position->slot);
        for (unsigned i = 0; i < slot->type->components; i++)
            components[i] = i - position->first_component < value->type->components
                                ? (struct ir_component){value, i - position->first_component}
                                : (struct ir_component){old, i};
        value = ir_compose(b, slot->type, components);
    }
    slot->store = b->before;
    set_slot_value(promoter, position->slot++, value);
}

static ir_value *add_phi(struct promoter *promoter, enum ir_op op, ir_value *construct,
                         const struct ssa_slot *slot)
{
    ir_builder b = ir_builder_at(promoter->module, construct);
    b.precision = slot->precision;
    return ir_phi(&b, op, construct, slot->type);
}

static bool outlives_construct(const struct ssa_slot *slot, const ir_value *construct)
{
    return slot->scope->depth <= construct->block->depth;
}

/* Adds a phi to the innermost open loop for each slot that `block` stores to. */
static void add_loop_phis(struct promoter *promoter, const ir_block *block)
{
    struct ssa_scope *open = promoter->open;
    ir_each_in (value, block) {
        struct slot_position position;
        for (unsigned i = 0; i < ir_count_blocks(value); i++)
            add_loop_phis(promoter, value->flow->blocks[i]);
        if (value->op != IR_STORE || !locate_slot(promoter, value, &position))
            continue;
        for (uint32_t end = position.slot + (uint32_t)count_slots(value->operands[1]->type);
             position.slot < end; position.slot++) {
            struct ssa_slot *slot = &promoter->slots.items[position.slot];
            if (slot->stamp == promoter->stamp || !outlives_construct(slot, open->construct))
                continue;
            slot->stamp = promoter->stamp;
            ir_value *phi = add_phi(promoter, IR_LOOP_PHI, open->construct, slot);
            phi->operands[0] = get_slot_value(promoter, position.slot);
            set_slot_value(promoter, position.slot, phi);
            array_push(promoter->module->arena, &open->phi_slots, position.slot);
        }
    }
}

static void visit_jump(struct promoter *promoter, const ir_value *jump)
{
    struct ssa_scope *open = promoter->open;
    while (open && open->construct != jump->target)
        open = open->outer;
    if (!open)
        return;
    if (jump->op == IR_CONTINUE) {
        const ir_values *phis = ir_get_phis(jump);
        for (size_t i = 0; i < open->phi_slots.count; i++)
            phis->items[phis->count - open->phi_slots.count + i]->operands[ir_get_phi_index(jump)] =
                get_slot_value(promoter, open->phi_slots.items[i]);
        return;
    }
    promoter->stamp++;
    for (size_t i = open->log_start; i < promoter->log.count; i++) {
        uint32_t index = promoter->log.items[i].slot;
        struct ssa_slot *slot = &promoter->slots.items[index];
        if (slot->stamp != promoter->stamp && outlives_construct(slot, open->construct))
            array_push(promoter->module->arena, &open->breaks[jump->index],
                       (struct slot_change){index, slot->value});
        slot->stamp = promoter->stamp;
    }
}

static void add_merge_phis(struct promoter *promoter, const struct ssa_scope *open)
{
    promoter->stamp++;
    for (size_t index = 0; index < open->construct->flow->breaks.count; index++)
        array_each (change, &open->breaks[index]) {
            struct ssa_slot *slot = &promoter->slots.items[change->slot];
            if (slot->stamp != promoter->stamp) {
                slot->stamp = promoter->stamp;
                slot->phi = add_phi(promoter, IR_MERGE_PHI, open->construct, slot);
                for (unsigned i = 0; i < slot->phi->operand_count; i++)
                    slot->phi->operands[i] = get_slot_value(promoter, change->slot);
                set_slot_value(promoter, change->slot, slot->phi);
            }
            slot->phi->operands[index] = change->value;
        }
}

static void promote_block(struct promoter *promoter, ir_block *block);

static void promote_construct(struct promoter *promoter, ir_value *construct)
{
    struct ssa_scope open = {
        .outer = promoter->open, .construct = construct, .log_start = promoter->log.count};
    open.breaks = arena_new(promoter->module->arena, slot_changes, construct->flow->breaks.count);
    promoter->open = &open;
    promoter->stamp++;
    if (construct->op == IR_LOOP)
        add_loop_phis(promoter, construct->flow->blocks[0]);
    for (unsigned i = 0; i < construct->flow->block_count; i++) {
        promote_block(promoter, construct->flow->blocks[i]);
        while (promoter->log.count > open.log_start) {
            struct slot_change undo = promoter->log.items[--promoter->log.count];
            promoter->slots.items[undo.slot].value = undo.value;
        }
    }
    promoter->open = open.outer;
    add_merge_phis(promoter, &open);
}

static void promote_block(struct promoter *promoter, ir_block *block)
{
    ir_each_in (value, block) {
        struct slot_position position;
        if (ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            promote_construct(promoter, value);
        else if (value->op == IR_BREAK || value->op == IR_CONTINUE)
            visit_jump(promoter, value);
        if (!locate_slot(promoter, value, &position))
            continue;
        ir_builder b = ir_builder_at(promoter->module, value);
        if (value->op == IR_LOAD) {
            ir_replace(value, load_slots(promoter, &b, value->type, &position));
        } else {
            store_slots(promoter, &b, ir_get_operand(value, 1), &position);
            ir_remove(value);
        }
    }
}

static void store_output(struct promoter *promoter, ir_builder *b, ir_value *address, uint32_t *slot)
{
    for (unsigned i = 0; ir_is_aggregate(address->type) && i < address->type->length; i++)
        store_output(promoter, b, ir_address_index(b, address, ir_int(b->module, i)), slot);
    if (ir_is_aggregate(address->type))
        return;
    const ir_value *last = promoter->slots.items[*slot].store;
    if (last) {
        b->source_location = last->source_location;
        ir_store(b, address, get_slot_value(promoter, *slot));
    }
    ++*slot;
}

static bool promote_variables(ir_module *module)
{
    struct promoter promoter = {.module = module};
    promoter.candidates = arena_new(module->arena, struct ssa_variable, module->variables.count);
    if (!choose_variables(&promoter))
        return false;
    promote_block(&promoter, module->body);
    ir_builder b = ir_builder_at_end(module, module->body);
    array_each (variable, &module->variables) {
        struct ssa_variable *candidate = &promoter.candidates[(*variable)->id];
        if (!candidate->blocked && (*variable)->storage == SpvStorageClassOutput)
            store_output(&promoter, &b, ir_address(&b, *variable, nullptr, 0), &candidate->first_slot);
    }
    return true;
}

void ir_promote(ir_module *module)
{
    /* Each round may make further indices constant. */
    promote_variables(module);
    do
        ir_cleanup(module);
    while (promote_variables(module) || ir_promote_tables(module));
}
