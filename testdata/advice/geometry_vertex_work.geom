// With QUIET the product depends on two vertices, so it cannot move to the vertex stage.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): geometry-vertex-work 1
// FIRES(quiet): geometry-vertex-work 0
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 color;
layout(binding = 0) uniform View { mat4 view; };

void main()
{
    for (int i = 0; i < 3; i++) {
#if QUIET
        gl_Position = view * (gl_in[i].gl_Position - gl_in[0].gl_Position);
#else
        gl_Position = view * gl_in[i].gl_Position;
#endif
        color = tint[i];
        EmitVertex();
    }
}
