// With MOON defined, the function has a second caller, so its argument is not always `sun`.
// RUN: diff --host --api gl --only hoist
// UNCHANGED
// REPORT: [hoist-value]
#version 330
uniform vec3 sun, moon;
in vec3 a;
out vec4 color;

float facing(vec3 light)
{
    return dot(a, normalize(light));
}

void main()
{
    color = vec4(facing(sun));
#ifdef MOON
    color += facing(moon);
#endif
}
