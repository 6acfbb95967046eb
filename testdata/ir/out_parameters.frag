// RUN: --always-emit --exact
// CHECK-NOT: Surface s
#version 330
in vec3 p;
in float x;
in float y;
out vec4 color;

struct Surface {
    vec3 base;
    float layers[2];
};

void wear(inout Surface surface, out float amount)
{
    amount = surface.layers[1] * 0.5;
    surface.base.zx *= amount;
}

void main()
{
    Surface s = Surface(p, float[2](x, y));
    float taken;
    wear(s, taken);
    wear(s, s.layers[0]);
    color = vec4(s.base * s.layers[1], taken + s.layers[0]);
}
