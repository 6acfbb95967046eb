// RUN(emitted): --api gl --only join-continue --always-emit
// RUN(alone): --api gl --only join-continue
// FIRES(emitted): join-continue 2
// CHECK(emitted): for (int i = 0;
// CHECK-NOT(emitted): continue
// UNCHANGED(alone)
#version 330
in vec4 tint;
out vec4 color;

void main()
{
    vec4 sum = vec4(0.0), at = tint;
    for (int i = 0; i < 6; i++) {
        at = fract(at.yzwx + 0.37);
        if (at.x < 0.3)
            continue;
        sum += at * 0.1;
        if (at.y < 0.3)
            continue;
        if (sum.z > 0.25)
            break;
        at *= 0.9;
    }
    color = sum;
}
