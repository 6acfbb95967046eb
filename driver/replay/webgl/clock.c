/* A fast GPU finishes commands sooner than the driver submits them, and a timer query would include its idle
 * time. Each run therefore starts with a draw that keeps the GPU busy until the whole frame has been
 * submitted. */
#include "driver/replay/webgl/clock.h"

#include "driver/render/timing.h"

/* The longest delay takes tens of milliseconds. */
enum { MIN_DELAY_ITERATION_COUNT = 1 << 12, MAX_DELAY_ITERATION_COUNT = 1 << 21 };

static const char delay_source[] = "#version 300 es\n"
                                   "uniform highp int count;\n"
                                   "out highp vec4 color;\n"
                                   "void main() {\n"
                                   "    color = gl_FragCoord;\n"
                                   "    for (highp int i = 0; i < count; i++) color = sin(color);\n"
                                   "}\n";

struct webgl_clock webgl_create_clock(struct webgl_player *player, bool is_software)
{
    struct webgl_clock clock = {
        player, .has_queries = !is_software && epoxy_has_gl_extension("GL_EXT_disjoint_timer_query"),
        .delay_iteration_count = MIN_DELAY_ITERATION_COUNT};
    if (!clock.has_queries)
        return clock;
    clock.delay_program = player_link_pass(player, delay_source);
    clock.delay_framebuffer = gl_create_object(player->arena, glGenFramebuffers, glDeleteFramebuffers);
    GLuint target = gl_create_object(player->arena, glGenRenderbuffers, glDeleteRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, clock.delay_framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    return clock;
}

static void begin_interval(void *data)
{
    struct webgl_clock *clock = data;
    struct arena *arena = clock->player->arena;
    if (!clock->has_queries) {
        glFinish();
        clock->start_time = timing_read_clock();
        return;
    }
    if (clock->interval_count == clock->queries.count)
        array_push(arena, &clock->queries, gl_create_object(arena, glGenQueries, glDeleteQueries));
    glBeginQuery(GL_TIME_ELAPSED, clock->queries.items[clock->interval_count]);
}

static void end_interval(void *data)
{
    struct webgl_clock *clock = data;
    if (clock->has_queries) {
        glEndQuery(GL_TIME_ELAPSED);
    } else {
        glFinish();
        clock->seconds[clock->interval_count] = timing_read_clock() - clock->start_time;
    }
    clock->interval_count++;
}

/* Returns a fence that the GPU signals when the delay is over. */
static GLsync submit_delay(const struct webgl_clock *clock)
{
    const struct gl_program *program = &clock->delay_program->reflection;
    player_begin_pass(clock->player, clock->delay_framebuffer, 1, 1);
    glUseProgram(program->name);
    glUniform1i(program->uniforms.items[0].location, clock->delay_iteration_count);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    return fence;
}

/* Returns false if the delay was too short, after doubling it. */
static bool try_run(struct webgl_clock *clock, bool times_draws)
{
    struct webgl_player *player = clock->player;
    player_run_commands(player, &player->frame->reset);
    GLsync fence = clock->has_queries ? submit_delay(clock) : nullptr;
    clock->interval_count = 0;
    player->before_draw = times_draws ? begin_interval : nullptr;
    player->after_draw = times_draws ? end_interval : nullptr;
    player->draw_data = clock;
    if (!times_draws)
        begin_interval(clock);
    player_run_commands(player, &player->frame->commands);
    if (!times_draws)
        end_interval(clock);
    player->before_draw = player->after_draw = nullptr;
    if (!fence)
        return true;
    glFlush();
    bool was_idle = glClientWaitSync(fence, 0, 0) != GL_TIMEOUT_EXPIRED;
    glDeleteSync(fence);
    glFinish();
    if (!was_idle || clock->delay_iteration_count == MAX_DELAY_ITERATION_COUNT)
        return true;
    clock->delay_iteration_count *= 2;
    return false;
}

void webgl_time_frame(struct webgl_clock *clock, bool times_draws, double *seconds)
{
    clock->seconds = seconds;
    while (!try_run(clock, times_draws))
        continue;
    for (size_t i = 0; clock->has_queries && i < clock->interval_count; i++) {
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64vEXT(clock->queries.items[i], GL_QUERY_RESULT, &nanoseconds);
        seconds[i] = (double)nanoseconds * 1e-9;
    }
    gl_check_error(clock->player->arena, "timing a frame");
}
