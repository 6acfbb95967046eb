// RUN: diff --only regroup-product
// FACT: varying uv range 0 1
// CHECK: - c *= uv.x;
// CHECK: - c *= uv.y;
// CHECK: + c *= uv.{{[xy]}} * uv.{{[xy]}};
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform sampler2D image;

void main()
{
    vec4 c = texture(image, uv);
    c *= uv.x;
    c *= uv.y;
    color = c;
}
