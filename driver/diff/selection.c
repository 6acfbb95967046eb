/* Compiles snapshots of a shader, and selects the proposals that are correct and profitable. */
#include "driver/diff/selection.h"

#include "driver/frontend/source/resolve.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/verify/self_check.h"

#include <math.h>
#include <stdlib.h>

/* Each evaluation compiles the whole shader, so their number is limited by its size. */
enum { TOKEN_BUDGET = 400000, MIN_EVALUATIONS = 8, MIN_CHECKS = 2 };

void snapshot_add_file(struct arena *arena, struct source_snapshot *snapshot, const struct source_file *file,
                       text_edit_array edits, bool uses_check_text)
{
    struct text text = {.arena = arena};
    text_edits_apply(&text, file->text, 0, file->size, edits, uses_check_text);
    array_push(arena, &snapshot->files, (struct raw_file){file->raw.name, text_get_string(&text), text.size});
}

static bool include_from_snapshot(void *data, const char *name, const char *includer, bool system,
                                  struct raw_file *found)
{
    struct source_snapshot *snapshot = data;
    const struct preprocess_options *options = &snapshot->input->request.preprocess;
    if (!options->include || !options->include(options->include_data, name, includer, system, found))
        return false;
    array_each (file, &snapshot->files)
        if (!strcmp(file->name, found->name))
            *found = *file;
    return true;
}

struct lowered *snapshot_lower(struct arena *arena, struct source_snapshot *snapshot)
{
    struct lower_request request = snapshot->input->request;
    request.file = snapshot->files.count ? snapshot->files.items[0] : request.file;
    request.preprocess.include = include_from_snapshot;
    request.preprocess.include_data = snapshot;
    struct lowered *lowered = snapshot->input->lower(arena, &request);
    if (!lowered->words)
        arena_fail(arena, "%s", lowered->cause ? lowered->cause : "it does not compile");
    return lowered;
}

const struct lowered *snapshot_inline_includes(struct source_snapshot *snapshot,
                                               const struct lowered *lowered)
{
    struct text text = {.arena = lowered->sources.arena};
    struct preprocess_options options = {.include = include_from_snapshot, .include_data = snapshot};
    if (!resolve_source(&text, lowered, &options, 0))
        return lowered;
    struct source_snapshot inlined = {.input = snapshot->input};
    array_push(
        text.arena, &inlined.files,
        (struct raw_file){lowered->sources.files.items[0].raw.name, text_get_string(&text), text.size});
    return snapshot_lower(text.arena, arena_copy(text.arena, &inlined, sizeof inlined));
}

ir_module *read_lowered_module(const struct lowered *lowered, struct ir_types *types, bool trace)
{
    struct ir_read_options options = {.dialect = lowered->dialect, .types = types, .trace = trace};
    options.dialect.fixed_output = false;
    return ir_read(lowered->sources.arena, lowered->words, lowered->word_count, &options);
}

struct snapshot_evaluation {
    struct arena *arena;
    struct source_snapshot *snapshot;
    const struct proposer *original; /* to compare with, or null */
    double cost;
};

static bool preserves_results(const struct snapshot_evaluation *evaluation, ir_module *edited)
{
    struct lowered lowered = *evaluation->original->lowered;
    lowered.sources.arena = evaluation->arena;
    ir_module *original = read_lowered_module(&lowered, edited->types, true);
    refresh_module(original);
    struct pass_options options = *evaluation->snapshot->input->options;
    options.link = false;
    struct program program = {.arena = evaluation->arena, .options = &options, .name = ""};
    program.stages[edited->stage] = (struct program_stage){edited, .original = original};
    return (evaluation->original->adds_functions || are_variables_preserved(&options, original, edited)) &&
           !self_check_program(&program);
}

static void run_evaluation(void *data)
{
    struct snapshot_evaluation *evaluation = data;
    const struct proposer *original = evaluation->original;
    ir_module *module = read_lowered_module(snapshot_lower(evaluation->arena, evaluation->snapshot), nullptr,
                                            original != nullptr);
    if (original && original->lowers_precision && !are_qualifiers_allowed(original->trace, module))
        return;
    refresh_module(module);
    if (!original || preserves_results(evaluation, module))
        evaluation->cost = get_module_cost(evaluation->snapshot->input->options->target, module).total;
}

double snapshot_evaluate(struct source_snapshot *snapshot, const struct proposer *original)
{
    struct snapshot_evaluation evaluation = {arena_create(), snapshot, original, INFINITY};
    if (evaluation.arena)
        arena_try(evaluation.arena, run_evaluation, &evaluation);
    arena_destroy(evaluation.arena);
    return evaluation.cost;
}

text_edit_array *collect_accepted_edits(struct arena *arena, struct proposer *proposer)
{
    size_t file_count = proposer->lowered->sources.files.count;
    text_edit_array *by_file = arena_new(arena, text_edit_array, file_count);
    bool *is_collected = arena_new(arena, bool, proposer->next_serial);
    array_each (proposal, &proposer->proposals)
        for (size_t i = 0; proposal->accepted && i < proposal->edits.count; i++) {
            struct text_edit edit = *proposal->edits.items[i];
            edit.group = proposal->group;
            if (!is_collected[edit.serial])
                array_push(arena, &by_file[edit.file], edit);
            is_collected[edit.serial] = true;
        }
    for (size_t file = 0; file < file_count; file++)
        text_edits_sort(&by_file[file]);
    return by_file;
}

struct proposal_selector {
    struct proposer *proposer;
    const struct diff_input *input;
    struct map *costs;
    double unedited_cost;
    size_t max_evaluations, checks_left;

    struct arena *scratch;
    bool verifies;
    double cost;
};

static void compile_selection(void *data)
{
    struct proposal_selector *selector = data;
    const struct lowered *lowered = selector->proposer->lowered;
    const text_edit_array *by_file = collect_accepted_edits(selector->scratch, selector->proposer);
    struct source_snapshot snapshot = {.input = selector->input};
    struct text key = {.arena = selector->scratch};
    for (size_t i = 0; i < lowered->sources.files.count; i++) {
        snapshot_add_file(selector->scratch, &snapshot, &lowered->sources.files.items[i], by_file[i],
                          selector->verifies);
        array_each (edit, &by_file[i])
            text_printf(&key, "%zu %u %u %zu %s", i, edit->start, edit->end, strlen(edit->text), edit->text);
    }
    const double *cached =
        key.size ? map_get(selector->costs, key.bytes, key.size) : &selector->unedited_cost;
    if (selector->verifies) {
        selector->cost = snapshot_evaluate(&snapshot, selector->proposer);
    } else if (cached) {
        selector->cost = *cached;
    } else {
        selector->cost = snapshot_evaluate(&snapshot, nullptr);
        *map_get_slot(selector->costs, key.bytes, key.size) =
            arena_copy(selector->costs->arena, &selector->cost, sizeof selector->cost);
    }
    array_each (proposal, &selector->proposer->proposals)
        selector->cost -= proposal->accepted ? proposal->external_saving : 0;
}

/* Returns the cost with the accepted proposals applied. It is infinite if the text does not compile or, if
 * `verifies`, its results differ. */
static double evaluate_selection(struct proposal_selector *selector, bool verifies)
{
    selector->cost = INFINITY;
    selector->verifies = verifies;
    selector->scratch = arena_create();
    if (selector->scratch)
        arena_try(selector->scratch, compile_selection, selector);
    arena_destroy(selector->scratch);
    return selector->cost;
}

static void set_accepted(struct edit_proposal *proposals, size_t count, bool accepted)
{
    for (size_t i = 0; i < count; i++)
        proposals[i].accepted = accepted;
}

/* Accepts those of `proposals` that preserve the results. Bisects to find the incorrect ones. */
static void bisect_proposals(struct proposal_selector *selector, struct edit_proposal *proposals,
                             size_t count)
{
    selector->proposer->ran_out_of_checks |= count && !selector->checks_left;
    if (!count || !selector->checks_left)
        return;
    selector->checks_left--;
    set_accepted(proposals, count, true);
    if (isfinite(evaluate_selection(selector, true)))
        return;
    set_accepted(proposals, count, false);
    if (count > 1) {
        bisect_proposals(selector, proposals, count / 2);
        bisect_proposals(selector, proposals + count / 2, count - count / 2);
    }
}

/* An edit that lengthens the code must save more. */
static double get_required_saving(const struct edit_proposal *proposal)
{
    enum { CHARACTERS_PER_COST_UNIT = 50 };
    double growth = 0;
    array_each (edit, &proposal->edits)
        growth += (*edit)->check_text ? 0 : (double)text_edit_get_growth(*edit);
    return MAX(MIN_SAVING, growth / CHARACTERS_PER_COST_UNIT);
}

/* Rejects `batch` unless the cost rises enough without it; that rise is its saving. Returns the new cost. */
static double evaluate_batch(struct proposal_selector *selector, struct edit_proposal **batch, size_t count,
                             double cost)
{
    double required = 0, expected = 0;
    for (size_t i = 0; i < count; i++) {
        batch[i]->accepted = false;
        required += get_required_saving(batch[i]);
        expected += batch[i]->saving;
    }
    double cost_without = evaluate_selection(selector, false);
    bool is_profitable = cost_without - cost >= required;
    for (size_t i = 0; i < count; i++) {
        batch[i]->accepted = is_profitable;
        batch[i]->saving *= isfinite(cost_without) ? (cost_without - cost) / expected : 1;
    }
    return is_profitable ? cost : cost_without;
}

static int compare_proposals(const void *left, const void *right)
{
    const struct edit_proposal *a = *(struct edit_proposal *const *)left,
                               *b = *(struct edit_proposal *const *)right;
    int order = strcmp(a->finding->rule->name, b->finding->rule->name);
    if (order || a->saving != b->saving)
        return order ? order : a->saving < b->saving ? -1 : 1;
    return (a < b) - (a > b);
}

/* Evaluates each proposal alone if the budget allows, else in batches of one rule and similar savings. */
static double prune_proposals(struct proposal_selector *selector)
{
    struct proposer *proposer = selector->proposer;
    double cost = evaluate_selection(selector, false);
    ARRAY(struct edit_proposal *) accepted = {};
    for (size_t i = proposer->proposals.count; isfinite(cost) && i--;) {
        struct edit_proposal *proposal = &proposer->proposals.items[i];
        proposal->saving = MAX(proposal->finding->saving, MIN_SAVING);
        if (proposal->accepted)
            array_push(proposer->arena, &accepted, proposal);
    }
    bool is_batched = accepted.count > selector->max_evaluations;
    if (is_batched)
        qsort((void *)accepted.items, accepted.count, sizeof *accepted.items, compare_proposals);
    for (size_t first = 0, end = 1, batches = 1; first < accepted.count; first = end++, batches++) {
        while (is_batched && end < accepted.count &&
               (batches == selector->max_evaluations ||
                (accepted.items[end]->finding->rule == accepted.items[first]->finding->rule &&
                 accepted.items[end]->saving <= 2 * accepted.items[first]->saving)))
            end++;
        cost = evaluate_batch(selector, accepted.items + first, end - first, cost);
    }
    return cost;
}

/* Scales the savings to sum to `saving`. They may overlap, as when two edits remove the same normalize. */
static void scale_savings(struct proposer *proposer, double saving)
{
    double sum = 0;
    array_each (proposal, &proposer->proposals)
        sum += proposal->accepted ? proposal->saving : 0;
    array_each (proposal, &proposer->proposals)
        proposal->saving *= saving / sum;
}

/* Verifies the accepted proposals with their dead locals removed, or failing that with them kept. */
static bool verify_selection(struct proposal_selector *selector)
{
    struct proposer *proposer = selector->proposer;
    size_t size = proposer->proposals.count * sizeof *proposer->proposals.items;
    const struct edit_proposal *saved = arena_copy(proposer->arena, proposer->proposals.items, size);
    for (int removes_locals = 1; removes_locals >= 0; removes_locals--) {
        uint32_t next_serial = proposer->next_serial;
        finish_proposals(proposer, removes_locals);
        if (isfinite(evaluate_selection(selector, true)))
            return true;
        memcpy(proposer->proposals.items, saved, size);
        removes_locals &= next_serial != proposer->next_serial;
    }
    return false;
}

bool select_proposals(struct proposer *proposer, const struct diff_input *input, struct map *costs,
                      double cost)
{
    size_t size = proposer->lowered->unit.tokens.count + proposer->module->origins.count;
    size_t budget = TOKEN_BUDGET / size;
    struct proposal_selector selector = {
        proposer, input, costs, cost, MAX(budget, MIN_EVALUATIONS), .checks_left = MAX(budget, MIN_CHECKS)};
    struct edit_proposal *proposals = proposer->proposals.items;
    size_t count = proposer->proposals.count;
    /* Nearly all proposals are correct, so bisect only if the first attempt fails. */
    for (int bisects = 0; count && bisects < 2; bisects++) {
        set_accepted(proposals, count, !bisects);
        if (bisects)
            bisect_proposals(&selector, proposals, count);
        double new_cost = prune_proposals(&selector);
        if (isfinite(new_cost) && new_cost > cost - MIN_SAVING)
            break;
        if (isfinite(new_cost) && verify_selection(&selector)) {
            scale_savings(proposer, cost - new_cost);
            return true;
        }
    }
    set_accepted(proposals, count, false);
    return false;
}
