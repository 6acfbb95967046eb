// The best reassociation crosses the call and yields no edit. A barrier at the call gives one that does.
// RUN: diff --only regroup-product
// FACT: varying uv,b range 0 1
// CHECK: + color.rgb = lit(a) * (uv.x * b.x);
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

vec3 lit(vec3 v)
{
    return v * uv.y;
}

void main()
{
    color.rgb = lit(a) * uv.x * b.x;
    color.a = 1.0;
}
