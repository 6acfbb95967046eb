// RUN(facts): --api gl --host --pack-attributes --only pack-attributes --link --facts compress.facts
// RUN(unlinked): --api gl --host --pack-attributes --only pack-attributes --facts compress.facts
// RUN(exact): --api gl --host --pack-attributes --only pack-attributes --link --facts compress.facts --exact
// RUN(names): --api gl --host --pack-attributes --only pack-attributes --link
// FIRES(unlinked,exact,names): compress-attribute 0
// WAITS(unlinked): compress-attribute --link
// FIRES(facts): compress-attribute 1
// MANIFEST(facts): VK_FORMAT_R8G8B8A8_UNORM
#version 330
in vec4 position;
in vec4 colour;
in vec4 magnified;
in vec4 texcoord;
out vec4 shade;
out vec4 stripes;
out vec4 uv;

void main()
{
    shade = colour;
    stripes = magnified * 4096.0;
    uv = texcoord;
    gl_Position = position;
}
