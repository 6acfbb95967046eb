/* Advice on geometry and tessellation stages. */
#include "passes/advice/adviser.h"

#include "passes/analysis/cost.h"

#include <string.h>

enum { MAX_OUTPUT_SCALARS = 128, MIN_VERTEX_WORK = 24 };

static bool is_vertex_read(const ir_value *value)
{
    return is_access(value, IR_READ, SpvStorageClassInput) &&
           ir_get_variable(value)->type->kind == IR_ARRAY && value->operands[0]->operand_count;
}

static unsigned count_output_scalars(const struct adviser *adviser)
{
    struct map seen = {.arena = adviser->program->arena};
    unsigned scalars = 0;
    ir_each (value, adviser->module) {
        if (!is_access(value, IR_STORE, SpvStorageClassOutput))
            continue;
        const char *name = ir_get_address_name(adviser->module, value->operands[0]);
        size_t count = seen.count;
        map_get_slot(&seen, name, strlen(name));
        scalars += seen.count > count ? value->operands[1]->type->components : 0;
    }
    return scalars;
}

/* Finds arithmetic on uniforms and the inputs of one vertex, which the vertex shader could do. */
static void check_vertex_work(struct adviser *adviser)
{
    ir_module *module = adviser->module;
    const ir_value **vertex_indices = arena_new(module->arena, const ir_value *, module->value_count);
    double work = 0;
    ir_value *costliest = nullptr;
    ir_each (value, module) {
        const ir_value *vertex = nullptr;
        bool one_vertex = ir_has_trait(value, IR_TRAIT_PURE) && value->op != IR_ADDRESS;
        for (unsigned i = 0; i < value->operand_count; i++) {
            const ir_value *other = vertex_indices[value->operands[i]->id];
            one_vertex &=
                other ? !vertex || vertex == other : get_uniformity(value->operands[i]) <= UNIFORMITY_DRAW;
            vertex = other ? other : vertex;
        }
        if (is_vertex_read(value)) {
            vertex_indices[value->id] = value->operands[0]->operands[0];
        } else if (one_vertex && vertex) {
            vertex_indices[value->id] = vertex;
            double cost = get_value_cost(adviser->target, value);
            work += cost * value->block->frequency;
            if (!costliest || cost > get_value_cost(adviser->target, costliest))
                costliest = value;
        }
    }
    if (work >= MIN_VERTEX_WORK)
        report_advice(adviser, "geometry-vertex-work", costliest,
                      "about %.0f operations depend on one input vertex each", work);
}

static bool is_passthrough(const ir_module *module, unsigned vertices)
{
    /* Input and output primitives, by vertex count less one. */
    static const SpvExecutionMode modes[][2] = {
        {SpvExecutionModeInputPoints, SpvExecutionModeOutputPoints},
        {SpvExecutionModeInputLines, SpvExecutionModeOutputLineStrip},
        {SpvExecutionModeTriangles, SpvExecutionModeOutputTriangleStrip}};
    const uint32_t *invocations = ir_find_execution_mode(module, SpvExecutionModeInvocations);
    if (vertices < 1 || vertices > 3 || !ir_find_execution_mode(module, modes[vertices - 1][0]) ||
        !ir_find_execution_mode(module, modes[vertices - 1][1]) || (invocations && invocations[0] > 1))
        return false;
    bool emits = false;
    ir_each (value, module) {
        emits |= is_opaque(value, SpvOpEmitVertex);
        int64_t builtin = get_builtin(value);
        if (is_access(value, IR_STORE, SpvStorageClassOutput) && !is_vertex_read(value->operands[1]) &&
            builtin != SpvBuiltInLayer && builtin != SpvBuiltInViewportIndex &&
            builtin != SpvBuiltInPrimitiveId)
            return false;
    }
    return emits;
}

void check_geometry(struct adviser *adviser)
{
    ir_module *module = adviser->module;
    const uint32_t *vertices = ir_find_execution_mode(module, SpvExecutionModeOutputVertices);
    bool modern = module->dialect.api == API_VULKAN || dialect_has_version(&module->dialect, 450, 320, 50);
    if (module->stage == STAGE_TESS_EVALUATION && modern)
        report_advice(adviser, "mesh-shader", nullptr, "the program tessellates");
    if (module->stage != STAGE_GEOMETRY || !vertices)
        return;

    unsigned scalars = count_output_scalars(adviser);
    if (scalars * vertices[0] > MAX_OUTPUT_SCALARS)
        report_advice(adviser, "geometry-output-size", nullptr,
                      "each invocation emits up to %u vertices of %u scalars", vertices[0], scalars);
    if (!ir_find_execution_mode(module, SpvExecutionModeInputPoints))
        check_vertex_work(adviser);
    if (is_passthrough(module, vertices[0]))
        report_advice(adviser, "geometry-passthrough", nullptr, "every vertex is emitted unchanged");
    else if (modern)
        report_advice(adviser, "mesh-shader", nullptr, "the geometry shader builds primitives");
}
