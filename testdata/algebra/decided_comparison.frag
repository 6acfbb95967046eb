// RUN: --only algebra --exact
// FIRES: decided-comparison 1
// CHECK-NOT: texture(
#version 330
in vec3 p;
in float x;
in vec2 uv;
uniform sampler2D image;
out vec4 color;

void main()
{
    color = vec4(p, 1.0);
    if (clamp(x, 0.0, 1.0) > 2.0)
        color = texture(image, uv);
}
