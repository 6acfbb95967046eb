#include "passes/program/program.h"

#include <string.h>

static bool is_listed(struct name_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (!strcmp(list.items[i], name))
            return true;
    return false;
}

bool is_rule_enabled(const struct program *program, const struct rule *rule)
{
    const struct pass_options *options = program->options;
    const char *pass = program->current_pass ? program->current_pass->name : "";
    array_each (disabled, &program->rolled_back_rules)
        if (*disabled == rule)
            return false;
    if ((options->exact && !(rule->flags & RULE_EXACT)) || rule->flags & options->disabled_flags ||
        is_listed(options->disable, rule->name) || is_listed(options->disable, pass))
        return false;
    return is_listed(options->only, rule->name) ||
           (!(rule->flags & RULE_OPT_IN) && (!options->only.count || is_listed(options->only, pass)));
}

void program_report(struct program *program, ir_module *module, struct finding finding)
{
    finding.stage = module->stage;
    if (!finding.source_location.line && finding.before)
        finding.source_location = finding.before->source_location;
    if (!finding.before_text && finding.before)
        finding.before_text = ir_print_expression(module, finding.before);
    if (!finding.after_text && finding.after)
        finding.after_text = ir_print_expression(module, finding.after);
    array_push(program->arena, &program->findings, finding);
}

enum stage find_next_stage(const struct program *program, enum stage stage)
{
    while (++stage <= STAGE_FRAGMENT)
        if (program->stages[stage].module)
            return stage;
    return STAGE_COUNT;
}
