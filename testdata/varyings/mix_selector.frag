#version 330
uniform float sentinel, level;
in vec2 uv;
out vec4 color;

// CHECK: step(
void main()
{
    color = vec4(mix(0.5, sentinel * (1.0 + abs(uv.x)), step(0.75, sqrt(level) * exp(level))));
}
