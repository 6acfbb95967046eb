/* Runs the commands of a WebGL capture in one GL context. */
#ifndef SHADERHONE_WEBGL_PLAYER_H
#define SHADERHONE_WEBGL_PLAYER_H

#include "driver/replay/replay.h"
#include "driver/replay/webgl/program.h"

struct webgl_player {
    struct arena *arena;
    const struct webgl_capture *capture;
    bool es;
    GLuint spare_unit; /* the active texture unit, which no program uses */
    GLint max_sample_count;
    GLuint spare_framebuffer, empty_vertex_array, nearest_sampler;
    const struct webgl_executable *fill_program;

    struct arena *frame_arena; /* owns the objects of `frame` */
    const struct webgl_frame *frame;
    GLuint *objects;

    /* One for each program of the capture. Only those that `frame` uses need exist. */
    const struct webgl_executable *const *executables;
    size_t program; /* the index of the current program */
    bool checks_errors;
    /* If not null, these run around each draw. */
    void (*before_draw)(void *data), (*after_draw)(void *data);
    void *draw_data;
};

/* Makes the context current, and prepares it on the first call. `player` must start as zero, apart from its
 * first three members. */
const struct renderer *player_activate(struct webgl_player *player);
/* Replaces the objects of the previous frame with those of `frame`, which may be null. */
void player_load_frame(struct webgl_player *player, const struct webgl_frame *frame);
void player_run_commands(struct webgl_player *player, const webgl_command_array *commands);
/* Binds the framebuffer `name` for drawing, and sets the state for a pass that covers `width` by `height`
 * pixels. */
void player_begin_pass(const struct webgl_player *player, GLuint name, GLsizei width, GLsizei height);
/* Links a fragment shader of ES 3.00, for a triangle that covers the target when drawn with
 * `player_begin_pass`. */
const struct webgl_executable *player_link_pass(struct webgl_player *player, const char *fragment);

/* objects.c: runs a command that creates an object or writes to it. */
void player_run_object_command(struct webgl_player *player, const struct webgl_command *command);
/* inputs.c: returns what the current program would read in a draw. */
struct replay_inputs player_read_inputs(const struct webgl_player *player, struct arena *arena);

#endif
