#include "driver/replay/webgl/capture.h"

#include "passes/support/text.h"

#include <ctype.h>
#include <epoxy/gl.h>

enum { MAX_IMAGE_SIZE = 1 << 15, MAX_FRAME_GIGABYTES = 16 };

#define DECLARE_ROW(constant, name, signature) {name, signature},
static const struct {
    const char *name, *signature;
} command_rows[] = {WEBGL_COMMANDS(DECLARE_ROW)};

struct webgl_decoder {
    struct arena *arena;
    const char *file_name;
    struct webgl_capture *capture;
    struct map opcodes; /* from a name to its row */

    struct webgl_frame *frame;
    const json_t *frame_programs;
    double frame_bytes;
    /* The bindings at the command that is being decoded. */
    const struct webgl_program *program;
    const struct webgl_command *vertex_array;
};

const char *webgl_get_command_name(enum webgl_opcode opcode)
{
    return command_rows[opcode].name;
}

static void require_valid(const struct webgl_decoder *decoder, bool is_valid, const char *subject)
{
    if (!is_valid)
        arena_fail(decoder->arena, "%s is damaged: it has an invalid '%s'", decoder->file_name, subject);
}

/* Returns `value`, which must be an integer from 0 to below `end`. */
static uint32_t decode_index(const struct webgl_decoder *decoder, const json_t *value, size_t end,
                             const char *subject)
{
    json_int_t index = json_integer_value(value);
    require_valid(decoder, json_is_integer(value) && index >= 0 && (size_t)index < end, subject);
    return (uint32_t)index;
}

static const char *decode_string(const struct webgl_decoder *decoder, const json_t *value,
                                 const char *subject)
{
    require_valid(decoder, json_is_string(value), subject);
    return json_string_value(value);
}

static json_t *get_array(const struct webgl_decoder *decoder, const json_t *object, const char *key)
{
    json_t *array = json_object_get(object, key);
    require_valid(decoder, json_is_array(array), key);
    return array;
}

static string_array decode_strings(const struct webgl_decoder *decoder, const json_t *object, const char *key)
{
    string_array strings = {};
    const json_t *array = get_array(decoder, object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        array_push(decoder->arena, &strings, decode_string(decoder, json_array_get(array, i), key));
    return strings;
}

static webgl_variable_array decode_variables(const struct webgl_decoder *decoder, const json_t *object,
                                             const char *key)
{
    webgl_variable_array variables = {};
    const json_t *array = get_array(decoder, object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *pair = json_array_get(array, i);
        array_push(decoder->arena, &variables,
                   (struct webgl_variable){decode_string(decoder, json_array_get(pair, 0), key),
                                           decode_index(decoder, json_array_get(pair, 1), UINT16_MAX, key)});
    }
    return variables;
}

static struct webgl_program decode_program(const struct webgl_decoder *decoder, const json_t *object)
{
    return (struct webgl_program){
        .vertex = decode_string(decoder, json_object_get(object, "vertex"), "vertex"),
        .fragment = decode_string(decoder, json_object_get(object, "fragment"), "fragment"),
        .attributes = decode_variables(decoder, object, "attributes"),
        .uniforms = decode_variables(decoder, object, "uniforms"),
        .samplers = decode_strings(decoder, object, "samplers"),
        .blocks = decode_strings(decoder, object, "blocks"),
        .extensions = decode_strings(decoder, object, "extensions"),
        .feedback_varyings = decode_strings(decoder, object, "feedbackVaryings"),
        .feedback_mode =
            decode_index(decoder, json_object_get(object, "feedbackMode"), UINT16_MAX, "feedbackMode"),
    };
}

static bool has_object_kind(const struct webgl_frame *frame, uint32_t object, char letter)
{
    if (!object)
        return islower(letter);
    enum webgl_opcode creator = frame->objects.items[object].opcode;
    switch (toupper(letter)) {
    case 'B': return creator == WEBGL_CREATE_BUFFER;
    case 'T': return creator == WEBGL_CREATE_TEXTURE;
    case 'I': return creator == WEBGL_CREATE_TEXTURE || creator == WEBGL_CREATE_RENDERBUFFER;
    case 'S': return creator == WEBGL_CREATE_SAMPLER;
    case 'F': return creator == WEBGL_CREATE_FRAMEBUFFER;
    default: return creator == WEBGL_CREATE_VERTEX_ARRAY;
    }
}

static union webgl_argument decode_argument(const struct webgl_decoder *decoder, const json_t *value,
                                            char letter, const char *command)
{
    const struct webgl_frame *frame = decoder->frame;
    json_int_t integer = json_integer_value(value);
    switch (letter) {
    case 'f':
        require_valid(decoder, json_is_number(value), command);
        return (union webgl_argument){.f = (float)json_number_value(value)};
    case 'i':
        require_valid(decoder, json_is_integer(value) && integer >= INT32_MIN && integer <= UINT32_MAX,
                      command);
        break;
    case 'D': decode_index(decoder, value, decoder->capture->file->blobs.count, command); break;
    case 'N': require_valid(decoder, integer == (json_int_t)frame->objects.count, command); break;
    case 'P':
        value = json_array_get(decoder->frame_programs, decode_index(decoder, value, UINT32_MAX, command));
        integer = decode_index(decoder, value, decoder->capture->programs.count, command);
        break;
    default:
        require_valid(
            decoder,
            has_object_kind(frame, decode_index(decoder, value, frame->objects.count, command), letter),
            command);
    }
    return (union webgl_argument){.u = (uint32_t)integer};
}

/* Returns the bytes in a texel of an upload, or 0 if the recorder does not use this `layout` or `type`. */
static size_t get_texel_size(GLenum layout, GLenum type)
{
    size_t channel_count = layout == GL_RED || layout == GL_RED_INTEGER     ? 1
                           : layout == GL_RG || layout == GL_RG_INTEGER     ? 2
                           : layout == GL_RGB || layout == GL_RGB_INTEGER   ? 3
                           : layout == GL_RGBA || layout == GL_RGBA_INTEGER ? 4
                                                                            : 0;
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
    case GL_UNSIGNED_INT_2_10_10_10_REV: return channel_count;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT: return 2 * channel_count;
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT: return 4 * channel_count;
    default: return 0;
    }
}

static bool is_image_size(uint32_t size)
{
    return size >= 1 && size <= MAX_IMAGE_SIZE;
}

/* Returns whether `command` is valid beyond its signature, and follows its effect on the bindings. */
static bool check_command(struct webgl_decoder *decoder, const struct webgl_command *command)
{
    const union webgl_argument *a = command->arguments;
    switch (command->opcode) {
    case WEBGL_CREATE_BUFFER: decoder->frame_bytes += a[1].u; return true;
    case WEBGL_CREATE_TEXTURE:
        decoder->frame_bytes += 4.0 * a[4].u * a[5].u * (a[1].u == GL_TEXTURE_CUBE_MAP ? 6 : a[6].u);
        return is_image_size(a[4].u) && is_image_size(a[5].u) && is_image_size(a[6].u);
    case WEBGL_CREATE_RENDERBUFFER:
        decoder->frame_bytes += 4.0 * MAX(a[1].u, 1) * a[3].u * a[4].u;
        return is_image_size(a[3].u) && is_image_size(a[4].u);
    case WEBGL_UPLOAD_TEXELS: {
        size_t size = get_texel_size(a[7].u, a[8].u) * a[5].u * a[6].u;
        return is_image_size(a[5].u) && is_image_size(a[6].u) && size &&
               size == decoder->capture->file->blobs.items[a[9].u].size;
    }
    case WEBGL_USE_PROGRAM: decoder->program = &decoder->capture->programs.items[a[0].u]; return true;
    case WEBGL_BIND_VERTEX_ARRAY: decoder->vertex_array = &decoder->frame->objects.items[a[0].u]; return true;
    case WEBGL_SET_UNIFORM: return decoder->program && a[0].u < decoder->program->uniforms.count;
    /* Without an index buffer, GL would take the offset of the indices as an address. */
    case WEBGL_DRAW:
        decoder->frame->draw_count++;
        return decoder->program && decoder->vertex_array &&
               (!a[1].u || decoder->vertex_array->arguments[1].u);
    default: return true;
    }
}

static struct webgl_command decode_command(struct webgl_decoder *decoder, const json_t *array)
{
    const char *name = decode_string(decoder, json_array_get(array, 0), "command");
    typeof(&command_rows[0]) row = map_get(&decoder->opcodes, name, strlen(name));
    if (!row)
        arena_fail(decoder->arena, "%s has the command '%.40s', which this release does not support",
                   decoder->file_name, name);
    size_t count = json_array_size(array) - 1, fixed_count = strcspn(row->signature, "*");
    const char *repeated = row->signature + fixed_count + (row->signature[fixed_count] == '*');
    size_t period = strlen(repeated);
    require_valid(
        decoder,
        count >= fixed_count && (period ? (count - fixed_count) % period == 0 : count == fixed_count), name);
    union webgl_argument *arguments = arena_new(decoder->arena, union webgl_argument, count + 1);
    for (size_t i = 0; i < count; i++) {
        const char *letter =
            i < fixed_count || !period ? &row->signature[i] : &repeated[(i - fixed_count) % period];
        arguments[i] = decode_argument(decoder, json_array_get(array, i + 1), *letter, name);
    }
    struct webgl_command command = {(enum webgl_opcode)(row - command_rows), (uint32_t)count, arguments};
    require_valid(decoder, check_command(decoder, &command), name);
    return command;
}

static void decode_commands(struct webgl_decoder *decoder, const json_t *object, const char *key,
                            webgl_command_array *commands)
{
    struct webgl_frame *frame = decoder->frame;
    const json_t *array = get_array(decoder, object, key);
    decoder->program = nullptr;
    decoder->vertex_array = nullptr;
    for (size_t i = 0; i < json_array_size(array); i++) {
        struct webgl_command command = decode_command(decoder, json_array_get(array, i));
        bool creates_object = command_rows[command.opcode].signature[0] == 'N';
        /* Filling an image changes the bindings and the state. */
        bool is_fill = command.opcode == WEBGL_FILL_IMAGE || command.opcode == WEBGL_CLEAR_IMAGE;
        bool is_allowed = commands == &frame->commands ? !creates_object && !is_fill
                          : commands == &frame->reset  ? !creates_object && command.opcode != WEBGL_DRAW
                                                       : command.opcode <= WEBGL_CLEAR_IMAGE;
        require_valid(decoder, is_allowed, key);
        if (is_fill)
            decoder->program = nullptr;
        array_push(decoder->arena, commands, command);
        if (creates_object)
            array_push(decoder->arena, &frame->objects, command);
    }
}

static struct webgl_frame decode_frame(struct webgl_decoder *decoder, const json_t *object)
{
    const struct capture_file *file = decoder->capture->file;
    struct webgl_frame frame = {
        .width = decode_index(decoder, json_object_get(object, "width"), MAX_IMAGE_SIZE + 1, "width"),
        .height = decode_index(decoder, json_object_get(object, "height"), MAX_IMAGE_SIZE + 1, "height"),
    };
    struct capture_blob image =
        file->blobs
            .items[decode_index(decoder, json_object_get(object, "image"), file->blobs.count, "image")];
    require_valid(decoder, image.size && image.size == (size_t)4 * frame.width * frame.height, "image");
    frame.pixels = image.data;
    array_push(decoder->arena, &frame.objects, (struct webgl_command){});
    decoder->frame = &frame;
    decoder->frame_programs = get_array(decoder, object, "programs");
    decoder->frame_bytes = 0;
    decode_commands(decoder, object, "setup", &frame.setup);
    if (decoder->frame_bytes > MAX_FRAME_GIGABYTES * 0x1p30)
        arena_fail(decoder->arena, "the buffers and images of a frame of %s exceed the limit of %d GB",
                   decoder->file_name, MAX_FRAME_GIGABYTES);
    decode_commands(decoder, object, "reset", &frame.reset);
    decode_commands(decoder, object, "commands", &frame.commands);
    frame.framebuffer =
        decode_argument(decoder, json_object_get(object, "framebuffer"), 'F', "framebuffer").u;
    decoder->frame = nullptr;
    return frame;
}

const struct webgl_capture *webgl_decode_capture(struct arena *arena, const char *name,
                                                 const struct capture_file *file)
{
    struct webgl_capture *capture = arena_new(arena, struct webgl_capture, 1);
    struct webgl_decoder decoder = {arena, name, capture, .opcodes.arena = arena};
    for (size_t i = 0; i < WEBGL_OPCODE_COUNT; i++)
        *map_get_slot(&decoder.opcodes, command_rows[i].name, strlen(command_rows[i].name)) =
            (void *)&command_rows[i];
    capture->file = file;
    capture->is_webgl2 =
        decode_index(&decoder, json_object_get(file->index, "webglVersion"), 3, "webglVersion") == 2;
    capture->warnings = decode_strings(&decoder, file->index, "warnings");
    const json_t *programs = get_array(&decoder, file->index, "programs"),
                 *frames = get_array(&decoder, file->index, "frames");
    for (size_t i = 0; i < json_array_size(programs); i++)
        array_push(arena, &capture->programs, decode_program(&decoder, json_array_get(programs, i)));
    require_valid(&decoder, json_array_size(frames), "frames");
    for (size_t i = 0; i < json_array_size(frames); i++)
        array_push(arena, &capture->frames, decode_frame(&decoder, json_array_get(frames, i)));
    return capture;
}
