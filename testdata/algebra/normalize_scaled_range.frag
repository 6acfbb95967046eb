// The scale keeps the squared length in range.
// RUN(tiny): --only normalize-scaled --always-emit -DSCALED=p*1e-20
// RUN(unit): --only normalize-scaled --always-emit -DSCALED=basis*normalize(p)
// FIRES: normalize-scaled 0
#version 330
in vec3 p;
uniform mat3 basis;
out vec4 color;

void main()
{
    color = vec4(normalize(SCALED), 1.0);
}
