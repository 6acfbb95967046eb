#version 330
// RUN: --always-emit --only specialize
// The value that leaves a loop which never breaks must be assigned too.
// UNIFORM: bound 9
// PIXEL: 0.75 0 0 1
uniform float bound;
out vec4 color;

void main()
{
    float found = 0.75;
    for (int i = 0; i < 4; i++) {
        if (float(i) > bound) {
            found = float(i) * 0.1;
            break;
        }
    }
    color = vec4(found, 0.0, 0.0, 1.0);
}
