// RUN: --api gl --host --pack-attributes --only pack-attributes
// FACT: attribute shift per-instance
// FACT: attribute layer range -5 5
// FACT: attribute bone range 0 200
// FIRES: merge-attributes 0
// MANIFEST: "instance"
// MANIFEST: VK_FORMAT_R8G8B8A8_SINT
// MANIFEST: VK_FORMAT_R8G8B8A8_UINT
#version 330
// No two attributes have the same type and step rate, except the last two, whose width is unknown.
in vec2 position;
in vec2 shift;
in ivec2 layer;
in uvec2 bone;
in ivec2 cell;
in ivec2 tile;
out vec4 colour;

void main()
{
    colour = vec4(cell + tile + layer, bone);
    gl_Position = vec4(position + shift, 0.0, 1.0);
}
