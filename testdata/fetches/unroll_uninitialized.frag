// The source relies on the uninitialized `sum` being 0, and unrolling makes the component index constant.
// RUN: --api gl --only unroll-loop
// FIRES: unroll-loop 1
// CHECK-NOT: +=
// CHECK-NOT: [
#version 330
in vec4 tint;
out vec4 color;

vec4 bend(vec4 x)
{
    x = x * x.yzwx * 0.5 + x.wzyx * 0.25;
    x = x * x.yzwx * 0.5 + x.wzyx * 0.25;
    return x * x.yzwx * 0.5 + x.wzyx * 0.25;
}

void main()
{
    vec4 sum;
    for (int i = 0; i < 3; i++) {
        vec4 part = bend(bend(bend(bend(bend(bend(bend(clamp(tint * cos(float(i)), 0.0, 1.0)))))))) + 0.1;
        sum[i] = part[i];
        sum.a += part.a;
    }
    color = sum;
}
