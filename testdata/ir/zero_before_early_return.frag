// The output needs no zero if every path writes it, and keeps it if one does not.
// RUN(always): --always-emit --exact -DALWAYS=1
// CHECK-NOT(always): vec4(0.0)
// RUN(partly): --always-emit --exact -DALWAYS=0
// CHECK(partly): vec4(0.0)
#version 330
in vec4 shade;
out vec4 color;

void main()
{
    float fade = 1.0;
    if (shade.x > 0.3) {
        if (shade.y > 0.6) {
            color = sqrt(abs(shade));
            return;
        }
        fade = sin(shade.z);
    }
#if !ALWAYS
    if (shade.w > 0.5)
#endif
        color = exp2(shade * fade - 1.0);
}
