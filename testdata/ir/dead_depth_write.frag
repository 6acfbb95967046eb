// A depth write in dead code must not become a real one.
// RUN: --always-emit --exact
// CHECK-NOT: gl_FragDepth
#version 330
in vec3 p;
out vec4 color;

void main()
{
    bool never = false;
    if (never)
        gl_FragDepth = 0.0;
    color = vec4(p, 1.0);
}
