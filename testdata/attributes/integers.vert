// RUN: --api gl --host --pack-attributes --only pack-attributes
// FACT: attribute cell,tile range 0 1000
// FIRES: merge-attributes 2
// MANIFEST: DXGI_FORMAT_R16G16B16A16_UINT
#version 330
uniform vec4 packed0;
// CHECK: in uvec4 packedNew0;
in uvec2 cell;
in uvec2 tile;
out vec4 colour;

void main()
{
    colour = vec4(cell, tile);
    gl_Position = packed0;
}
