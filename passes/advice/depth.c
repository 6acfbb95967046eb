/* Advice on code that prevents early depth tests. */
#include "passes/advice/adviser.h"

static bool writes_storage(const ir_value *value)
{
    const ir_variable *variable = value->op == IR_STORE ? ir_get_variable(value) : nullptr;
    return is_atomic(value) || (variable && ir_is_storage_buffer(variable)) ||
           (value->op == IR_TEXTURE && value->texture.kind == IR_IMAGE_WRITE);
}

/* Returns whether `test` compares the fragment's depth with a texel at the same pixel. */
static bool compares_depths(const struct adviser *adviser, const ir_value *test, unsigned depth)
{
    if (test->op == IR_NOT || test->op == IR_AND || test->op == IR_OR) {
        for (unsigned i = 0; i < test->operand_count && depth; i++)
            if (compares_depths(adviser, test->operands[i], depth - 1))
                return true;
    }
    if (!ir_has_trait(test, IR_TRAIT_ORDERING))
        return false;
    unsigned sources = get_sources(adviser, test);
    return sources & FROM_DEPTH && sources & FROM_FETCH && sources & FROM_PIXEL;
}

void check_early_z(struct adviser *adviser)
{
    const ir_module *module = adviser->module;
    if (module->stage != STAGE_FRAGMENT)
        return;
    bool early = ir_find_execution_mode(module, SpvExecutionModeEarlyFragmentTests);
    bool conservative = ir_find_execution_mode(module, SpvExecutionModeDepthGreater) ||
                        ir_find_execution_mode(module, SpvExecutionModeDepthLess) ||
                        ir_find_execution_mode(module, SpvExecutionModeDepthUnchanged);
    /* A full-screen pass has no hidden fragments. One discard or store costs as much as many. */
    bool full_screen = is_full_screen_pass(adviser);
    bool skip_discards = early || full_screen, skip_stores = early;

    if (module->dialect.api == API_DIRECT3D &&
        ir_find_execution_mode(module, SpvExecutionModePixelInterlockOrderedEXT))
        report_advice(adviser, "pixel-interlock", nullptr, "the shader declares a raster-order view");

    ir_each (value, module) {
        bool discards = value->op == IR_KILL || is_opaque(value, SpvOpDemoteToHelperInvocation);
        const ir_value *guard = value->block ? value->block->owner : nullptr;
        if (discards && guard && guard->op == IR_IF && compares_depths(adviser, guard->operands[0], 3)) {
            report_advice(adviser, "manual-depth-test", value,
                          "this discard compares the fragment's depth with a texture");
        } else if (discards && !skip_discards) {
            report_advice(adviser, "discard-early-z", value, "the fragment may be discarded");
            skip_discards = true;
        } else if (writes_storage(value) && !skip_stores) {
            report_advice(adviser, "storage-write-early-z", value, "the fragment shader writes memory");
            skip_stores = true;
        } else if (is_opaque(value, SpvOpBeginInvocationInterlockEXT)) {
            report_advice(adviser, "pixel-interlock", value, "a critical section begins here");
        } else if (get_builtin(value) == SpvBuiltInFragDepth && value->op == IR_STORE) {
            if (!early && !conservative && !full_screen)
                report_advice(adviser, "depth-write-early-z", value, "the shader sets the fragment's depth");
        } else if (get_builtin(value) == SpvBuiltInFragCoord && get_sources(adviser, value) & FROM_DEPTH &&
                   adviser->target->depth_disables_early_z) {
            report_advice(adviser, "depth-read-early-z", value,
                          "the shader reads its depth, and the target is %s", adviser->target->name);
        }
    }
}
