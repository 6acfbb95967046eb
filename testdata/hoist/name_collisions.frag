// A struct and a macro have the names that the new array would get.
// RUN: --host --only hoist -Dhoisted_frag2=1
// CHECK: hoisted_frag3[
#version 330
struct hoisted_frag { float unused; };
uniform vec3 direction;
in vec3 normal;
out vec4 color;

void main()
{
    color = vec4(dot(normal, normalize(direction)));
}
