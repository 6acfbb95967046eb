// With QUIET this is a pass-through geometry shader, which has its own fast path.
// RUN(fires): check --enable mesh-shader -DQUIET=0
// RUN(quiet): check --enable mesh-shader -DQUIET=1
// FIRES(fires): mesh-shader 1
// FIRES(quiet): mesh-shader 0
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 color;

void main()
{
    for (int i = 0; i < 3; i++) {
#if QUIET
        gl_Position = gl_in[i].gl_Position;
#else
        gl_Position = gl_in[i].gl_Position - gl_in[0].gl_Position;
#endif
        color = tint[i];
        EmitVertex();
    }
}
