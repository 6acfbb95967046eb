// A constant that the interface uses has the name that the first packed attribute would get.
// RUN: --host --pack-attributes
// CHECK: in vec4 packedNew0;
#version 330
const int packed0 = 2;
uniform vec4 scales[packed0];
in vec4 position;
in vec2 uv0, uv1;
out vec4 uvs;

void main()
{
    uvs = vec4(uv0, uv1) * scales[1];
    gl_Position = position;
}
