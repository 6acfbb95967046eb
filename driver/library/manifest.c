/* The public manifest functions: derived uniforms and vertex repacking. They use no third-party compiler, so
 * they run in the caller's process. */
#include "driver/backend/host/manifest.h"
#include "driver/backend/host/host.h"
#include "driver/backend/vertex/vertex.h"
#include "driver/library/wire.h"
#include "driver/support/os.h"

#include <stdlib.h>

static_assert((int)SHADERHONE_SNORM10 == FORMAT_SNORM10 && FORMAT_COUNT == FORMAT_SNORM10 + 1,
              "the public formats are the internal ones, in their order");

union uniform_word {
    float f;
    uint32_t u;
};

struct shaderhone_manifest {
    struct arena *arena;
    shaderhone_file file;             /* only while it is being opened */
    struct host_evaluator *evaluator; /* null if the manifest is invalid */
    const struct vertex_layout *layout;
    shaderhone_uniform *derived;
    union uniform_word *words;
    char error[512];
};

struct repack_request {
    struct arena *arena;
    const struct vertex_layout *layout;
    enum vertex_step step;
    const shaderhone_stream *streams;
    size_t stream_count, count;
    void *out;
};

struct eval_request {
    struct arena *arena;
    const shaderhone_file *manifest, *values;
    shaderhone_result result;
};

static shaderhone_uniform convert_uniform(const struct host_uniform *uniform)
{
    static const shaderhone_scalar types[] = {[IR_FLOAT] = SHADERHONE_FLOAT,
                                              [IR_INT] = SHADERHONE_INT,
                                              [IR_UINT] = SHADERHONE_UINT,
                                              [IR_BOOL] = SHADERHONE_BOOL};
    return (shaderhone_uniform){
        .name = uniform->name, .type = types[uniform->kind], .count = uniform->components};
}

static void load_manifest(void *data)
{
    shaderhone_manifest *manifest = data;
    struct arena *arena = manifest->arena;
    struct host_evaluator *evaluator = host_load_manifest(arena, manifest->file.data, manifest->file.size);
    manifest->layout =
        vertex_read_layout(arena, parse_manifest(arena, manifest->file.data, manifest->file.size));
    size_t word_count = 0;
    array_each (output, &evaluator->outputs)
        word_count += output->components;
    union uniform_word *next = manifest->words = arena_new(arena, union uniform_word, word_count);
    manifest->derived = arena_new(arena, shaderhone_uniform, evaluator->outputs.count);
    for (size_t i = 0; i < evaluator->outputs.count; next += manifest->derived[i++].count) {
        manifest->derived[i] = convert_uniform(&evaluator->outputs.items[i]);
        manifest->derived[i].data = next;
    }
    manifest->evaluator = evaluator;
}

/* Stores `failure` as the manifest's error. Returns true if it is null. */
static bool store_error(shaderhone_manifest *manifest, const char *failure)
{
    snprintf(manifest->error, sizeof manifest->error, "%s", failure ? failure : "");
    return !failure;
}

shaderhone_manifest *shaderhone_manifest_open(const char *data, size_t size)
{
    shaderhone_manifest *manifest = calloc(1, sizeof *manifest);
    if (!manifest || !(manifest->arena = arena_create())) {
        free(manifest);
        return nullptr;
    }
    manifest->file = (shaderhone_file){.data = data ? data : "", .size = data ? size : 0};
    store_error(manifest, os_try_in_default_env(manifest->arena, load_manifest, manifest));
    return manifest;
}

void shaderhone_manifest_close(shaderhone_manifest *manifest)
{
    if (manifest)
        arena_destroy(manifest->arena);
    free(manifest);
}

const char *shaderhone_manifest_error(const shaderhone_manifest *manifest)
{
    return *manifest->error ? manifest->error : nullptr;
}

bool shaderhone_manifest_input_at(const shaderhone_manifest *manifest, size_t index,
                                  shaderhone_uniform *input)
{
    if (!manifest->evaluator || index >= manifest->evaluator->inputs.count)
        return false;
    *input = convert_uniform(&manifest->evaluator->inputs.items[index]);
    return true;
}

bool shaderhone_manifest_set(shaderhone_manifest *manifest, const char *name, const double *numbers,
                             size_t count)
{
    if (!manifest->evaluator)
        return false;
    enum host_set_status status = host_set_input(manifest->evaluator, name, numbers, count);
    *manifest->error = '\0';
    if (status == HOST_WRONG_COUNT)
        snprintf(manifest->error, sizeof manifest->error, "%s does not take %zu numbers", name, count);
    else if (status == HOST_OUT_OF_RANGE)
        snprintf(manifest->error, sizeof manifest->error, "a number does not fit the type of %s", name);
    return !*manifest->error;
}

size_t shaderhone_manifest_evaluate(shaderhone_manifest *manifest, const shaderhone_uniform **derived)
{
    *derived = manifest->derived;
    if (!manifest->evaluator)
        return 0;
    host_run(manifest->evaluator->machine);
    union uniform_word *next = manifest->words;
    array_each (output, &manifest->evaluator->outputs)
        for (unsigned component = 0; component < output->components; component++)
            *next++ = output->kind == IR_FLOAT
                          ? (union uniform_word){.f = (float)output->value[component].f}
                          : (union uniform_word){.u = (uint32_t)output->value[component].i};
    return manifest->evaluator->outputs.count;
}

size_t shaderhone_manifest_stride(const shaderhone_manifest *manifest, bool per_instance)
{
    return manifest->layout ? manifest->layout->strides[per_instance ? STEP_INSTANCE : STEP_VERTEX] : 0;
}

static struct vertex_stream convert_stream(const struct repack_request *request,
                                           const shaderhone_stream *stream)
{
    if (!stream->name || (unsigned)stream->format >= FORMAT_COUNT || stream->components - 1 > 3)
        arena_fail(request->arena, "a stream needs a name, a known format and one to four components");
    unsigned bits = vertex_formats[stream->format].bits;
    size_t element_size = bits == 10 ? 4 : bits / 8 * stream->components,
           stride = stream->stride ? stream->stride : element_size;
    /* A stream of the other step rate is never read: the layout either ignores it or rejects it. */
    bool is_read = request->count && (stream->divisor != 0) == (request->step == STEP_INSTANCE);
    if (is_read && (!stream->data || stream->size < element_size ||
                    (stream->size - element_size) / stride < request->count - 1))
        arena_fail(request->arena, "the stream %s has fewer than %zu elements", stream->name, request->count);
    return (struct vertex_stream){stream->name,       stream->data,
                                  stream->stride,     (enum vertex_format)stream->format,
                                  stream->components, stream->divisor};
}

static void repack_streams(void *data)
{
    const struct repack_request *request = data;
    struct arena *arena = request->arena;
    if (!request->layout)
        arena_fail(arena, "the manifest has no vertex layout; --pack-attributes creates one");
    struct vertex_stream *streams = arena_new(arena, struct vertex_stream, request->stream_count);
    for (size_t i = 0; i < request->stream_count; i++)
        streams[i] = convert_stream(request, &request->streams[i]);
    vertex_repack_buffer(arena, request->layout, request->step, streams, request->stream_count,
                         request->count, request->out);
}

bool shaderhone_manifest_repack(shaderhone_manifest *manifest, bool per_instance,
                                const shaderhone_stream *streams, size_t num_streams, size_t count, void *out)
{
    if (!manifest->evaluator)
        return false;
    enum vertex_step step = per_instance ? STEP_INSTANCE : STEP_VERTEX;
    struct repack_request request = {
        arena_create(), manifest->layout, step, streams, num_streams, count, out};
    const char *failure =
        request.arena ? os_try_in_default_env(request.arena, repack_streams, &request) : "out of memory";
    bool succeeded = store_error(manifest, failure);
    arena_destroy(request.arena);
    return succeeded;
}

static void evaluate_text(void *data)
{
    struct eval_request *request = data;
    struct arena *arena = request->arena;
    const shaderhone_file *values = request->values;
    struct host_evaluator *evaluator =
        host_load_manifest(arena, request->manifest->data, request->manifest->size);
    struct host_evaluation outcome = host_evaluate_text(arena, evaluator, values->data, values->size);
    ARRAY(shaderhone_message) messages = {};
    array_each (message, &outcome.messages)
        array_push(arena, &messages,
                   (shaderhone_message){message->is_error ? SHADERHONE_ERROR : SHADERHONE_WARNING,
                                        values->name, message->line, message->text, "values"});
    request->result.messages = messages.items;
    request->result.num_messages = messages.count;
    if (!outcome.text)
        return;
    shaderhone_output output = {SHADERHONE_OUTPUT_VALUES, values->name, outcome.text, strlen(outcome.text)};
    request->result.outputs = arena_copy(arena, &output, sizeof output);
    request->result.num_outputs = 1;
    request->result.status = SHADERHONE_OK;
}

shaderhone_result *shaderhone_eval(const shaderhone_file *manifest, const shaderhone_file *values)
{
    shaderhone_result failed = {.status = SHADERHONE_FAILED, .command = SHADERHONE_EVAL, .target = "generic"};
    struct eval_request request = {arena_create(), manifest, values, failed};
    if (!request.arena)
        return nullptr;
    shaderhone_message error = {.file = manifest->name, .rule = "manifest"};
    error.text = os_try_in_default_env(request.arena, evaluate_text, &request);
    if (error.text) {
        request.result.messages = &error;
        request.result.num_messages = 1;
    }
    shaderhone_result *result = wire_clone(WIRE_RESULT, &request.result);
    arena_destroy(request.arena);
    return result;
}

bool shaderhone_is_host_file(const char *data, size_t size)
{
    return host_file_is_generated(data, size);
}
