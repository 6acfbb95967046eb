// The advice depends on max_vertices, not on the number of vertices emitted.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): geometry-output-size 1
// FIRES(quiet): geometry-output-size 0
#version 450
layout(triangles) in;
#if QUIET
layout(triangle_strip, max_vertices = 3) out;
#else
layout(triangle_strip, max_vertices = 64) out;
#endif
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 color;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        color = tint[i];
        EmitVertex();
    }
}
