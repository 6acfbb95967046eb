// The branch proves that the second min changes nothing. The first is outside it.
// RUN: --only needless-bound --always-emit
// FIRES: needless-bound 1
#version 330
uniform float limit;
in vec2 uv;
out vec4 color;

void main()
{
    color = vec4(min(limit, 0.75) * uv.x);
    if (limit < 0.25)
        color.y = min(limit, 0.5) * uv.y;
}
