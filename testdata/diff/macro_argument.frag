// A macro argument can be edited. A macro body cannot, since other calls expand it too.
// RUN: diff --only constant-power
// CHECK-NOT: -#define
// CHECK: + color.x = HALF({{.*}} * {{.*}});
// CHECK-NOT: + color.y
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
#define HALF(x) (0.5 * (x))
#define LIFT(x) (pow(x, 3.0) + 0.1)

void main()
{
    color = vec4(0.0);
    color.x = HALF(pow(abs(uv.x), 3.0));
    color.y = LIFT(abs(uv.y));
}
