// The matrices that the loop reads stay live in registers for the whole loop.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): register-pressure 1
// FIRES(quiet): register-pressure 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D image;
#define FETCH(i) texture(image, uv + 0.01 * float(i))

void main()
{
    mat4 m0 = mat4(FETCH(0), FETCH(1), FETCH(2), FETCH(3));
    mat4 m1 = mat4(FETCH(4), FETCH(5), FETCH(6), FETCH(7));
    mat4 m2 = mat4(FETCH(8), FETCH(9), FETCH(10), FETCH(11));
    mat4 m3 = mat4(FETCH(12), FETCH(13), FETCH(14), FETCH(15));
    mat4 m4 = mat4(FETCH(16), FETCH(17), FETCH(18), FETCH(19));
    mat4 m5 = mat4(FETCH(20), FETCH(21), FETCH(22), FETCH(23));
    mat4 m6 = mat4(FETCH(24), FETCH(25), FETCH(26), FETCH(27));
    mat4 m7 = mat4(FETCH(28), FETCH(29), FETCH(30), FETCH(31));
    mat4 m8 = mat4(FETCH(32), FETCH(33), FETCH(34), FETCH(35));
    mat4 m9 = mat4(FETCH(36), FETCH(37), FETCH(38), FETCH(39));
    color = normal.xyzz;
    for (int i = 0; i < int(uv.x); i++)
#if QUIET
        color = m0 * color;
#else
        color = m0 * (m1 * (m2 * (m3 * (m4 * (m5 * (m6 * (m7 * (m8 * (m9 * color)))))))));
#endif
}
