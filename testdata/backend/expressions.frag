#version 400
// RUN: --always-emit --only specialize
uniform mat3 turn;
uniform float scale;
uniform bool flip;
in vec3 normal;
out vec4 color;

void main()
{
    // CHECK: vec3 moved = (normal * scale) + 0.1;
    vec3 moved = normal * scale + 0.1;
    // CHECK: vec3 chosen = flip ? moved : normal;
    vec3 chosen = flip ? moved : normal;
    // CHECK: precise float exact =
    precise float exact = chosen.x * chosen.y + 1e-7;
    // CHECK: mat3(turn[0] + 0.5, turn[1] + 0.5, turn[2] + 0.5)
    mat3 shifted = turn + 0.5;
    // CHECK: vec4({{.*}}.zy, exact, 0.33333334)
    color = vec4((shifted * chosen).zy, exact, 1.0 / 3.0);
}
