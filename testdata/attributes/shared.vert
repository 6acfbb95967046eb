// RUN: --api gl --host --pack-attributes --packing fixtures/quad.json
// MANIFEST: "position.x", "position.y", "uv.x", "uv.y"
#version 330
// CHECK: in vec4 packed0;
in vec2 position;

void main()
{
    gl_Position = vec4(position, 0.0, 1.0);
}
