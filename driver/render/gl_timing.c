/* Times the draw call or dispatch of a GL program. */
#include "driver/render/gl.h"
#include "driver/render/timing.h"

struct gl_workload {
    struct render_workload workload;
    struct gl_program *program;
    struct render_scene scene;
    GLuint mesh, framebuffer;
    GLuint query; /* 0 if the CPU's clock is used */
};

static void bind_workload(struct gl_workload *workload)
{
    struct gl_program *program = workload->program;
    gl_activate_context(workload->scene.arena, program->es);
    glUseProgram(program->name);
    gl_bind_textures(program);
    array_each (block, &program->blocks)
        glBindBufferBase(block->target, block->binding, block->buffer);
    if (program->timed_stage == STAGE_COMPUTE)
        return;
    glBindVertexArray(workload->mesh);
    glBindFramebuffer(GL_FRAMEBUFFER, workload->framebuffer);
    gl_set_pipeline_state(program, &workload->scene);
}

static void issue_commands(const struct gl_workload *workload, unsigned repeat_count)
{
    const struct gl_program *program = workload->program;
    for (unsigned i = 0; i < repeat_count; i++) {
        if (program->timed_stage != STAGE_COMPUTE) {
            glDrawArrays(program->primitive, 0, (GLsizei)mesh_count_vertices(&workload->scene));
            continue;
        }
        gl_dispatch_scene(program, &workload->scene);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
}

/* Returns the GPU's time, or 0 if the driver reports that its timer was disturbed. */
static double time_with_query(const struct gl_workload *workload, unsigned repeat_count)
{
    /* The driver validates the new state in this call, and the GPU is busy when the query begins. */
    issue_commands(workload, 1);
    glBeginQuery(GL_TIME_ELAPSED, workload->query);
    issue_commands(workload, repeat_count);
    glEndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    GLint is_disjoint = GL_FALSE;
    if (workload->program->es) {
        glGetQueryObjectui64vEXT(workload->query, GL_QUERY_RESULT, &nanoseconds);
        glGetIntegerv(GL_GPU_DISJOINT_EXT, &is_disjoint);
    } else {
        glGetQueryObjectui64v(workload->query, GL_QUERY_RESULT, &nanoseconds);
    }
    return is_disjoint ? 0 : (double)nanoseconds * 1e-9;
}

static double time_with_clock(const struct gl_workload *workload, unsigned repeat_count)
{
    glFinish();
    double start = timing_read_clock();
    issue_commands(workload, repeat_count);
    glFinish();
    return timing_read_clock() - start;
}

static double run_workload(struct render_workload *base, unsigned repeat_count)
{
    struct gl_workload *workload = (struct gl_workload *)base;
    bind_workload(workload);
    double seconds = workload->query ? time_with_query(workload, repeat_count) : 0;
    seconds = seconds > 0 ? seconds : time_with_clock(workload, repeat_count);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    gl_check_error(workload->scene.arena, "timing");
    return seconds;
}

struct render_workload *gl_create_workload(struct render_drawable *drawable, struct render_scene *scene)
{
    struct gl_program *program = (struct gl_program *)drawable;
    struct gl_workload *workload = arena_new(scene->arena, struct gl_workload, 1);
    const struct renderer *renderer = gl_activate_context(scene->arena, program->es);
    glUseProgram(program->name);
    gl_set_uniforms(program, scene);
    gl_create_textures(program, scene);
    *workload = (struct gl_workload){{run_workload}, program, .scene = *scene};
    if (program->timed_stage != STAGE_COMPUTE) {
        workload->mesh = gl_set_mesh(program, scene);
        workload->framebuffer = gl_set_targets(program, scene);
    }
    /* The queries of llvmpipe count only rasterization. */
    if (!renderer->is_software && (!program->es || epoxy_has_gl_extension("GL_EXT_disjoint_timer_query")))
        workload->query = gl_create_object(scene->arena, glGenQueries, glDeleteQueries);
    return &workload->workload;
}
