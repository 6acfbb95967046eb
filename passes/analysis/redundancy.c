/* Merges equal values that drivers keep apart, because neither dominates the other. */
#include "passes/analysis/motion.h"

#include "passes/analysis/uniformity.h"
#include "passes/support/text.h"

/* A smaller saving does not justify the register that holds the value across the branch. */
constexpr double MIN_SHARED_WORK = 2.0;

/* Writes the value-numbering key of `value`, which ignores its block. */
static void write_key(struct text *key, const ir_value *value, const uint32_t *numbers)
{
    uint32_t head[] = {value->op, value->type->id, value->precision, value->precise, value->nonuniform, 0, 0};
    if (value->op == IR_TEXTURE) {
        head[5] = value->texture.kind << 1 | value->texture.projective;
        head[6] = value->texture.parts;
    } else if (value->op == IR_OPAQUE_PURE) {
        head[5] = value->opaque->opcode;
        head[6] = value->opaque->instruction;
    } else if (value->op == IR_ADDRESS || value->op == IR_MEMBER) {
        head[5] = value->op == IR_ADDRESS ? value->variable->id : value->index;
    }
    key->size = 0;
    text_add_bytes(key, head, sizeof head);
    if (value->op == IR_COMPOSE)
        text_add_bytes(key, value->swizzle, value->type->components * sizeof *value->swizzle);
    for (unsigned i = 0; i < value->operand_count; i++)
        text_add_bytes(key, &numbers[value->operands[i]->id], sizeof *numbers);
}

/* Returns the branch in front of which one value can replace both, or null. */
static ir_value *find_common_branch(const ir_value *earlier, const ir_value *later)
{
    ir_value *branch = earlier->block->owner;
    if (branch == later->block->owner)
        return branch->op == IR_IF && !is_uniform(branch->operands[0]) ? branch : nullptr;
    while (branch && branch->op != IR_LOOP && branch->block != later->block)
        branch = branch->block->owner;
    return branch && branch->op != IR_LOOP ? branch : nullptr;
}

static bool is_candidate(const struct program *program, const ir_value *value, bool fetches)
{
    if (fetches || value->op == IR_TEXTURE)
        return fetches && value->op == IR_TEXTURE;
    return ir_has_trait(value, IR_TRAIT_COMPUTES) &&
           get_value_work(program->options->target, value) >= MIN_SHARED_WORK;
}

bool share_values(struct program *program, ir_module *module, const struct rule *rule, bool fetches)
{
    if (rule && !is_rule_enabled(program, rule))
        return false;
    const struct target *target = program->options->target;
    uint32_t *numbers = arena_new(module->arena, uint32_t, module->value_count);
    struct map latest = {.arena = module->arena};
    struct text key = {.arena = module->arena};
    bool changed = false;
    const ir_value *reported = nullptr;

    ir_each (value, module) {
        numbers[value->id] = value->id;
        if (!value->block || !(ir_has_trait(value, IR_TRAIT_PURE) || is_texture_read(value)))
            continue;
        write_key(&key, value, numbers);
        void **slot = map_get_slot(&latest, key.bytes, key.size);
        ir_value *earlier = *slot, *branch = nullptr;
        *slot = value;
        if (!earlier)
            continue;
        numbers[value->id] = numbers[earlier->id];
        if (!is_candidate(program, value, fetches) || (!rule && value->texture.kind != IR_TEXTURE_SIZE))
            continue;

        double saving =
            get_value_work(target, value) * MIN(value->block->frequency, earlier->block->frequency);
        if (!ir_block_contains(earlier->block, value->block)) {
            branch = find_common_branch(earlier, value);
            if (!branch || value_is_immovable(value) || !can_hoist(earlier, branch->block))
                continue;
            hoist_before(target, earlier, branch);
        }
        ir_replace(value, earlier);
        *slot = earlier;
        changed = true;
        if (rule && branch && branch == reported && !fetches)
            program->findings.items[program->findings.count - 1].saving += saving;
        else if (rule && (!fetches || value->texture.kind != IR_TEXTURE_SIZE))
            program_report(program, module,
                           (struct finding){.rule = rule, .before = value, .saving = saving});
        reported = branch;
    }
    return changed;
}
