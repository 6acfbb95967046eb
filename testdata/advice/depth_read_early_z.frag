// Only reading gl_FragCoord.z is reported, and only for old GPUs.
// RUN(fires): check --target geforce-6 -DQUIET=0
// RUN(quiet): check --target geforce-6 -DQUIET=1
// FIRES(fires): depth-read-early-z 1
// FIRES(quiet): depth-read-early-z 0
// RUN(modern): check --target ada -DQUIET=0
// FIRES(modern): depth-read-early-z 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
#if QUIET
    color = gl_FragCoord.xyxy;
#else
    color = gl_FragCoord.xyzz;
#endif
}
