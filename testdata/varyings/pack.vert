// RUN: --link --only pack-varyings
// FIRES: pack-varyings 2
#version 300 es
in vec4 position;
out vec2 uv0, uv1;
out mediump vec3 tint;
out mediump float fog;
centroid out vec2 edge;
flat out vec2 corner;
flat out int layer;
out float last;

void main()
{
    uv0 = position.xy;
    uv1 = position.zw;
    tint = position.xyz * 0.5;
    fog = position.w * position.x;
    edge = position.yz * 0.25;
    corner = position.wx + 1.0;
    layer = int(position.x * 4.0);
    last = position.z * position.z;
    gl_Position = position;
}
