// A pass-through geometry shader can set gl_Layer, but cannot modify a vertex as QUIET does.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): geometry-passthrough 1
// FIRES(quiet): geometry-passthrough 0
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 color;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Layer = gl_PrimitiveIDIn & 3;
#if QUIET
        gl_Position = 2.0 * gl_in[i].gl_Position;
#else
        gl_Position = gl_in[i].gl_Position;
#endif
        color = tint[i];
        EmitVertex();
    }
}
