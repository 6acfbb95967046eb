#version 400
// RUN: --always-emit --only specialize
// CHECK: const Stop stops[2] =
// CHECK: frexp(
in vec2 uv;
out vec4 color;

void main()
{
    struct Stop { float at; vec3 tint; };
    const Stop stops[2] = Stop[](Stop(0.25, vec3(0.5)), Stop(0.75, vec3(0.1, 0.2, 0.3)));
    Stop stop = stops[int(uv.x > 0.5)];
    int exponent;
    float fraction = frexp(abs(uv.y) + 3.0, exponent);
    color = vec4(stop.tint * stop.at, fraction * 0.1 * float(exponent));
}
