#include "passes/program/checkpoint.h"

static void copy_findings(struct program *program)
{
    program->findings.items =
        arena_copy(program->arena, program->findings.items, program->findings.count * sizeof(struct finding));
    program->findings.capacity = program->findings.count;
}

struct checkpoint program_save(struct program *program)
{
    struct checkpoint checkpoint = {.program = *program};
    copy_findings(&checkpoint.program);
    if (program->host)
        checkpoint.host = *program->host;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (program->stages[stage].module)
            checkpoint.modules[stage] = ir_save(program->stages[stage].module);
    return checkpoint;
}

void program_restore(struct program *program, const struct checkpoint *checkpoint)
{
    struct program current = *program;
    *program = checkpoint->program;
    program->current_pass = current.current_pass;
    program->rolled_back_rules = current.rolled_back_rules;
    copy_findings(program);
    if (program->host)
        *program->host = checkpoint->host;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (program->stages[stage].module)
            ir_load_snapshot(program->stages[stage].module, &checkpoint->modules[stage]);
}
