// RUN: --always-emit
#version 330
in vec2 uv;
out vec4 color;

void main()
{
    // CHECK: gl_MaxDrawBuffers
    color = vec4(uv, 1.0 / float(gl_MaxDrawBuffers), 1.0);
}
