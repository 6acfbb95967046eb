// RUN: --api gl --host --pack-attributes --only pack-attributes --link
// FACT: attribute normal unit
// FACT: attribute glow range 0 1
// FACT: attribute offset range -3 3
// FACT: attribute height range 100 101
// FIRES: compress-attribute 4
// MANIFEST: "octahedral": true
// MANIFEST: VK_FORMAT_A2B10G10R10_UNORM_PACK32
// MANIFEST: VK_FORMAT_R16G16B16A16_SFLOAT
// MANIFEST: "bias": 100
// NO-DRAW: the decoding needs repacked data, which tests/vertex draws
#version 330
in vec4 position;
in vec3 normal;
in vec3 glow;
in vec4 offset;
in vec4 height;
out vec3 facing, bright;
out vec4 moved, raised;

void main()
{
    facing = normal * 8.0;
    bright = glow * 3.0;
    moved = offset;
    raised = height - 100.0;
    gl_Position = position;
}
