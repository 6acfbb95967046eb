// RUN: --link --only varyings
// FIRES: dead-varying 2
// FIRES: pack-varyings
#version 410
in vec4 position;
out Surface {
    vec2 uv;
    flat vec2 cell;
    vec3 unread;
} surface;
out mat3 frame;
out mat2 partly;
out vec2 taps[2];
out vec4 indexed[2];

void main()
{
    surface.uv = position.xy;
    surface.cell = position.zw;
    surface.unread = exp(position.xyz);
    frame = mat3(sin(position.xyz), cos(position.xyz), sqrt(abs(position.yzw)));
    partly = mat2(position * position);
    taps[0] = position.xy * 3.0;
    taps[1] = position.zw * 5.0;
    indexed[0] = position * 7.0;
    indexed[1] = position * 0.25;
    gl_Position = position;
}
