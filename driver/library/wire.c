#include "driver/library/wire.h"

#include "driver/support/os.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { ALIGNMENT = 16, MAX_BLOCK_SIZE = 1 << 30 };

enum wire_pointer_kind {
    POINTER_END,
    POINTER_STRING,
    POINTER_STRINGS, /* terminated by null */
    POINTER_ARRAY,   /* the next field is its length */
    POINTER_OPTIONS, /* an embedded shaderhone_options; the option table lists its pointers */
};

struct wire_pointer {
    enum wire_pointer_kind kind;
    size_t offset;
    const struct wire_layout *item;
};

/* The pointer fields of a struct. Other fields are copied verbatim. */
struct wire_layout {
    size_t size;
    struct wire_pointer pointers[16];
};

// clang-format off
#define STRING(type, field) {POINTER_STRING, offsetof(type, field), nullptr}
#define ITEMS(type, field, layout) {POINTER_ARRAY, offsetof(type, field), &(layout)}

static const struct wire_layout byte_layout = {.size = 1};
static const struct wire_layout string_layout = {sizeof(char *), {{POINTER_STRING, 0, nullptr}}};
static const struct wire_layout progress_layout = {.size = sizeof(struct wire_progress)};
static const struct wire_layout file_layout = {sizeof(shaderhone_file), {
    STRING(shaderhone_file, name), ITEMS(shaderhone_file, data, byte_layout)}};
static const struct wire_layout source_layout = {sizeof(shaderhone_source), {
    STRING(shaderhone_source, name), ITEMS(shaderhone_source, data, byte_layout),
    STRING(shaderhone_source, entry)}};
static const struct wire_layout request_layout = {sizeof(struct wire_request), {
    ITEMS(struct wire_request, sources, source_layout), {POINTER_OPTIONS, offsetof(struct wire_request, options), nullptr},
    STRING(struct wire_request, previous_failure), STRING(struct wire_request, capture_path),
    STRING(struct wire_request, capture.url), {POINTER_STRINGS, offsetof(struct wire_request, capture.command), nullptr},
    STRING(struct wire_request, capture.browser), ITEMS(struct wire_request, files, file_layout),
    ITEMS(struct wire_request, after.sources, source_layout), ITEMS(struct wire_request, after.manifests, file_layout),
    STRING(struct wire_request, measure.uniforms.name), ITEMS(struct wire_request, measure.uniforms.data, byte_layout)}};
static const struct wire_layout output_layout = {sizeof(shaderhone_output), {
    STRING(shaderhone_output, name), ITEMS(shaderhone_output, data, byte_layout)}};
static const struct wire_layout message_layout = {sizeof(shaderhone_message), {
    STRING(shaderhone_message, file), STRING(shaderhone_message, text), STRING(shaderhone_message, rule)}};
static const struct wire_layout edit_layout = {sizeof(shaderhone_edit), {
    STRING(shaderhone_edit, file), STRING(shaderhone_edit, replacement)}};
static const struct wire_layout finding_layout = {sizeof(shaderhone_finding), {
    STRING(shaderhone_finding, rule), STRING(shaderhone_finding, file), STRING(shaderhone_finding, reason),
    STRING(shaderhone_finding, remedy), STRING(shaderhone_finding, before), STRING(shaderhone_finding, after),
    STRING(shaderhone_finding, waits_for), ITEMS(shaderhone_finding, edits, edit_layout)}};
static const struct wire_layout shader_layout = {sizeof(shaderhone_shader), {
    STRING(shaderhone_shader, name), STRING(shaderhone_shader, entry)}};
static const struct wire_layout location_layout = {sizeof(shaderhone_place), {STRING(shaderhone_place, file)}};
static const struct wire_layout frame_layout = {.size = sizeof(shaderhone_frame)};
static const struct wire_layout program_layout = {sizeof(shaderhone_program), {
    STRING(shaderhone_program, name), STRING(shaderhone_program, label), STRING(shaderhone_program, detail),
    STRING(shaderhone_program, inputs)}};
static const struct wire_layout image_layout = {sizeof(shaderhone_image), {ITEMS(shaderhone_image, pixels, byte_layout)}};
static const struct wire_layout result_layout = {sizeof(shaderhone_result), {
    STRING(shaderhone_result, target), STRING(shaderhone_result, host_summary),
    ITEMS(shaderhone_result, outputs, output_layout),
    ITEMS(shaderhone_result, messages, message_layout), ITEMS(shaderhone_result, findings, finding_layout),
    ITEMS(shaderhone_result, shaders, shader_layout), ITEMS(shaderhone_result, matched_facts, location_layout),
    STRING(shaderhone_result, capture), STRING(shaderhone_result, api), STRING(shaderhone_result, renderer),
    ITEMS(shaderhone_result, frames, frame_layout), ITEMS(shaderhone_result, programs, program_layout),
    ITEMS(shaderhone_result, images, image_layout)}};
// clang-format on

static const struct wire_layout *const layouts[WIRE_KIND_COUNT] = {
    [WIRE_REQUEST] = &request_layout, [WIRE_PROGRESS] = &progress_layout, [WIRE_INCLUDE] = &file_layout,
    [WIRE_RESULT] = &result_layout,   [WIRE_MEASURE] = &request_layout,   [WIRE_ACTIVITY] = &string_layout,
};

struct wire_header {
    uint64_t build, kind, size;
};

struct wire_block {
    char *bytes;
    size_t size, capacity;
    bool failed;
};

typedef void field_visitor(struct wire_block *block, size_t base, const struct wire_pointer *pointer);

static void visit_options(struct wire_block *block, size_t base, field_visitor *visit)
{
    shaderhone_option option;
    for (size_t i = 0; !block->failed && shaderhone_option_at(i, &option); i++) {
        if (option.type == SHADERHONE_OPTION_STRING)
            visit(block, base + option.offset, &(struct wire_pointer){.kind = POINTER_STRING});
        else if (option.type == SHADERHONE_OPTION_STRINGS || option.type == SHADERHONE_OPTION_NAMES)
            visit(block, base + option.offset, &(struct wire_pointer){.kind = POINTER_STRINGS});
        else if (option.type == SHADERHONE_OPTION_FILES)
            visit(block, base + option.offset,
                  &(struct wire_pointer){.kind = POINTER_ARRAY, .item = &file_layout});
    }
}

static void visit_items(struct wire_block *block, size_t base, size_t count, const struct wire_layout *layout,
                        field_visitor *visit)
{
    for (size_t i = 0; layout != &byte_layout && i < count; i++, base += layout->size)
        for (const struct wire_pointer *pointer = layout->pointers; pointer->kind && !block->failed;
             pointer++) {
            if (pointer->kind == POINTER_OPTIONS)
                visit_options(block, base + pointer->offset, visit);
            else
                visit(block, base + pointer->offset, pointer);
        }
}

static size_t read_word(const struct wire_block *block, size_t base)
{
    size_t word;
    memcpy(&word, block->bytes + base, sizeof word);
    return word;
}

/* Appends `bytes`, then enough zeros to terminate a string or a string list. Returns their offset. */
static size_t append_bytes(struct wire_block *block, const void *bytes, size_t size)
{
    size_t base = block->size, end = (base + size + sizeof(char *) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!block->bytes || size > MAX_BLOCK_SIZE || end > block->capacity) {
        char *resized = size > MAX_BLOCK_SIZE ? nullptr : realloc(block->bytes, end + end / 2);
        if (!resized) {
            block->failed = true;
            return 0;
        }
        block->bytes = resized;
        block->capacity = end + end / 2;
    }
    memcpy(block->bytes + base, bytes, size);
    memset(block->bytes + base + size, 0, end - base - size);
    block->size = end;
    return base;
}

static void pack_pointer(struct wire_block *block, size_t base, const struct wire_pointer *pointer)
{
    const void *target;
    memcpy(&target, block->bytes + base, sizeof target);
    if (!target)
        return;
    const struct wire_layout *item = pointer->item;
    size_t count = 0;
    if (pointer->kind == POINTER_ARRAY) {
        count = read_word(block, base + sizeof target);
    } else if (pointer->kind == POINTER_STRING) {
        item = &byte_layout;
        count = strlen(target);
    } else {
        item = &string_layout;
        while (((const char *const *)target)[count])
            count++;
    }
    size_t offset = append_bytes(block, target, count * item->size);
    memcpy(block->bytes + base, &offset, sizeof offset);
    visit_items(block, offset, count, item, pack_pointer);
}

static void unpack_pointer(struct wire_block *block, size_t base, const struct wire_pointer *pointer)
{
    size_t offset = read_word(block, base), count = 0;
    if (pointer->kind == POINTER_ARRAY)
        count = read_word(block, base + sizeof offset);
    if (!offset && !count)
        return;
    const struct wire_layout *item = pointer->kind == POINTER_ARRAY ? pointer->item : &string_layout;
    /* The block ends in zeros, so any string or list that starts inside it is terminated. */
    if (offset <= base || offset % ALIGNMENT || offset >= block->size ||
        count > (block->size - offset - sizeof offset) / item->size) {
        block->failed = true;
        return;
    }
    while (pointer->kind == POINTER_STRINGS && read_word(block, offset + count * item->size))
        count++;
    const char *target = block->bytes + offset;
    memcpy(block->bytes + base, &target, sizeof target);
    visit_items(block, offset, count, item, unpack_pointer);
}

static struct wire_block pack_value(enum wire_kind kind, const void *value)
{
    struct wire_block block = {};
    append_bytes(&block, value, layouts[kind]->size);
    visit_items(&block, 0, 1, layouts[kind], pack_pointer);
    return block;
}

static void *unpack_value(enum wire_kind kind, struct wire_block *block)
{
    visit_items(block, 0, 1, layouts[kind], unpack_pointer);
    if (!block->failed)
        return block->bytes;
    free(block->bytes);
    return nullptr;
}

void *wire_clone(enum wire_kind kind, const void *value)
{
    struct wire_block block = pack_value(kind, value);
    return unpack_value(kind, &block);
}

static uint64_t get_build_hash(void)
{
    const char *version = shaderhone_version();
    return hash_mix(hash_bytes(version, strlen(version)), sizeof(struct wire_request));
}

int wire_send(int channel, enum wire_kind kind, const void *value)
{
    struct wire_block block = pack_value(kind, value);
    struct wire_header header = {get_build_hash(), kind, block.size};
    int error = block.failed ? ENOMEM : os_send_bytes(channel, &header, sizeof header);
    if (!error)
        error = os_send_bytes(channel, block.bytes, block.size);
    free(block.bytes);
    return error;
}

int wire_receive(int channel, double timeout, enum wire_kind *kind, void **value)
{
    struct wire_header header;
    int error = os_receive_bytes(channel, &header, sizeof header, timeout);
    if (error)
        return error;
    if (header.build != get_build_hash() || header.kind >= WIRE_KIND_COUNT || header.size > MAX_BLOCK_SIZE ||
        header.size % ALIGNMENT || header.size < layouts[header.kind]->size + sizeof(char *))
        return EPROTO;
    struct wire_block block = {.bytes = malloc(header.size), .size = header.size};
    if (!block.bytes)
        return ENOMEM;
    error = os_receive_bytes(channel, block.bytes, block.size, timeout);
    block.failed = error || read_word(&block, block.size - sizeof(char *));
    *kind = (enum wire_kind)header.kind;
    *value = unpack_value(*kind, &block);
    return error ? error : *value ? 0 : EPROTO;
}

enum wire_kind wire_peek_kind(int channel)
{
    struct wire_header header;
    bool is_complete = recv(channel, &header, sizeof header, MSG_PEEK | MSG_WAITALL) == sizeof header;
    return is_complete ? (enum wire_kind)MIN(header.kind, WIRE_KIND_COUNT) : WIRE_KIND_COUNT;
}

double get_time_limit(const struct wire_request *request, size_t include_bytes)
{
    if (request->time_limit > 0)
        return request->time_limit;
    if (is_measuring_command(request->command))
        return request->capture_path ? 300 : 60;
    double seconds = 10e-6 * (double)include_bytes;
    each_of (source, request, sources)
        seconds += 4 + 10e-6 * (double)source->size;
    /* diff compiles each edit to verify it. */
    return request->command == SHADERHONE_DIFF ? 4 * seconds : seconds;
}

const shaderhone_message *find_out_of_memory_message(const shaderhone_result *result)
{
    each_of (message, result, messages)
        if (strstr(message->text, "out of memory"))
            return message;
    return nullptr;
}
