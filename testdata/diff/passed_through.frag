// optimize cannot regenerate this shader, but diff can edit it.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// CHANGED
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform vec4 tints[gl_MaxDrawBuffers];

void main()
{
    color = tints[0] * dot(normalize(a), b);
}
