// With QUIET the uniforms are in a block, which one API call updates.
// RUN(fires): check --enable loose-uniforms -DQUIET=0
// RUN(quiet): check --enable loose-uniforms -DQUIET=1
// FIRES(fires): loose-uniforms 1
// FIRES(quiet): loose-uniforms 0
#version 330
#if QUIET
uniform Material { float u0, u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15; };
#else
uniform float u0, u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15;
#endif
out vec4 color;

void main()
{
    color = vec4(u0 * u1 * u2 * u3, u4 * u5 * u6 * u7, u8 * u9 * u10 * u11, u12 * u13 * u14 * u15);
}
