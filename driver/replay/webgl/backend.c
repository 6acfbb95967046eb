#include "driver/replay/webgl/webgl.h"

#include "driver/replay/webgl/clock.h"

struct webgl_variant {
    const struct webgl_executable **executables; /* one for each program of the capture */
    const struct webgl_frame *checked_frame;     /* the last frame that it has run without an error */
};

struct webgl_replay {
    struct replay base;
    const struct webgl_capture *capture;
    size_t *program_indices; /* the index in `base.programs` of each program of the capture */
    ARRAY(struct webgl_variant) variants;
    struct webgl_player player;
    struct webgl_clock clock;

    /* OpenGL ES cannot count samples, so a second player counts them in a desktop context. */
    struct webgl_player counting_player;
    int64_t **pixel_counts; /* for each frame and draw; null until they are needed */
};

/* The progress of a run that visits the draws. */
struct webgl_draw_visitor {
    struct webgl_replay *replay;
    size_t draw;

    int64_t *pixel_counts;
    GLuint query;

    struct arena *arena;
    const size_t *requested_draws;
    struct replay_inputs *inputs;
    size_t remaining_count;
};

/* Links each program in the current context. Where `sources` replaces nothing, takes the program from
 * `unchanged`. */
static const struct webgl_executable **link_programs(struct webgl_replay *replay,
                                                     const struct replay_program *sources,
                                                     const struct webgl_executable *const *unchanged)
{
    struct arena *arena = replay->base.arena;
    const struct webgl_executable **executables =
        arena_new(arena, const struct webgl_executable *, replay->capture->programs.count + 1);
    for (size_t i = 0; i < replay->capture->programs.count; i++) {
        const struct webgl_program *program = &replay->capture->programs.items[i];
        size_t index = replay->program_indices[i];
        const char *vertex = sources[index].sources[STAGE_VERTEX].data,
                   *fragment = sources[index].sources[STAGE_FRAGMENT].data;
        const char *name = arena_printf(arena, "program %s", replay->base.programs.items[index].name);
        executables[i] = vertex || fragment || !unchanged
                             ? webgl_link_program(arena, program, name, vertex ? vertex : program->vertex,
                                                  fragment ? fragment : program->fragment)
                             : unchanged[i];
    }
    return executables;
}

static size_t add_variant(struct replay *base, const struct replay_program *sources)
{
    struct webgl_replay *replay = (struct webgl_replay *)base;
    player_activate(&replay->player);
    const struct webgl_executable **executables =
        link_programs(replay, sources, replay->variants.items[REPLAY_ORIGINAL].executables);
    array_push(base->arena, &replay->variants, (struct webgl_variant){.executables = executables});
    return replay->variants.count - 1;
}

static void run_frame(struct webgl_player *player)
{
    player_run_commands(player, &player->frame->reset);
    player_run_commands(player, &player->frame->commands);
}

/* Prepares the player to run `frame` with `variant`. The first run of such a pair checks each command for an
 * error, and makes the driver finish compiling. Returns whether this call made that run. */
static bool select_frame(struct webgl_replay *replay, size_t frame, size_t variant_index)
{
    struct webgl_player *player = &replay->player;
    struct webgl_variant *variant = &replay->variants.items[variant_index];
    player_activate(player);
    if (player->frame != &replay->capture->frames.items[frame])
        array_each (other, &replay->variants)
            other->checked_frame = nullptr;
    player_load_frame(player, &replay->capture->frames.items[frame]);
    player->executables = variant->executables;
    player->checks_errors = variant->checked_frame != player->frame;
    if (!player->checks_errors)
        return false;
    run_frame(player);
    variant->checked_frame = player->frame;
    player->checks_errors = false;
    return true;
}

/* Returns the image whose rows `pixels` has from the bottom up. */
static struct render_image flip_image(struct arena *arena, const struct webgl_frame *frame,
                                      const uint8_t *pixels)
{
    size_t row_size = (size_t)4 * frame->width;
    uint8_t *flipped = arena_alloc(arena, frame->height, row_size);
    for (size_t y = 0; y < frame->height; y++)
        memcpy(flipped + y * row_size, pixels + (frame->height - 1 - y) * row_size, row_size);
    return (struct render_image){frame->width, frame->height, flipped};
}

static struct render_image render_frame(struct replay *base, struct arena *result_arena, size_t frame_index,
                                        size_t variant)
{
    struct webgl_replay *replay = (struct webgl_replay *)base;
    const struct webgl_frame *frame = &replay->capture->frames.items[frame_index];
    if (!select_frame(replay, frame_index, variant))
        run_frame(&replay->player);
    uint8_t *pixels = arena_alloc(result_arena, (size_t)frame->width * frame->height, 4);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, replay->player.objects[frame->framebuffer]);
    glReadPixels(0, 0, (GLsizei)frame->width, (GLsizei)frame->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    gl_check_error(base->arena, "reading the image of a frame");
    return flip_image(result_arena, frame, pixels);
}

static struct render_image get_captured_image(struct replay *base, struct arena *result_arena,
                                              size_t frame_index)
{
    const struct webgl_frame *frame = &((struct webgl_replay *)base)->capture->frames.items[frame_index];
    return flip_image(result_arena, frame, frame->pixels);
}

static void time_frame(struct replay *base, size_t frame, size_t variant, double *seconds, size_t count)
{
    struct webgl_replay *replay = (struct webgl_replay *)base;
    select_frame(replay, frame, variant);
    for (size_t i = 0; i < count; i++)
        webgl_time_frame(&replay->clock, false, &seconds[i]);
}

static void begin_counting(void *data)
{
    glBeginQuery(GL_SAMPLES_PASSED, ((const struct webgl_draw_visitor *)data)->query);
}

static void end_counting(void *data)
{
    struct webgl_draw_visitor *visitor = data;
    GLuint passed_count = 0;
    GLint sample_count = 0;
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(visitor->query, GL_QUERY_RESULT, &passed_count);
    glGetIntegerv(GL_SAMPLES, &sample_count);
    visitor->pixel_counts[visitor->draw++] = passed_count / MAX(sample_count, 1);
}

static void count_pixels(void *data)
{
    struct webgl_draw_visitor *visitor = data;
    struct webgl_replay *replay = visitor->replay;
    struct webgl_player *player = &replay->counting_player;
    player_activate(player);
    if (!player->executables)
        player->executables = link_programs(replay, replay->base.programs.items, nullptr);
    player_load_frame(player, replay->player.frame);
    visitor->query = gl_create_object(player->frame_arena, glGenQueries, glDeleteQueries);
    player->before_draw = begin_counting;
    player->after_draw = end_counting;
    player->draw_data = visitor;
    run_frame(player);
}

/* Returns the pixels of each draw of the selected frame, which has the index `frame`. */
static const int64_t *get_pixel_counts(struct webgl_replay *replay, size_t frame)
{
    if (replay->pixel_counts[frame])
        return replay->pixel_counts[frame];
    size_t draw_count = replay->player.frame->draw_count;
    struct webgl_draw_visitor visitor = {replay, .pixel_counts =
                                                     arena_new(replay->base.arena, int64_t, draw_count + 1)};
    if (arena_try(replay->base.arena, count_pixels, &visitor))
        memset(visitor.pixel_counts, -1, draw_count * sizeof *visitor.pixel_counts);
    player_load_frame(&replay->counting_player, nullptr);
    player_activate(&replay->player);
    return replay->pixel_counts[frame] = visitor.pixel_counts;
}

static struct replay_draws time_draws(struct replay *base, struct arena *result_arena, size_t frame,
                                      size_t variant)
{
    struct webgl_replay *replay = (struct webgl_replay *)base;
    select_frame(replay, frame, variant);
    double *seconds = arena_new(result_arena, double, replay->player.frame->draw_count + 1);
    webgl_time_frame(&replay->clock, true, seconds);
    const int64_t *pixel_counts = get_pixel_counts(replay, frame);
    struct replay_draws draws = {};
    size_t program = 0;
    array_each (command, &replay->player.frame->commands) {
        if (command->opcode == WEBGL_USE_PROGRAM)
            program = replay->program_indices[command->arguments[0].u];
        if (command->opcode == WEBGL_DRAW)
            array_push(result_arena, &draws,
                       (struct replay_draw){program, seconds[draws.count], pixel_counts[draws.count]});
    }
    return draws;
}

static void visit_inputs(void *data)
{
    struct webgl_draw_visitor *visitor = data;
    if (visitor->remaining_count && *visitor->requested_draws == visitor->draw) {
        *visitor->inputs++ = player_read_inputs(&visitor->replay->player, visitor->arena);
        visitor->requested_draws++;
        visitor->remaining_count--;
    }
    visitor->draw++;
}

static struct replay_inputs *read_inputs(struct replay *base, struct arena *result_arena, size_t frame,
                                         const size_t *draws, size_t count)
{
    struct webgl_replay *replay = (struct webgl_replay *)base;
    struct replay_inputs *inputs = arena_new(result_arena, struct replay_inputs, count + 1);
    struct webgl_draw_visitor visitor = {replay, .arena = result_arena, draws, inputs, count};
    select_frame(replay, frame, REPLAY_ORIGINAL);
    replay->player.before_draw = visit_inputs;
    replay->player.draw_data = &visitor;
    run_frame(&replay->player);
    replay->player.before_draw = nullptr;
    gl_check_error(base->arena, "reading the inputs of a draw");
    return inputs;
}

struct replay *webgl_open_capture(struct arena *arena, const char *name, const struct capture_file *file)
{
    static const struct replay_backend backend = {.add_variant = add_variant,
                                                  .render_frame = render_frame,
                                                  .time_frame = time_frame,
                                                  .time_draws = time_draws,
                                                  .read_inputs = read_inputs,
                                                  .get_captured_image = get_captured_image};
    const struct webgl_capture *capture = webgl_decode_capture(arena, name, file);
    struct webgl_replay *replay = arena_new(arena, struct webgl_replay, 1);
    *replay = (struct webgl_replay){
        .base = {arena, &backend, capture->is_webgl2 ? "WebGL 2" : "WebGL 1",
                 .frame_count = capture->frames.count},
        .capture = capture,
        .program_indices = arena_new(arena, size_t, capture->programs.count + 1),
        .player = {arena, capture, .es = true},
        .counting_player = {arena, capture, .es = false},
        .pixel_counts = arena_new(arena, int64_t *, capture->frames.count),
    };
    for (size_t i = 0; i < capture->programs.count; i++) {
        const struct webgl_program *program = &capture->programs.items[i];
        struct replay_program sources = {
            .sources[STAGE_VERTEX] = {program->vertex, .size = strlen(program->vertex)},
            .sources[STAGE_FRAGMENT] = {program->fragment, .size = strlen(program->fragment)}};
        replay->program_indices[i] = replay_intern_program(&replay->base, sources);
    }
    const struct renderer *renderer = player_activate(&replay->player);
    replay->base.renderer = renderer->name;
    replay->base.is_software = renderer->is_software;
    replay->clock = webgl_create_clock(&replay->player, renderer->is_software);
    array_push(
        arena, &replay->variants,
        (struct webgl_variant){.executables = link_programs(replay, replay->base.programs.items, nullptr)});
    return &replay->base;
}
