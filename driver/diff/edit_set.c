/* Builds the edit set of one input. Each iteration compiles the edited text, and tries the strategies in turn
 * until one finds an edit. */
#include "driver/diff/edit_set.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/pipeline.h"

/* Where rounding error grows without bound, most edits fail verification and each iteration accepts only a
 * few. So the search also stops after MAX_EXHAUSTED_RUNS runs that use up their checks. */
enum { MAX_ITERATIONS = 30, MAX_EXHAUSTED_RUNS = 3 };

/* One configuration of the passes, and the kinds of proposal to make from its findings. */
struct edit_strategy {
    unsigned required_flags; /* if not 0, the previous run must have applied a rule with one of these */
    unsigned disabled_flags;
    void (*add_barriers)(struct proposer *proposer);
    bool disables_host; /* it is tried only with --host, and runs without it */
    bool unrolls, collects_notes;
    void (*propose[3])(struct proposer *proposer);
};

constexpr unsigned STRUCTURAL = RULE_RESTRUCTURES | RULE_SKIPS_ZERO;

static const struct edit_strategy strategies[] = {
    /* All loops are unrolled first, since code need not be hoisted out of an unrolled loop. */
    {.unrolls = true, .propose = {propose_unrolling}},
    {.disabled_flags = STRUCTURAL, .propose = {propose_rewrites, propose_packing, propose_qualifiers}},
    /* A reassociation that yields no edit hides the smaller rewrites among its terms. */
    {RULE_REASSOCIATES | RULE_EXTRACTS_SCALES, STRUCTURAL, add_boundary_barriers,
     .propose = {propose_rewrites}},
    {RULE_REASSOCIATES, STRUCTURAL, add_statement_barriers, .propose = {propose_rewrites}},
    {RULE_REASSOCIATES, STRUCTURAL | RULE_REASSOCIATES, .propose = {propose_rewrites}},
    /* So does a reassociation for hoisting. */
    {.disabled_flags = STRUCTURAL, .disables_host = true, .propose = {propose_rewrites}},
    {RULE_REASSOCIATES, STRUCTURAL, add_boundary_barriers, .disables_host = true,
     .propose = {propose_rewrites}},
    {.collects_notes = true},
    {RULE_SKIPS_ZERO | RULE_SINKS, RULE_RESTRUCTURES, .propose = {propose_branches}},
};

struct edit_search {
    struct arena *arena; /* lives as long as `set` */
    struct edit_set *set;
    struct map *uniform_names;
    struct pass_options options;
    const struct edit_strategy *strategy;
    ARRAY(struct suggestion) self_check_notes; /* their rules stay disabled in later iterations */
    unsigned exhausted_runs;

    /* The state of one iteration. */
    struct arena *text_arena;
    struct source_snapshot snapshot;
    struct lowered lowered; /* its arena is that of the current run */
    struct map costs;
    unsigned applied_flags;     /* of the rules that the latest run applied */
    const bool *is_token_exact; /* computed on demand */
    bool is_first_run, needs_run_without_ranges, is_last, changed;
};

struct grouped_suggestion *get_group_leader(const struct edit_set *set, size_t index)
{
    while (set->suggestions.items[index].leader != index)
        index = set->suggestions.items[index].leader;
    return &set->suggestions.items[index];
}

static void join_groups(void *data, size_t a, size_t b)
{
    struct grouped_suggestion *first = get_group_leader(data, a), *second = get_group_leader(data, b);
    first->leader = second->leader = MIN(first->leader, second->leader);
}

struct source_location locate_offset(const struct edited_file *file, size_t offset)
{
    size_t line = 1;
    find_lower_bound(line, file->line_starts.count, file->line_starts.items[middle] <= offset);
    struct source_location location = {file->source.raw.name, (uint32_t)line, 1};
    for (size_t at = file->line_starts.items[line - 1]; at < MIN(offset, file->source.size); at++)
        location.column += ((unsigned char)file->source.text[at] & 0xc0) != 0x80;
    return location;
}

static struct edited_file index_lines(struct arena *arena, const struct source_file *source)
{
    struct edited_file file = {.source = *source};
    for (const char *at = source->text;; at += at[0] == '\r' && at[1] == '\n' ? 2 : 1) {
        array_push(arena, &file.line_starts, (uint32_t)(at - source->text));
        at += strcspn(at, "\r\n");
        if (!*at)
            return file;
    }
}

static const char *copy_string(const struct edit_search *search, const char *text)
{
    return text ? arena_copy(search->arena, text, strlen(text)) : nullptr;
}

static struct suggestion describe_finding(const struct edit_search *search, const struct finding *finding,
                                          const struct token *at)
{
    const struct edited_file *file = &search->set->files.items[at ? at->file : 0];
    return (struct suggestion){
        .kind = finding->kind,
        .rule = finding->rule,
        .source_location = at ? locate_offset(file, text_edits_unmap_offset(file->edits, at->start))
                              : (struct source_location){.file = file->source.raw.name},
        .reason = copy_string(search, finding->message ? finding->message : finding->rule->reason),
        .waits_for = copy_string(search, finding->waits_for),
        .saving = finding->saving,
    };
}

/* Records as notes the findings that remain in the edited shader, since they could not become edits. */
static void collect_notes(struct edit_search *search, const struct program *program)
{
    const struct lowered *lowered = &search->lowered;
    array_each (finding, &program->findings) {
        bool is_negligible = finding->before && finding->saving < MIN_SAVING;
        if (finding->kind == FINDING_REWRITE && (is_negligible || !program->stages[lowered->stage].rewritten))
            continue;
        const struct token *at = lowered_get_token(lowered, finding->source_location.line);
        struct suggestion note = describe_finding(search, finding, at);
        note.before = copy_string(search, finding->before_text);
        note.after = copy_string(search, finding->after_text);
        if (finding->kind == FINDING_REWRITE &&
            search->set->files.items[at ? at->file : 0].source.is_transcoded)
            note.waits_for = "the file saved as UTF-8, since a patch cannot hold UTF-16";
        array_push(search->arena, &search->set->notes, note);
    }
}

static void copy_files(struct edit_search *search, const struct source_trace *trace)
{
    struct sources sources = {.arena = search->arena};
    array_each (file, &trace->lowered->sources.files) {
        uint32_t index = sources_add_file(&sources, &file->raw);
        array_push(search->arena, &search->set->files,
                   index_lines(search->arena, &sources.files.items[index]));
    }
    array_each (item, &trace->syntax.functions) {
        const struct ast_function *function = *item;
        bool may_run = function->instances.count || !function->body;
        for (const struct token *first = function->first, *last = first; may_run && first < function->end;
             first = ++last) {
            while (last + 1 < function->end && last[1].file == first->file)
                last++;
            array_push(search->arena, &search->set->files.items[first->file].called_functions,
                       (struct byte_range){first->start, last->end});
        }
    }
}

static void commit_proposals(struct edit_search *search, struct proposer *proposer)
{
    struct edit_set *set = search->set;
    size_t *suggestion_index = arena_new(proposer->arena, size_t, proposer->proposals.count);
    for (size_t i = 0; i < proposer->proposals.count; i++) {
        const struct edit_proposal *proposal = &proposer->proposals.items[i];
        if (!proposal->accepted)
            continue;
        suggestion_index[i] = set->suggestions.count;
        struct grouped_suggestion added = {describe_finding(search, proposal->finding, proposal->at),
                                           .leader = suggestion_index[proposal->group]};
        added.suggestion.before = copy_string(search, proposal->before);
        added.suggestion.after = copy_string(search, proposal->after);
        added.suggestion.saving = proposal->saving;
        array_push(search->arena, &set->suggestions, added);
    }
    text_edit_array *by_file = collect_accepted_edits(proposer->arena, proposer);
    for (size_t i = 0; i < set->files.count; i++) {
        array_each (edit, &by_file[i])
            edit->group = suggestion_index[edit->group];
        struct edited_file *file = &set->files.items[i];
        file->edits =
            text_edits_compose(search->arena, file->edits, proposer->lowered->sources.files.items[i].text,
                               by_file[i], join_groups, set);
    }
}

static bool has_other_builds(const struct preprocessed *unit)
{
    array_each (token, &unit->tokens)
        if (token->configurable || token->in_configurable_call)
            return true;
    return unit->regions.count;
}

static void drop_utf16_proposals(const struct edit_set *set, struct proposer *proposer)
{
    size_t kept = 0;
    array_each (proposal, &proposer->proposals) {
        bool is_patchable = true;
        array_each (edit, &proposal->edits)
            is_patchable &= !set->files.items[(*edit)->file].source.is_transcoded;
        if (is_patchable)
            proposer->proposals.items[kept++] = *proposal;
    }
    proposer->proposals.count = kept;
}

/* Disables the rules that the self-check rolled back, for all later runs. */
static void disable_failed_rules(struct edit_search *search, const struct program *program)
{
    struct name_list *disable = &search->options.disable;
    const char **names =
        arena_new(search->arena, const char *, disable->count + program->rolled_back_rules.count);
    for (size_t i = 0; i < disable->count; i++)
        names[i] = disable->items[i];
    array_each (rule, &program->rolled_back_rules)
        names[disable->count++] = (*rule)->name;
    disable->items = names;
    array_each (finding, &program->findings)
        if (finding->rule == &self_check_rule)
            array_push(search->arena, &search->self_check_notes,
                       describe_finding(search, finding,
                                        lowered_get_token(&search->lowered, finding->source_location.line)));
}

/* Returns whether another iteration is needed. */
static bool find_edits(struct edit_search *search, struct proposer *proposer)
{
    const struct edit_strategy *strategy = search->strategy;
    /* A rollback restarts from a copy of the module, whose values the trace does not know. */
    if (proposer->program->rolled_back_rules.count) {
        disable_failed_rules(search, proposer->program);
        return true;
    }
    if (!proposer->program->findings.count || !strategy->propose[0])
        return false;
    collect_identifiers(&search->lowered.sources, &proposer->names);
    for (size_t i = 0; i < COUNT_OF(strategy->propose) && strategy->propose[i]; i++) {
        proposer->proposals.count = 0;
        strategy->propose[i](proposer);
        drop_utf16_proposals(search->set, proposer);
        if (select_proposals(proposer, search->set->input, &search->costs, search->set->cost.after)) {
            commit_proposals(search, proposer);
            return true;
        }
    }
    return false;
}

static void run_strategy(void *data)
{
    struct edit_search *search = data;
    struct edit_set *set = search->set;
    struct arena *arena = search->lowered.sources.arena;
    struct source_trace *trace =
        trace_build(&search->lowered, read_lowered_module(&search->lowered, nullptr, true));
    refresh_module(trace->module);
    if (search->is_first_run)
        set->cost.after = get_module_cost(search->options.target, trace->module).total;
    if (!set->files.count) {
        set->cost.before = set->cost.after;
        copy_files(search, trace);
    }

    const struct edit_strategy *strategy = search->strategy;
    const struct preprocessed *unit = &search->lowered.unit;
    struct pass_options options = search->options;
    options.disabled_flags |= strategy->disabled_flags;
    options.last_pass_flags = strategy->unrolls ? RULE_UNROLLS : 0;
    options.host &= !strategy->disables_host;
    options.ignores_ranges = search->needs_run_without_ranges;
    struct program program = {.arena = arena, .options = &options, .name = "derived"};
    struct proposer proposer = {arena,          trace,         &trace->syntax,
                                trace->lowered, trace->module, .program = &program};
    proposer.uniform_names = search->uniform_names;
    proposer.scratch = arena_create_scratch(arena);
    proposer.names = proposer.new_variables = proposer.new_locals = proposer.extension_edits =
        (struct map){.arena = arena};
    proposer.region_uses = arena_new(arena, struct map, unit->regions.count);
    proposer.is_reserved = arena_new(arena, bool, unit->tokens.count);
    bool checks_other_builds = has_other_builds(unit) && strategy->propose[0];
    if (checks_other_builds) {
        if (!search->is_token_exact)
            search->is_token_exact =
                arena_copy(search->text_arena, find_exact_tokens(&search->snapshot, trace),
                           unit->tokens.count * sizeof(bool));
        mark_exact_values(trace, search->is_token_exact);
    }
    if (strategy->add_barriers)
        strategy->add_barriers(&proposer);
    program.stages[search->lowered.stage].module = trace->module;
    if (checks_other_builds && !options.ignores_ranges)
        proposer.range_kinds = classify_ranges(&program, trace->module);
    pipeline_run(&program);

    search->is_first_run = false;
    search->applied_flags = options.ignores_ranges ? search->applied_flags : 0;
    array_each (finding, &program.findings)
        search->applied_flags |= finding->kind == FINDING_REWRITE ? finding->rule->flags : 0;
    search->changed = !search->is_last && find_edits(search, &proposer);
    search->needs_run_without_ranges = proposer.rejected_for_ranges && !search->changed;
    search->exhausted_runs += proposer.ran_out_of_checks;
    if (strategy->collects_notes && !search->changed)
        collect_notes(search, &program);
}

static bool is_strategy_needed(const struct edit_search *search)
{
    const struct edit_strategy *strategy = search->strategy;
    if (search->is_last)
        return strategy->collects_notes;
    if ((strategy->unrolls && !map_get(&search->lowered.unit.symbols, "for", strlen("for"))) ||
        (strategy->disables_host && !search->options.host))
        return false;
    return !strategy->required_flags || search->is_first_run ||
           search->applied_flags & strategy->required_flags;
}

/* Runs `work` with a temporary arena in `*inner`. Records the first failure in the edit set. */
static void run_in_arena(struct edit_search *search, struct arena *outer, struct arena **inner,
                         void (*work)(void *data))
{
    if (!(*inner = arena_create()))
        arena_fail(outer, "out of memory");
    const char *failure = copy_string(search, arena_try(*inner, work, search));
    arena_destroy(*inner);
    search->set->cost.failure = search->set->cost.failure ? search->set->cost.failure : failure;
}

static void run_iteration(void *data)
{
    struct edit_search *search = data;
    struct edit_set *set = search->set;
    search->snapshot = (struct source_snapshot){.input = set->input};
    array_each (file, &set->files)
        snapshot_add_file(search->text_arena, &search->snapshot, &file->source, file->edits, false);
    search->lowered = *snapshot_lower(search->text_arena, &search->snapshot);
    set->notes.count = 0;
    search->costs = (struct map){.arena = search->text_arena};
    search->is_first_run = true;
    search->is_token_exact = nullptr;
    const struct edit_strategy *first = search->strategy;
    do {
        search->needs_run_without_ranges = false;
        if (is_strategy_needed(search))
            run_in_arena(search, search->text_arena, &search->lowered.sources.arena, run_strategy);
        /* An edit that may depend on this build's ranges is legal if the passes find it without ranges. */
        if (search->needs_run_without_ranges)
            run_in_arena(search, search->text_arena, &search->lowered.sources.arena, run_strategy);
        if (!(search->changed && search->strategy->unrolls))
            search->strategy =
                strategies + (size_t)(search->strategy - strategies + 1) % COUNT_OF(strategies);
    } while (search->strategy != first && !search->changed && !set->cost.failure);
}

struct edit_set build_edit_set(struct arena *arena, const struct diff_input *input, struct map *uniform_names)
{
    struct edit_set set = {.input = input};
    struct edit_search search = {arena, &set, uniform_names, *input->options, .strategy = strategies};
    search.options.link = false;
    search.options.suggest = true;
    for (int count = 0; !count || (search.changed && !set.cost.failure); count++) {
        search.is_last = count == MAX_ITERATIONS || search.exhausted_runs >= MAX_EXHAUSTED_RUNS;
        search.changed = false;
        run_in_arena(&search, arena, &search.text_arena, run_iteration);
    }
    array_each (note, &search.self_check_notes)
        array_push(arena, &set.notes, *note);
    /* After a failure, the text is not known to compile with the latest edits. */
    for (size_t i = 0; set.cost.failure && i < set.suggestions.count; i++)
        set.suggestions.items[i].is_rejected = true;
    return set;
}
