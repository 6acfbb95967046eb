// RUN: --api gl --host --pack-attributes --packing fixtures/quad.json
// ERROR: the shared packing lacks the attribute 'normal'
#version 330
in vec2 position;
in vec3 normal;

void main()
{
    gl_Position = vec4(position, normal.xy);
}
