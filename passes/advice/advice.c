#include "passes/advice/advice.h"

#include "passes/advice/adviser.h"
#include "passes/support/text.h"

#include <string.h>

static const struct rule rules[] = {
    {"discard-early-z", "a shader that can discard writes depth late, which weakens early depth tests",
     .remedy = "Keep the discard in a variant for the materials that need it, and draw those after the "
               "opaque ones or after a depth pre-pass. Without depth writes it costs nothing."},
    {"depth-write-early-z", "writing depth makes hidden fragments run the whole shader",
     .remedy = "Remove the write, or declare its direction with layout(depth_greater) or "
               "SV_DepthGreaterEqual, or their opposites."},
    {"storage-write-early-z", "a write to a buffer or image makes hidden fragments run the whole shader",
     .remedy = "If only visible fragments should write, declare layout(early_fragment_tests) in, or "
               "[earlydepthstencil]."},
    {"depth-read-early-z", "reading the fragment's depth disables early depth tests on this GPU",
     .remedy = "Pass the depth from the vertex shader in a varying."},
    {"manual-depth-test", "a depth test in the shader runs for every hidden fragment",
     .remedy = "Attach the depth texture read-only and let the hardware test against it."},
    {"pixel-interlock", "interlocks and raster-order views serialize overlapping fragments",
     .remedy = "Use blending, atomics or an order-independent method, or keep the critical section short and "
               "at the end."},
    {"divergent-uniform-index", "reads of constant memory with divergent indices are serialized",
     .remedy = "Keep the array in a storage buffer, a structured buffer or a texture."},
    {"divergent-table-index", "divergent indexing of a constant array is serialized or needs scratch memory",
     .remedy = "Keep the table in a texture or a buffer, pack it into an integer, or compute its entries."},
    {"raw-buffer", "an untyped buffer hides the alignment that wide loads need",
     .remedy = "Declare the record as a struct, and the buffer as a StructuredBuffer or an array of it."},
    {"bit-pack-fields", "flags and small integers in whole words waste bandwidth and shared memory",
     .remedy = "Pack them into one uint, and unpack with shifts and masks."},
    {"loose-uniforms", "setting each uniform outside a block takes a separate API call",
     .remedy = "Group those that change together into a uniform block, and update it with one call.",
     .flags = RULE_OPT_IN},
    {"register-pressure", "many live values lower occupancy, which exposes memory latency",
     .remedy = "Shorten live ranges, shrink local arrays, or split the shader."},
    {"special-function-in-loop", "square roots, divisions, exponentials and sines have low throughput",
     .remedy = "Precompute what depends only on the loop counter, update angles by a rotation and "
               "exponentials by a product, or approximate."},
    {"half-overflow", "mediump and half overflow above 65504",
     .remedy = "Declare the operands highp or float, or scale them down first."},
    {"half-conversions", "converting to and from half precision costs more here than it saves",
     .remedy = "Keep this arithmetic at full precision, or lower its inputs and users with it."},
    {"point-fetch", "filtering at texel centers has no effect, and is slower on wide formats",
     .remedy = "Use texelFetch or Load with the pixel's integer position, or a nearest sampler."},
    {"forced-level-zero", "sampling level 0 of a minified texture aliases and misses the cache",
     .remedy = "Let the sampler choose the level, or pass gradients.", .flags = RULE_OPT_IN},
    {"version-too-high", "a higher version than the code needs excludes older devices",
     .remedy = "Declare the lowest version that compiles the shader.", .flags = RULE_OPT_IN},
    {"wave-reduction", "a reduction through shared memory needs a barrier for each step",
     .remedy =
         "Reduce within each wave with subgroupAdd, WaveActiveSum or similar, and share one value per wave."},
    {"wave-atomic", "atomics on one address are serialized",
     .remedy = "Combine the values across the wave, and let one elected invocation do the atomic."},
    {"group-size", "thread groups fill the GPU best at 2 to 8 warps",
     .remedy = "Start from 64 to 256 invocations per group, and measure."},
    {"partial-wave", "the last wave of each group runs with idle lanes",
     .remedy = "Make the group size a multiple of the wave size."},
    {"swizzle-groups", "groups that launch in row-major order evict the texels that the next row needs",
     .remedy = "Remap the group ID so that groups run in tiles or narrow columns."},
    {"early-exit-groups", "when most small groups exit at once, launching them is the bottleneck",
     .remedy = "Use larger groups, or list the remaining work and dispatch it indirectly."},
    {"specialize-group-size", "the best group size differs between GPUs",
     .remedy = "Declare it with local_size_x_id, and choose it when the pipeline is created.",
     .flags = RULE_OPT_IN},
    {"pixel-to-compute", "pixels retire in order, so a few slow ones stall a full-screen pass",
     .remedy = "Run the pass as a compute shader."},
    {"geometry-output-size", "every primitive reserves memory for the maximum output",
     .remedy = "Lower max_vertices, emit fewer components, or use instancing."},
    {"geometry-vertex-work", "a geometry shader repeats per-vertex work for each primitive of the vertex",
     .remedy = "Move that work to the vertex shader."},
    {"geometry-passthrough", "a geometry shader that copies its primitive can use a fast path",
     .remedy = "Use GL_NV_geometry_shader_passthrough or NVAPI's fast geometry shader, or set the layer and "
               "viewport in the vertex shader."},
    {"mesh-shader", "geometry and tessellation stages pass their output through fixed-function queues",
     .remedy = "Where mesh shaders exist, generate and cull the primitives in one.", .flags = RULE_OPT_IN},
};

static const struct rule *find_rule(const struct adviser *adviser, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!strcmp(rules[i].name, name))
            return &rules[i];
    arena_fail(adviser->program->arena, "unknown advice rule '%s'", name);
}

/* Adds the key made of `rule`, `subject` and `line` to `seen`. Returns whether it is new. */
static bool mark_seen(struct adviser *adviser, const struct rule *rule, const void *subject, uint32_t line)
{
    size_t count = adviser->seen.count;
    uintptr_t key[] = {(uintptr_t)rule, (uintptr_t)subject, line};
    map_get_slot(&adviser->seen, key, sizeof key);
    return adviser->seen.count > count;
}

bool mark_variable(struct adviser *adviser, const char *name, const ir_variable *variable)
{
    return mark_seen(adviser, find_rule(adviser, name), variable, 0);
}

void report_advice(struct adviser *adviser, const char *name, const ir_value *value, const char *format, ...)
{
    const struct rule *rule = find_rule(adviser, name);
    struct ir_source_location location = value ? value->source_location : (struct ir_source_location){};
    if (!is_rule_enabled(adviser->program, rule) || !mark_seen(adviser, rule, location.file, location.line))
        return;
    struct text message = {.arena = adviser->program->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    text_printf(&message, ": %s", rule->reason);
    struct finding finding = {FINDING_ADVICE, rule, .source_location = location,
                              .message = text_get_string(&message)};
    program_report(adviser->program, adviser->module, finding);
}

static bool run_advice(struct program *program, ir_module *module)
{
    struct adviser adviser = {program, module, program->options->target, .seen = {.arena = program->arena}};
    trace_sources(&adviser);
    check_early_z(&adviser);
    check_buffers(&adviser);
    check_arithmetic(&adviser);
    check_textures(&adviser);
    check_version(&adviser);
    check_compute(&adviser);
    check_geometry(&adviser);
    return false;
}

const struct pass advice_pass = {"advice", .run_stage = run_advice, .rules = rules,
                                 .rule_count = COUNT_OF(rules)};
