// limit.x must be multiplied by the 0 first, because limit.x * limit.y overflows.
// RUN: --only algebra --always-emit
// UNIFORM: enabled 0
// UNIFORM: limit 1e20 1e20
// FIRES: regroup-product 0
// PIXEL: 0 0 0 0
#version 330
in vec4 tint;
uniform float enabled;
uniform vec2 limit;
out vec4 color;

void main()
{
    color = tint * enabled * limit.x * limit.y;
}
