/* The programs and frames of a WebGL capture, decoded and checked. docs/capture-format.md specifies them. */
#ifndef SHADERHONE_WEBGL_CAPTURE_H
#define SHADERHONE_WEBGL_CAPTURE_H

#include "driver/replay/capture_file.h"
#include "driver/support/collections.h"

/* Each row is a command's constant, name and signature. A signature has one letter for each argument:
 *
 *     i  integer    f  float      D  blob                P  program of the frame      N  new object
 *     B  buffer     T  texture    I  texture or renderbuffer     S  sampler     F  framebuffer     V  vertex
 * array
 *
 * The lower-case forms of B, T and S also allow 0. The letters after a `*` repeat any number of times. */
#define WEBGL_COMMANDS(X) \
    X(CREATE_BUFFER, "createBuffer", "Nii") \
    X(CREATE_TEXTURE, "createTexture", "Niiiiiiiiii") \
    X(CREATE_RENDERBUFFER, "createRenderbuffer", "Niiii") \
    X(CREATE_SAMPLER, "createSampler", "N*if") \
    X(CREATE_FRAMEBUFFER, "createFramebuffer", "Nii*iIii") \
    X(CREATE_VERTEX_ARRAY, "createVertexArray", "Nb*iBiiiiiii") \
    X(UPLOAD_BYTES, "uploadBytes", "BiD") \
    X(UPLOAD_TEXELS, "uploadTexels", "TiiiiiiiiD") \
    X(UPLOAD_COMPRESSED, "uploadCompressed", "TiiiiiiiD") \
    X(FILL_IMAGE, "fillImage", "IiiiT") \
    X(CLEAR_IMAGE, "clearImage", "Ii") \
    X(COPY_TEXELS, "copyTexels", "Tiiiiiiii") \
    X(SET_TEXTURE_LEVELS, "setTextureLevels", "Tii") \
    X(GENERATE_MIPMAP, "generateMipmap", "T") \
    X(BIND_TEXTURE, "bindTexture", "iits") \
    X(BIND_BUFFER_RANGE, "bindBufferRange", "iiBii") \
    X(BIND_FRAMEBUFFER, "bindFramebuffer", "iF") \
    X(BIND_VERTEX_ARRAY, "bindVertexArray", "V") \
    X(USE_PROGRAM, "useProgram", "P") \
    X(SET_UNIFORM, "setUniform", "i*i") \
    X(SET_ATTRIBUTE, "setAttribute", "iiiiii") \
    X(DRAW, "draw", "iiiiii") \
    X(CLEAR, "clear", "i") \
    X(CLEAR_BUFFER, "clearBuffer", "iiiiiii") \
    X(CLEAR_DEPTH_STENCIL, "clearDepthStencil", "fi") \
    X(BLIT, "blit", "iiiiiiiiii") \
    X(BEGIN_FEEDBACK, "beginTransformFeedback", "i") \
    X(PAUSE_FEEDBACK, "pauseTransformFeedback", "") \
    X(RESUME_FEEDBACK, "resumeTransformFeedback", "") \
    X(END_FEEDBACK, "endTransformFeedback", "") \
    X(ENABLE, "enable", "i") \
    X(DISABLE, "disable", "i") \
    X(ENABLE_I, "enablei", "ii") \
    X(DISABLE_I, "disablei", "ii") \
    X(BLEND_COLOR, "blendColor", "ffff") \
    X(BLEND_EQUATION, "blendEquationSeparate", "ii") \
    X(BLEND_EQUATION_I, "blendEquationSeparatei", "iii") \
    X(BLEND_FUNC, "blendFuncSeparate", "iiii") \
    X(BLEND_FUNC_I, "blendFuncSeparatei", "iiiii") \
    X(COLOR_MASK, "colorMask", "iiii") \
    X(COLOR_MASK_I, "colorMaski", "iiiii") \
    X(CLEAR_COLOR, "clearColor", "ffff") \
    X(CLEAR_DEPTH, "clearDepth", "f") \
    X(CLEAR_STENCIL, "clearStencil", "i") \
    X(CLIP_CONTROL, "clipControl", "ii") \
    X(CULL_FACE, "cullFace", "i") \
    X(FRONT_FACE, "frontFace", "i") \
    X(DEPTH_FUNC, "depthFunc", "i") \
    X(DEPTH_MASK, "depthMask", "i") \
    X(DEPTH_RANGE, "depthRange", "ff") \
    X(LINE_WIDTH, "lineWidth", "f") \
    X(POLYGON_OFFSET, "polygonOffset", "ff") \
    X(POLYGON_OFFSET_CLAMP, "polygonOffsetClamp", "fff") \
    X(SAMPLE_COVERAGE, "sampleCoverage", "fi") \
    X(SCISSOR, "scissor", "iiii") \
    X(VIEWPORT, "viewport", "iiii") \
    X(STENCIL_FUNC, "stencilFuncSeparate", "iiii") \
    X(STENCIL_MASK, "stencilMaskSeparate", "ii") \
    X(STENCIL_OP, "stencilOpSeparate", "iiii")

#define WEBGL_DECLARE_OPCODE(constant, name, signature) WEBGL_##constant,
enum webgl_opcode { WEBGL_COMMANDS(WEBGL_DECLARE_OPCODE) WEBGL_OPCODE_COUNT };

/* An object is its identifier, a blob its index in the file, and a program its index in the capture. */
union webgl_argument {
    int32_t i;
    uint32_t u;
    float f;
};

struct webgl_command {
    enum webgl_opcode opcode;
    uint32_t count;
    const union webgl_argument *arguments;
};

typedef ARRAY(struct webgl_command) webgl_command_array;

struct webgl_frame {
    unsigned width, height;
    const uint8_t *pixels; /* the browser's image: RGBA, from the bottom row up */
    uint32_t framebuffer;  /* the object that has the replay's image */
    webgl_command_array setup, reset, commands;
    /* The command of `setup` that creates each object. Object 0 does not exist. */
    webgl_command_array objects;
    size_t draw_count;
};

struct webgl_variable {
    const char *name;
    uint32_t value; /* the location of an attribute, or the type of a uniform */
};

typedef ARRAY(struct webgl_variable) webgl_variable_array;

struct webgl_program {
    const char *vertex, *fragment;
    webgl_variable_array attributes, uniforms;
    /* The index of a sampler is its texture unit, and that of a block its binding. */
    string_array samplers, blocks;
    string_array extensions; /* those that the page had enabled, in lower case */
    string_array feedback_varyings;
    uint32_t feedback_mode;
};

struct webgl_capture {
    const struct capture_file *file;
    bool is_webgl2;
    ARRAY(struct webgl_program) programs;
    ARRAY(struct webgl_frame) frames;
    string_array warnings;
};

/* Fails `arena` unless every index is in range, and no command can make a driver read outside a blob. `name`
 * is for messages. */
const struct webgl_capture *webgl_decode_capture(struct arena *arena, const char *name,
                                                 const struct capture_file *file);
const char *webgl_get_command_name(enum webgl_opcode opcode);

#endif
