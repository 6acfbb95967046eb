#include "passes/analysis/refresh.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/sensitivity.h"
#include "passes/analysis/uniformity.h"
#include "passes/program/stage_boundary.h"

static void mark_varying(const struct stage_boundary *boundary, const struct varying *varying, unsigned exact)
{
    if (varying_is_free(varying) && !boundary->aliased) {
        array_each (part, &varying->parts)
            if ((*part)->read && (*part)->read->exact)
                mark_exact(boundary->producer, get_part_source(*part), (*part)->live, (*part)->read->exact);
        return;
    }
    array_each (store, &varying->stores)
        mark_exact(boundary->producer, ir_get_operand(*store, 1),
                   ir_get_full_mask(ir_get_operand(*store, 1)->type), exact);
}

void mark_linked_exactness(struct program *program)
{
    for (int stage = STAGE_GEOMETRY; stage >= STAGE_VERTEX; stage--) {
        if (!has_next_stage(program, stage)) {
            if (program->stages[stage].module && has_unknown_consumer(program, stage))
                mark_unseen_outputs(program->stages[stage].module);
            continue;
        }
        const struct stage_boundary *boundary = find_boundary(program, stage);
        unsigned aliased_exact = 0;
        array_each (varying, &boundary->varyings)
            aliased_exact |= boundary->aliased ? varying->exact : 0;
        array_each (varying, &boundary->varyings)
            if (varying->exact | aliased_exact)
                mark_varying(boundary, varying, varying->exact | aliased_exact);
    }
}

void refresh_module(ir_module *module)
{
    ir_cleanup(module);
    analyze_uniformity(module);
    analyze_sensitivity(module);
    if (module->options)
        analyze_costs(module->options->target, module);
}

void refresh_stage(struct program *program, ir_module *module)
{
    refresh_module(module);
    if (module->stage < STAGE_FRAGMENT)
        mark_linked_exactness(program);
}
