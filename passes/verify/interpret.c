#include "passes/ir/build.h"
#include "passes/verify/interpreter_state.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_STEP_LIMIT = 1000000 };

static ir_scalar *get_scalars(const struct interpreter *vm, const ir_value *value)
{
    return vm->scalars[value->id];
}

/* The neighboring pixels run first and record their operands. Their own derivatives are a linear estimate. */
static void run_derivative(struct interpreter *vm, const ir_value *value)
{
    const ir_scalar *operand = get_scalars(vm, value->operands[0]);
    struct operand_history *histories = &vm->histories[2 * (size_t)value->id];
    bool has_x = ir_has_trait(value, IR_TRAIT_DERIVATIVE_X),
         has_y = ir_has_trait(value, IR_TRAIT_DERIVATIVE_Y);
    for (unsigned component = 0; component < value->type->components; component++) {
        double x = operand[value->operands[0]->type->components > 1 ? component : 0].f,
               deltas[2] = {x / 64, x / -128};
        if (vm->pixel)
            array_push(vm->arena, &histories[vm->pixel - 1].scalars, (ir_scalar){.f = x});
        for (unsigned axis = 0; !vm->pixel && vm->histories && axis < 2; axis++) {
            struct operand_history *history = &histories[axis];
            if (history->next < history->scalars.count)
                deltas[axis] = history->scalars.items[history->next++].f - x;
            else if (vm->invocation->noise_seed)
                deltas[axis] = draw_noise(vm);
        }
        double delta = has_x && has_y ? fabs(deltas[0]) + fabs(deltas[1]) : deltas[has_y];
        get_scalars(vm, value)[component].f =
            round_to_width(delta, get_evaluation_bits(vm, value, value->type->bits));
    }
}

static void observe_effect(struct interpreter *vm, const ir_value *value)
{
    SpvOp opcode = value->op == IR_OPAQUE    ? value->opaque->opcode
                   : value->op == IR_TEXTURE ? SpvOpImageWrite
                                             : SpvOpStore;
    const char *name = arena_printf(vm->arena, "effect %u (SPIR-V opcode %u)", ++vm->effects, opcode);
    array_push(
        vm->arena, &vm->outcome.observations,
        (struct observation){
            .name = name, .type = ir_get_vector_type(vm->module, IR_BOOL, 1), .builtin = -1, .written = 1});
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        if (!operand->type->components || operand->op == IR_ADDRESS || operand->op == IR_LITERAL)
            continue;
        struct observation observation = {.name = arena_printf(vm->arena, "%s, operand %u", name, i + 1),
                                          .type = operand->type,
                                          .builtin = -1,
                                          .written = ir_get_full_mask(operand->type)};
        memcpy(observation.components, get_scalars(vm, operand),
               operand->type->components * sizeof(ir_scalar));
        array_push(vm->arena, &vm->outcome.observations, observation);
    }
    if (opcode == SpvOpEmitVertex || opcode == SpvOpEmitStreamVertex)
        observe_outputs(vm, arena_printf(vm->arena, "%s, ", name));
    /* Effects keep their order, so their number is a more stable seed than their rounded operands. */
    fill_from_hash(vm, value->type, hash_mix(opcode, vm->effects), get_scalars(vm, value));
}

static uint64_t hash_operand(struct interpreter *vm, uint64_t hash, const ir_value *operand)
{
    if (operand->op == IR_LITERAL)
        return hash_mix(hash, operand->index);
    if (operand->op == IR_ADDRESS || operand->type->kind == IR_HANDLE)
        return hash;
    for (size_t i = 0; i < get_type_size(vm, operand->type); i++) {
        ir_scalar scalar = get_scalars(vm, operand)[i];
        /* Canonicalize zeros and NaNs. */
        if (operand->type->kind == IR_FLOAT)
            scalar.f = isnan(scalar.f) ? INFINITY : scalar.f + 0.0;
        hash = hash_mix(hash, (uint64_t)scalar.i);
    }
    return hash;
}

static void run_opaque_pure(struct interpreter *vm, const ir_value *value)
{
    const struct ir_opaque *opaque = value->opaque;
    ir_scalar *result = get_scalars(vm, value);
    if (value->type->kind == IR_HANDLE && value->operand_count &&
        value->operands[0]->type->kind == IR_HANDLE) {
        result[0] = get_scalars(vm, value->operands[0])[0];
        return;
    }
    if (opaque->opcode == SpvOpVectorExtractDynamic) {
        uint64_t component = (uint64_t)get_scalars(vm, value->operands[1])[0].i;
        if (component < value->operands[0]->type->components)
            result[0] = get_scalars(vm, value->operands[0])[component];
        else
            fill_undefined(vm, value->type, result);
        return;
    }
    uint64_t hash = hash_mix(hash_mix(opaque->opcode, opaque->instruction), vm->invocation->inputs->seed);
    hash =
        hash_mix(hash, (uint64_t)ir_get_decoration(&opaque->decorations, IR_NO_MEMBER, SpvDecorationSpecId));
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = hash_operand(vm, hash, value->operands[i]);
    fill_from_hash(vm, value->type, hash, result);
}

static void copy_value(struct interpreter *vm, ir_scalar *to, const ir_type *type, const ir_scalar *from)
{
    memcpy(to, from, get_type_size(vm, type) * sizeof(ir_scalar));
}

static void run_value(struct interpreter *vm, const ir_value *value)
{
    ir_scalar *result = get_scalars(vm, value);
    const ir_value *first = value->operand_count ? value->operands[0] : value;
    switch (value->op) {
    case IR_CONSTANT:
    case IR_LITERAL:
    case IR_ADDRESS:
    case IR_MERGE_PHI:
    case IR_LOOP_PHI: break;
    case IR_UNDEFINED: fill_undefined(vm, value->type, result); break;
    case IR_READ:
    case IR_LOAD:
        if (first->op == IR_ADDRESS)
            access_memory(vm, first, result, false);
        else
            fill_from_hash(vm, value->type, vm->effects, result);
        break;
    case IR_STORE:
        if (first->op == IR_ADDRESS)
            access_memory(vm, first, get_scalars(vm, value->operands[1]), true);
        else
            observe_effect(vm, value);
        break;
    case IR_AGGREGATE:
        for (uint32_t i = 0; i < value->operand_count; i++)
            copy_value(vm, result + get_member_offset(vm, value->type, i), value->operands[i]->type,
                       get_scalars(vm, value->operands[i]));
        break;
    case IR_MEMBER:
        copy_value(vm, result, value->type,
                   get_scalars(vm, first) + get_member_offset(vm, first->type, value->index));
        break;
    case IR_TEXTURE: (value->texture.kind == IR_IMAGE_WRITE ? observe_effect : run_texture)(vm, value); break;
    case IR_OPAQUE: observe_effect(vm, value); break;
    case IR_SPEC:
    case IR_OPAQUE_PURE: run_opaque_pure(vm, value); break;
    default:
        if (ir_has_trait(value, IR_TRAIT_DERIVATIVE))
            run_derivative(vm, value);
        else if (value->type->components)
            run_arithmetic(vm, value);
        else /* a select between aggregates or handles */
            copy_value(vm, result, value->type,
                       get_scalars(vm, value->operands[get_scalars(vm, first)->i ? 1 : 2]));
    }
    if (!value->type->components || value->op == IR_ADDRESS || value->op == IR_LITERAL)
        return;
    if (value->op == IR_READ || value->op == IR_LOAD || value->op == IR_TEXTURE)
        round_to_precision(vm, value, value->type, result);
    if (vm->invocation->watch && !vm->pixel)
        vm->invocation->watch(vm->invocation->data, value, result);
}

/* Phis may read each other, so all are read before any is written. */
static void assign_phis(struct interpreter *vm, ir_values *phis, unsigned slot)
{
    size_t size = 0;
    array_each (phi, phis) {
        size_t phi_size = get_type_size(vm, (*phi)->type);
        vm->scratch.items = arena_reserve(vm->arena, vm->scratch.items, &vm->scratch.capacity,
                                          size + phi_size, sizeof(ir_scalar));
        copy_value(vm, vm->scratch.items + size, (*phi)->type, get_scalars(vm, (*phi)->operands[slot]));
        size += phi_size;
    }
    size = 0;
    array_each (phi, phis) {
        copy_value(vm, get_scalars(vm, *phi), (*phi)->type, vm->scratch.items + size);
        size += get_type_size(vm, (*phi)->type);
    }
}

static const ir_block *enter_construct(struct interpreter *vm, const ir_value *construct)
{
    struct ir_flow *flow = construct->flow;
    if (construct->op == IR_LOOP) {
        assign_phis(vm, &flow->loop_phis, 0);
        return flow->blocks[0];
    }
    const ir_value *selector = construct->operands[0];
    int64_t key = get_scalars(vm, selector)->i;
    if (construct->op == IR_IF)
        return flow->blocks[!key];
    for (uint32_t i = 0; i + 1 < flow->block_count; i++)
        array_each (label, &flow->blocks[i]->cases)
            if (wrap_to_width((uint64_t)*label, get_scalar_type(selector->type)) == key)
                return flow->blocks[i];
    return flow->blocks[flow->block_count - 1];
}

/* Returns the value that runs after `jump`, or null. */
static const ir_value *take_jump(struct interpreter *vm, const ir_value *jump)
{
    if (jump->op == IR_KILL || jump->op == IR_END) {
        if (jump->op == IR_KILL || jump->block != vm->module->body)
            vm->outcome.status = jump->op == IR_KILL ? RUN_DISCARDED : RUN_UNDEFINED;
        return nullptr;
    }
    assign_phis(vm, ir_get_phis(jump), ir_get_phi_index(jump));
    return jump->op == IR_BREAK ? jump->target->next : jump->target->flow->blocks[0]->first;
}

static void run_pixel(struct interpreter *vm, unsigned pixel)
{
    size_t limit = vm->invocation->step_limit ? vm->invocation->step_limit : DEFAULT_STEP_LIMIT;
    vm->pixel = pixel;
    vm->effects = 0;
    vm->outcome = (struct run_result){.step_count = vm->outcome.step_count};
    vm->buffer_writes = (struct map){.arena = vm->arena};
    for (size_t i = 0; i < vm->module->variables.count; i++)
        vm->storages[i].ready = false;
    array_each (value, &vm->global_values)
        run_value(vm, *value);
    for (const ir_value *value = vm->module->body->first; value && vm->outcome.status == RUN_FINISHED;) {
        /* An effect costs more time and memory than arithmetic does. */
        size_t steps = value->op == IR_OPAQUE ? 16 : 1 + get_type_size(vm, value->type) / IR_MAX_COMPONENTS;
        if (limit < steps) {
            vm->outcome.status = RUN_TOO_LONG;
        } else if (ir_has_trait(value, IR_TRAIT_CONSTRUCT)) {
            value = enter_construct(vm, value)->first;
        } else if (ir_has_trait(value, IR_TRAIT_JUMP)) {
            value = take_jump(vm, value);
        } else {
            run_value(vm, value);
            value = value->next;
        }
        limit -= MIN(steps, limit);
        vm->outcome.step_count += steps;
    }
}

struct run_result interpreter_run(struct interpreter *vm, const struct invocation *invocation)
{
    if (vm->is_too_large)
        return (struct run_result){.status = RUN_TOO_LONG};
    vm->invocation = invocation;
    vm->noise = vm->outcome.step_count = 0;
    for (size_t i = 0; vm->histories && i < 2 * (size_t)vm->module->value_count; i++)
        vm->histories[i].scalars.count = vm->histories[i].next = 0;
    for (unsigned pixel = 1; vm->histories && pixel <= 2; pixel++)
        run_pixel(vm, pixel);
    run_pixel(vm, 0);
    if (vm->outcome.status == RUN_FINISHED && vm->module->stage != STAGE_GEOMETRY)
        observe_outputs(vm, "");
    return vm->outcome;
}

struct interpreter *interpreter_create(ir_module *module)
{
    struct arena *arena = module->arena;
    struct interpreter *vm = arena_new(arena, struct interpreter, 1);
    *vm = (struct interpreter){
        .arena = arena,
        .module = module,
        .type_sizes = arena_new(arena, size_t, module->types->count),
        .scalars = arena_new(arena, ir_scalar *, module->value_count),
        .storages = arena_new(arena, struct variable_storage, module->variables.count),
        .root_names = arena_new(arena, const char *, module->variables.count),
        .handle_indices.arena = arena,
        .name.arena = arena,
    };
    array_push(arena, &vm->handles, "");
    size_t total = 0;
    ir_each (value, module) {
        size_t size = value->op == IR_ADDRESS ? 1 : get_type_size(vm, value->type);
        total += size;
        vm->is_too_large = size > MAX_SCALARS || total > 64 * (size_t)MAX_SCALARS;
        if (vm->is_too_large)
            break;
        vm->scalars[value->id] = arena_new(arena, ir_scalar, size);
        if (value->op == IR_CONSTANT)
            fill_from_constant(vm, value, get_scalars(vm, value));
        else if (!value->block)
            array_push(arena, &vm->global_values, value);
        if (ir_has_trait(value, IR_TRAIT_DERIVATIVE) && !vm->histories)
            vm->histories = arena_new(arena, struct operand_history, 2 * (size_t)module->value_count);
    }
    return vm;
}

const struct observation *find_observation(const struct run_result *outcome, const char *name)
{
    array_each (observation, &outcome->observations)
        if (strcmp(observation->name, name) == 0)
            return observation;
    return nullptr;
}
