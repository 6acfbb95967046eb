#include "driver/replay/capture_file.h"

#include "driver/support/os.h"

#include <endian.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    MAGIC_SIZE = sizeof CAPTURE_MAGIC - 1,
    FORMAT_VERSION = 1,
    MAX_INDEX_SIZE = 64 << 20,
    MAX_DEFLATE_RATIO = 1032,
    GZIP_WINDOW_BITS = 15 + 16,
    RECORD_ALIGNMENT = 8,
};
constexpr size_t MAX_PAYLOAD_SIZE = UINT32_MAX;

/* The integers of both headers are little-endian. */
struct capture_header {
    uint8_t magic[MAGIC_SIZE];
    uint32_t version, payload_size;
};

struct capture_record_header {
    uint32_t size, delta_stride;
};

static size_t get_padding(size_t size)
{
    return -size % RECORD_ALIGNMENT;
}

enum capture_file_kind capture_identify_file(const char *path)
{
    uint8_t magic[MAGIC_SIZE] = {};
    FILE *file = os_stat_file(path, nullptr) == OS_FILE ? fopen(path, "rbe") : nullptr;
    if (!file)
        return CAPTURE_NONE;
    bool is_complete = fread(magic, sizeof magic, 1, file) == 1;
    fclose(file);
    return !is_complete                                ? CAPTURE_NONE
           : !memcmp(magic, CAPTURE_MAGIC, MAGIC_SIZE) ? CAPTURE_SHADERHONE
           : !memcmp(magic, "RDOC", 4)                 ? CAPTURE_RENDERDOC
                                                       : CAPTURE_NONE;
}

static uint8_t *inflate_payload(struct arena *arena, const char *name, const uint8_t *bytes, size_t size,
                                size_t payload_size)
{
    if (payload_size / MAX_DEFLATE_RATIO > size)
        arena_fail(arena, "%s is truncated", name);
    uint8_t *payload = malloc(payload_size + 1);
    arena_defer(arena, free, payload);
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = payload, .avail_out = (uInt)payload_size};
    if (!payload || inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK)
        arena_fail(arena, "out of memory for the %zu MB in %s", payload_size >> 20, name);
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_BUF_ERROR && !stream.avail_in)
        arena_fail(arena, "%s is truncated", name);
    if (status != Z_STREAM_END || stream.avail_in || stream.avail_out)
        arena_fail(arena, "%s is damaged: %s", name, stream.msg ? stream.msg : "its size is not as declared");
    return payload;
}

/* Returns the record at `*offset` in `payload`, and advances `*offset` past it. */
static struct capture_blob decode_record(struct arena *arena, const char *name, uint8_t *payload,
                                         size_t payload_size, size_t *offset)
{
    struct capture_record_header header = {};
    size_t remaining = payload_size - *offset;
    memcpy(&header, payload + *offset, MIN(sizeof header, remaining));
    size_t size = le32toh(header.size), stride = le32toh(header.delta_stride);
    size_t record_size = sizeof header + size + get_padding(size);
    if (record_size > remaining)
        arena_fail(arena, "%s is damaged: the record at offset %zu exceeds the payload", name, *offset);
    uint8_t *data = payload + *offset + sizeof header;
    for (size_t i = stride; stride && i < size; i++)
        data[i] += data[i - stride];
    *offset += record_size;
    return (struct capture_blob){data, size};
}

static void release_index(void *index)
{
    json_decref(index);
}

struct capture_file capture_parse_file(struct arena *arena, const char *name, const void *bytes, size_t size)
{
    struct capture_header header;
    if (size < MAGIC_SIZE || memcmp(bytes, CAPTURE_MAGIC, MAGIC_SIZE) != 0)
        arena_fail(arena, "%s is not a capture", name);
    if (size < sizeof header)
        arena_fail(arena, "%s is truncated", name);
    memcpy(&header, bytes, sizeof header);
    if (le32toh(header.version) != FORMAT_VERSION)
        arena_fail(arena, "%s has format version %u, and this release reads version %d", name,
                   le32toh(header.version), FORMAT_VERSION);
    size_t payload_size = le32toh(header.payload_size), offset = 0;
    uint8_t *payload = inflate_payload(arena, name, (const uint8_t *)bytes + sizeof header,
                                       size - sizeof header, payload_size);

    struct capture_blob index = decode_record(arena, name, payload, payload_size, &offset);
    if (index.size > MAX_INDEX_SIZE)
        arena_fail(arena, "the index of %s exceeds the limit of %d MB", name, MAX_INDEX_SIZE >> 20);
    json_error_t error;
    struct capture_file file = {.index = json_loadb((const char *)index.data, index.size, 0, &error)};
    arena_defer(arena, release_index, file.index);
    if (!json_is_object(file.index))
        arena_fail(arena, "%s is damaged: %s", name, file.index ? "its index is not an object" : error.text);
    /* A blob takes at least one character of the index, which bounds the memory for their list. */
    while (offset < payload_size && file.blobs.count < index.size)
        array_push(arena, &file.blobs, decode_record(arena, name, payload, payload_size, &offset));
    if (offset < payload_size)
        arena_fail(arena, "%s is damaged: it has more blobs than its index can refer to", name);
    return file;
}

struct capture_file capture_read_file(struct arena *arena, const char *path)
{
    struct text content = {.arena = arena_create_scratch(arena)};
    int error = os_read_file(path, MAX_PAYLOAD_SIZE, &content);
    if (error)
        arena_fail(arena, "cannot read %s: %s", path, os_describe_error(error));
    struct capture_file file = capture_parse_file(arena, path, content.bytes, content.size);
    arena_clear(content.arena);
    return file;
}

static void deflate_bytes(z_stream *stream, struct text *output, const void *bytes, size_t size, int flush)
{
    uint8_t block[1 << 16];
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    do {
        stream->next_out = block;
        stream->avail_out = sizeof block;
        deflate(stream, flush);
        text_add_bytes(output, block, sizeof block - stream->avail_out);
    } while (!stream->avail_out);
}

static void release_deflater(void *stream)
{
    deflateEnd(stream);
}

void capture_write_file(struct arena *arena, const char *path, const struct capture_file *file)
{
    char *index = json_dumps(file->index, JSON_COMPACT);
    arena_defer(arena, free, index);
    z_stream *stream = arena_new(arena, z_stream, 1);
    if (!index || deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                               Z_DEFAULT_STRATEGY) != Z_OK)
        arena_fail(arena, "out of memory");
    arena_defer(arena, release_deflater, stream);

    struct text output = {.arena = arena};
    struct capture_header header = {.version = htole32(FORMAT_VERSION)};
    text_add_bytes(&output, &header, sizeof header);
    for (size_t i = 0; i <= file->blobs.count; i++) {
        struct capture_blob blob =
            i ? file->blobs.items[i - 1] : (struct capture_blob){(const uint8_t *)index, strlen(index)};
        struct capture_record_header record = {.size = htole32((uint32_t)blob.size)};
        if (stream->total_in + sizeof record + blob.size + get_padding(blob.size) > MAX_PAYLOAD_SIZE)
            arena_fail(arena, "the capture exceeds the limit of 4 GB; capture fewer frames");
        deflate_bytes(stream, &output, &record, sizeof record, Z_NO_FLUSH);
        deflate_bytes(stream, &output, blob.data, blob.size, Z_NO_FLUSH);
        deflate_bytes(stream, &output, (uint8_t[RECORD_ALIGNMENT]){}, get_padding(blob.size), Z_NO_FLUSH);
    }
    deflate_bytes(stream, &output, nullptr, 0, Z_FINISH);
    memcpy(header.magic, CAPTURE_MAGIC, MAGIC_SIZE);
    header.payload_size = htole32((uint32_t)stream->total_in);
    memcpy(output.bytes, &header, sizeof header);
    capture_write_bytes(arena, path, output.bytes, output.size);
}

void capture_write_bytes(struct arena *arena, const char *path, const void *bytes, size_t size)
{
    struct os_staged_file staged = {};
    int error = os_stage_file(arena, &staged, path, bytes, size);
    if (!error)
        error = os_commit_file(&staged);
    if (staged.temporary_path)
        remove(staged.temporary_path);
    if (error)
        arena_fail(arena, "cannot write %s: %s", path, os_describe_error(error));
}
