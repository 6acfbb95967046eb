// RUN: diff --host --api gl --only hoist
// NO-DRAW: the application must set the new uniform
// CHECK: +uniform vec3 sunNormalized; // set by the host to normalize(sun)
// CHECK: + color = vec4(dot(a, sunNormalized));
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform vec3 sun;

void main()
{
    color = vec4(dot(a, normalize(sun)));
}
