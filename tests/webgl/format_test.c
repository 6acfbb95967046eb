/* The container of a capture, and the checks on the index of a WebGL capture. */
#include "driver/replay/webgl/capture.h"
#include "driver/support/os.h"
#include "tests/check.h"

static struct arena *arena;

struct parse_attempt {
    const char *bytes;
    size_t size;
    struct capture_file file;
};

static void parse_container(void *data)
{
    struct parse_attempt *attempt = data;
    attempt->file = capture_parse_file(arena, "a.capture", attempt->bytes, attempt->size);
}

static const char *get_container_error(const char *bytes, size_t size)
{
    return arena_try(arena, parse_container, &(struct parse_attempt){.bytes = bytes, .size = size});
}

static struct text encode_sample(void)
{
    const char *path = arena_printf(arena, "%s/a.capture", os_create_temporary_directory(arena));
    struct capture_file file = {.index = json_pack("{ss}", "recorder", "test")};
    array_push(arena, &file.blobs, (struct capture_blob){(const uint8_t *)"abc", 3});
    array_push(arena, &file.blobs, (struct capture_blob){(const uint8_t *)"", 0});
    capture_write_file(arena, path, &file);
    json_decref(file.index);
    struct text content = {.arena = arena};
    CHECK_INT(os_read_file(path, SIZE_MAX, &content), 0);
    CHECK_INT(capture_identify_file(path), CAPTURE_SHADERHONE);
    return content;
}

static void test_container_round_trip(void)
{
    struct text content = encode_sample();
    struct capture_file file = capture_parse_file(arena, "a.capture", content.bytes, content.size);
    CHECK_STRING(json_string_value(json_object_get(file.index, "recorder")), "test");
    REQUIRE(file.blobs.count == 2);
    CHECK(file.blobs.items[0].size == 3 && !memcmp(file.blobs.items[0].data, "abc", 3) &&
          file.blobs.items[1].size == 0);
}

static void test_damaged_containers_are_rejected(void)
{
    enum { MAGIC_SIZE = 8, HEADER_SIZE = 16, GZIP_HEADER_SIZE = 10 };
    struct text content = encode_sample();
    for (size_t size = 0; size < content.size; size++)
        CHECK_CONTAINS(get_container_error(content.bytes, size),
                       size < MAGIC_SIZE ? "is not a capture" : "is truncated");
    CHECK_CONTAINS(get_container_error(content.bytes, content.size + 1), "is damaged");
    for (size_t i = HEADER_SIZE + GZIP_HEADER_SIZE; i < content.size; i++) {
        content.bytes[i] ^= 1;
        CHECK_THAT(get_container_error(content.bytes, content.size), "a change to byte %zu is accepted", i);
        content.bytes[i] ^= 1;
    }
    content.bytes[HEADER_SIZE - 1] = 0x7f;
    CHECK_CONTAINS(get_container_error(content.bytes, content.size), "is truncated");
    content.bytes[MAGIC_SIZE] = 2;
    CHECK_CONTAINS(get_container_error(content.bytes, content.size), "has format version 2");
}

static void decode_index(void *file)
{
    webgl_decode_capture(arena, "a.capture", file);
}

/* Returns why a frame with these extra `setup` commands and these `commands` is rejected, or null. Objects 1
 * to 4 are a texture, a framebuffer, a vertex array without indices and a buffer. Blob 0 has four bytes. */
static const char *get_frame_error(const char *setup, const char *commands)
{
    char *text = (char *)arena_printf(
        arena,
        "{'webglVersion': 2, 'warnings': [], 'programs': [{'vertex': '', 'fragment': '', 'attributes': [], "
        "'uniforms': [['x', 5126]],"
        " 'samplers': [], 'blocks': [], 'extensions': [], 'feedbackVaryings': [], 'feedbackMode': 0}],"
        " 'frames': [{'width': 1, 'height': 1, 'image': 0, 'framebuffer': 2, 'programs': [0], 'reset': [], "
        "'commands': [%s], 'setup': ["
        "['createTexture', 1, 3553, 32856, 1, 1, 1, 1, 0, 0, 0, 0], ['createFramebuffer', 2, 1, 0, 36064, 1, "
        "0, 0],"
        " ['createVertexArray', 3, 0], ['createBuffer', 4, 4, 35044]%s]}]}",
        commands, setup);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct capture_file file = {.index = json_loads(text, 0, nullptr)};
    CHECK(file.index);
    array_push(arena, &file.blobs, (struct capture_blob){(const uint8_t *)"abcd", 4});
    const char *error = arena_try(arena, decode_index, &file);
    json_decref(file.index);
    return error;
}

static void test_valid_frame_is_accepted(void)
{
    const char *error = get_frame_error(", ['uploadTexels', 1, 0, 0, 0, 0, 1, 1, 6408, 5121, 0]",
                                        "['useProgram', 0], ['setUniform', 0, 7], ['bindVertexArray', 3], "
                                        "['bindTexture', 0, 3553, 0, 0], ['draw', 4, 0, 0, 3, 1, 0]");
    CHECK_THAT(!error, "%s", error);
}

static void test_invalid_frames_are_rejected(void)
{
    static const struct {
        const char *setup, *commands, *error;
    } cases[] = {
        {"", "['drawMeshTasks', 1]", "the command 'drawMeshTasks'"},
        {"", "['viewport', 0, 0, 1]", "'viewport'"},
        {"", "['viewport', 0, 0, 1, 0.5]", "'viewport'"},
        {"", "['useProgram', 1]", "'useProgram'"},
        {"", "['setUniform', 0, 7]", "'setUniform'"},
        {"", "['useProgram', 0], ['setUniform', 1, 7]", "'setUniform'"},
        {"", "['bindVertexArray', 4]", "'bindVertexArray'"},
        {"", "['bindVertexArray', 5]", "'bindVertexArray'"},
        {"", "['bindVertexArray', 3], ['draw', 4, 0, 0, 3, 1, 0]", "'draw'"},
        {"", "['useProgram', 0], ['draw', 4, 0, 0, 3, 1, 0]", "'draw'"},
        {"", "['useProgram', 0], ['bindVertexArray', 3], ['draw', 4, 5123, 64, 3, 1, 0]", "'draw'"},
        {"", "['createBuffer', 5, 4, 35044]", "'commands'"},
        {", ['useProgram', 0]", "", "'setup'"},
        {", ['createBuffer', 7, 4, 35044]", "", "'createBuffer'"},
        {", ['createVertexArray', 5, 0, 0, 0, 4, 5126, 0, 0, 0, 64, 0]", "", "'createVertexArray'"},
        {", ['uploadBytes', 4, 0, 1]", "", "'uploadBytes'"},
        {", ['uploadTexels', 1, 0, 0, 0, 0, 2, 1, 6408, 5121, 0]", "", "'uploadTexels'"},
        {", ['createRenderbuffer', 5, 0, 32856, 40000, 1]", "", "'createRenderbuffer'"},
        {", ['createTexture', 5, 32879, 32856, 1, 2048, 2048, 2048, 0, 0, 0, 0]", "", "limit of 16 GB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(get_frame_error(cases[i].setup, cases[i].commands), cases[i].error);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_container_round_trip);
    RUN_TEST(test_damaged_containers_are_rejected);
    RUN_TEST(test_valid_frame_is_accepted);
    RUN_TEST(test_invalid_frames_are_rejected);
    arena_destroy(arena);
    return check_finish();
}
