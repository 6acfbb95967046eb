/* Queries about other builds, answered from the text of the regions: the conditional branches that another
 * build may select differently. */
#include "driver/diff/proposal.h"

static bool region_contains(const struct conditional_region *region, const struct token *token)
{
    return region->file == token->file && region->start <= token->start && token->start < region->end;
}

bool builds_include(const struct proposer *proposer, const struct token *outer, const struct token *inner)
{
    array_each (region, &proposer->lowered->unit.regions)
        if (region_contains(region, outer) && !region_contains(region, inner))
            return false;
    return true;
}

static bool may_write_arguments(const struct proposer *proposer, const struct token *name)
{
    const struct symbol *symbol = map_get(&proposer->lowered->unit.symbols, name->text, name->length);
    const struct ast_function *function =
        symbol ? proposer->syntax->functions_by_name[symbol->index] : nullptr;
    if (function)
        return function->has_outputs || function->has_side_effects;
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (ir_op_has_trait(op, IR_TRAIT_COMPUTES) && token_is(name, ir_ops[op].name))
            return false;
    return !is_numeric_type(name) && !token_starts_with(name, "tex") &&
           !token_is_in(name, "if while for switch return saturate lerp mul");
}

static token_array lex_region(const struct proposer *proposer, const struct conditional_region *region)
{
    const char *text = proposer->lowered->sources.files.items[region->file].text + region->start;
    return lex_text(proposer->arena, arena_copy(proposer->arena, text, region->end - region->start), false);
}

static void index_region(const struct proposer *proposer, const struct conditional_region *region,
                         struct map *names)
{
    names->arena = proposer->arena;
    token_array tokens = lex_region(proposer, region);
    ARRAY(bool) writes_arguments = {}; /* by open parenthesis */
    for (const struct token *token = tokens.items + 1; token < tokens.items + tokens.count; token++) {
        if (token_is(token, "("))
            array_push(proposer->arena, &writes_arguments,
                       token[-1].kind == TOKEN_NAME && may_write_arguments(proposer, token - 1));
        writes_arguments.count -= token_is(token, ")") && writes_arguments.count;
        if (token->kind != TOKEN_NAME || token_is(token - 1, "."))
            continue;
        const struct token *next = token + 1;
        while (token_is_in(next, ". [") && token_find_closing(next)->kind && next[1].kind)
            next = token_is(next, ".") ? next + 2 : token_find_closing(next) + 1;
        bool is_argument = writes_arguments.count && writes_arguments.items[writes_arguments.count - 1] &&
                           token_is_in(token - 1, "( ,") && token_is_in(next, ", )");
        bool is_written = is_argument || get_operator_precedence(next) == PRECEDENCE_ASSIGN ||
                          token_is_in(next, "++ --") || token_is_in(token - 1, "++ --");
        enum name_use *use = intern_record(names, token->text, token->length, sizeof *use);
        *use = MAX(*use, is_written ? NAME_ASSIGNED : NAME_USED);
    }
}

static enum name_use get_region_use(struct proposer *proposer, const struct conditional_region *region,
                                    const char *name)
{
    struct map *names = &proposer->region_uses[region - proposer->lowered->unit.regions.items];
    if (!names->arena)
        index_region(proposer, region, names);
    const enum name_use *use = map_get(names, name, strlen(name));
    return use ? *use : NAME_UNUSED;
}

static bool is_between(const struct conditional_region *region, const struct token *from,
                       const struct token *to)
{
    if (from->file == to->file)
        return region->file == from->file && region->end > from->start && region->start < to->end;
    return (region->file != from->file || region->end > from->start) &&
           (region->file != to->file || region->start < to->end);
}

enum name_use get_inactive_use(struct proposer *proposer, const struct ast_function *function,
                               const char *name)
{
    enum name_use result = NAME_UNUSED;
    array_each (region, &proposer->lowered->unit.regions)
        if (!region->active && (!function || is_between(region, function->first, function->end - 1))) {
            enum name_use use = get_region_use(proposer, region, name);
            result = MAX(result, use);
        }
    return result;
}

bool other_builds_use(struct proposer *proposer, const struct ast_node *variable)
{
    return get_inactive_use(proposer, variable->function, get_node_name(variable));
}

bool builds_assign_alike(const struct edit_site *site, const char *name, const struct token *from,
                         const struct ast_node *to)
{
    const struct ast_node *loop = find_outermost_loop(to, from);
    array_each (region, &site->proposer->lowered->unit.regions)
        if (!region_contains(region, to->first) && !region_contains(region, site->node->first) &&
            is_between(region, from, (loop ? loop : to)->end - 1) &&
            get_region_use(site->proposer, region, name) == NAME_ASSIGNED)
            return false;
    return true;
}

bool other_builds_call(struct proposer *proposer, const struct ast_function *function)
{
    const struct syntax *syntax = proposer->syntax;
    if (get_inactive_use(proposer, nullptr, function->name->symbol->name))
        return true;
    for (size_t i = 0; proposer->lowered->unit.regions.count && i < syntax->functions.count; i++) {
        const struct ast_function *caller = syntax->functions.items[i];
        for (const struct token *token = caller->name + 1; !caller->instances.count && token < caller->end;
             token++)
            if (token->symbol == function->name->symbol)
                return true;
    }
    return false;
}

bool other_builds_differ_in(const struct proposer *proposer, const struct ast_function *function)
{
    const struct token *from = function->first, *to = function->end - 1;
    array_each (region, &proposer->lowered->unit.regions)
        if (is_between(region, from, to) && !(region_contains(region, from) && region_contains(region, to)))
            return true;
    return false;
}

bool other_builds_differ_in_code(const struct proposer *proposer)
{
    array_each (token, &proposer->lowered->unit.tokens)
        if (token->in_configurable_call || (token->configurable && !token_is_in(token, "lowp mediump highp")))
            return true;
    /* A region that contains only declarations computes nothing. */
    array_each (region, &proposer->lowered->unit.regions) {
        token_array tokens = lex_region(proposer, region);
        array_each (token, &tokens)
            if (token_is_in(token, "return include") ||
                (token > tokens.items && token_is(token - 1, "define") && token_is(token + 1, "(")) ||
                get_operator_precedence(token) == PRECEDENCE_ASSIGN)
                return true;
    }
    array_each (function, &proposer->syntax->functions)
        if (other_builds_differ_in(proposer, *function))
            return true;
    return false;
}
