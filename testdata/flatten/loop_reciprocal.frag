// Only the first divisor is both loop-invariant and free of sensitive consumers.
// RUN: --only loop-reciprocal
// FIRES: loop-reciprocal 1
// CHECK: 1.0 / radius
// CHECK: for (
// CHECK-NOT: / radius
// CHECK: / cell
#version 330
uniform int count;
uniform vec3 radius;
uniform float cell;
in vec3 place;
out vec4 color;

void main()
{
    vec3 sum = vec3(0.0);
    for (int i = 1; i <= count; i++) {
        float t = float(i);
        sum += sin(place * t) / radius + radius / (t + 1.0) + floor(t / cell);
    }
    color = vec4(sum, 1.0);
}
