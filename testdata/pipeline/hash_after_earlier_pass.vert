// The fragment stage hashes `seed`, so it must stay exact even after an earlier pass has changed this stage.
// RUN: --only flatten --link
// FIRES: share-branch-work
// FIRES: loop-reciprocal 1
// CHECK: / cell
#version 330
uniform int count;
uniform float cell, radius;
in vec4 position;
out float seed, glow;

void main()
{
    if (position.x > 0.5)
        glow = sin(atan(position.y));
    else
        glow = cos(atan(position.y));
    seed = 0.0;
    for (int i = 0; i < count; i++) {
        seed += sin(position.z * float(i)) / cell;
        glow += cos(position.z * float(i)) / radius;
    }
    gl_Position = position;
}
