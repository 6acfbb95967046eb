// The sum is still zero here, but `+=` must not become `=`: the next light would overwrite this one.
// RUN: diff --only algebra
// FACT: varying uv range 0 1
// CHECK-NOT: sheen =
// CHECK: + sheen += a * (uv.x * uv.y);
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
vec3 sheen = vec3(0.0);

void addLight()
{
    sheen += a * uv.x * uv.y;
}

void main()
{
    addLight();
    color = vec4(sheen, 1.0);
}
