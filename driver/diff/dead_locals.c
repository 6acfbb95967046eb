/* Deletes the locals that accepted proposals leave unread, and groups interdependent proposals. */
#include "driver/diff/proposal.h"

struct dead_local_remover {
    struct proposer *proposer;
    struct edit_proposal **remover; /* by token: the proposal that removes it */
    node_array pending;
};

static struct edit_proposal *find_leader(struct proposer *proposer, struct edit_proposal *proposal)
{
    while (&proposer->proposals.items[proposal->group] != proposal) {
        proposal->group = proposer->proposals.items[proposal->group].group;
        proposal = &proposer->proposals.items[proposal->group];
    }
    return proposal;
}

static void merge_groups(struct proposer *proposer, struct edit_proposal *a, struct edit_proposal *b)
{
    a = find_leader(proposer, a);
    b = find_leader(proposer, b);
    a->group = b->group = MIN(a->group, b->group);
}

static struct edit_proposal **get_remover(const struct dead_local_remover *sweep, const struct token *token)
{
    return &sweep->remover[token - sweep->proposer->syntax->tokens];
}

static void mark_node_removed(struct dead_local_remover *sweep, struct edit_proposal *proposal,
                              const struct ast_node *node)
{
    const struct syntax *syntax = sweep->proposer->syntax;
    for (const struct token *token = node->first; token < node->end; token++) {
        *get_remover(sweep, token) = proposal;
        struct ast_node *variable = syntax->innermost[token - syntax->tokens]->variable;
        if (variable && variable->function)
            array_push(syntax->arena, &sweep->pending, variable);
    }
}

/* Adds the locals that the new text of `proposal` names to `read`. */
static void collect_new_reads(struct proposer *proposer, struct edit_proposal *proposal, struct map *read)
{
    array_each (edit, &proposal->edits) {
        token_array tokens = lex_text(proposer->arena, (*edit)->text, false);
        array_each (token, &tokens) {
            if (token->kind != TOKEN_NAME || (token > tokens.items && token_is(token - 1, ".")))
                continue;
            struct ast_node *variable = trace_find_variable(
                proposer->trace, arena_copy(proposer->arena, token->text, token->length), proposal->at);
            *map_get_slot(read, (const void *)&variable, sizeof(void *)) = variable;
        }
    }
}

/* Returns the statement that only assigns to `use`, if it is in the block of the declaration; else null. */
static struct ast_node *find_plain_assignment(const struct syntax *syntax, struct ast_node *use)
{
    struct ast_node *root = node_get_root(use), *statement = root->parent;
    bool is_plain = root->kind == NODE_ASSIGN && node_get_base(node_get_child(root, 0)) == use &&
                    statement->kind == NODE_STATEMENT && statement->parent == use->variable->parent->parent &&
                    !node_has_effects(syntax, node_get_child(root, 1));
    return is_plain ? statement : nullptr;
}

static bool can_remove(const struct dead_local_remover *sweep, const struct ast_node *statement)
{
    for (const struct token *token = statement->first; token < statement->end; token++)
        if (*get_remover(sweep, token))
            return false;
    return edit_delete(sweep->proposer, statement->first, statement->end) != nullptr;
}

static void remove_if_unread(struct dead_local_remover *sweep, struct ast_node *variable)
{
    struct proposer *proposer = sweep->proposer;
    struct ast_node *declaration = variable->parent;
    if (!declaration || declaration->children.count > 1 || declaration->parent->kind != NODE_BLOCK ||
        node_has_effects(proposer->syntax, variable) || !can_remove(sweep, declaration))
        return;
    node_array statements = {};
    array_push(proposer->arena, &statements, declaration);
    struct edit_proposal *owner = nullptr;
    array_each (use, &variable->uses) {
        struct edit_proposal *remover = *get_remover(sweep, (*use)->first);
        owner = remover ? remover : owner;
        if (remover || node_contains(statements.items[statements.count - 1], (*use)->first))
            continue;
        struct ast_node *statement = find_plain_assignment(proposer->syntax, *use);
        if (!statement || !can_remove(sweep, statement))
            return;
        array_push(proposer->arena, &statements, statement);
    }
    if (!owner || other_builds_use(proposer, variable))
        return;
    array_each (use, &variable->uses)
        if (*get_remover(sweep, (*use)->first))
            merge_groups(proposer, owner, *get_remover(sweep, (*use)->first));
    array_each (statement, &statements) {
        array_push(proposer->arena, &owner->edits,
                   edit_delete(proposer, (*statement)->first, (*statement)->end));
        mark_node_removed(sweep, owner, *statement);
    }
}

void finish_proposals(struct proposer *proposer, bool removes_locals)
{
    struct arena *arena = proposer->arena;
    struct dead_local_remover sweep = {
        proposer, .remover = arena_new(arena, struct edit_proposal *, proposer->lowered->unit.tokens.count)};
    struct edit_proposal **first_user = arena_new(arena, struct edit_proposal *, proposer->next_serial);
    struct map read = {.arena = arena};
    array_each (proposal, &proposer->proposals) {
        proposal->group = (size_t)(proposal - proposer->proposals.items);
        if (!proposal->accepted)
            continue;
        array_each (edit, &proposal->edits) {
            struct edit_proposal **first = &first_user[(*edit)->serial];
            *first = *first ? *first : proposal;
            merge_groups(proposer, *first, proposal);
        }
        array_each (node, &proposal->removed)
            mark_node_removed(&sweep, proposal, *node);
        collect_new_reads(proposer, proposal, &read);
    }
    while (removes_locals && sweep.pending.count) {
        struct ast_node *variable = sweep.pending.items[--sweep.pending.count];
        if (!map_get(&read, (const void *)&variable, sizeof(void *)))
            remove_if_unread(&sweep, variable);
    }
    array_each (proposal, &proposer->proposals)
        proposal->group = find_leader(proposer, proposal)->group;
}
