// With QUIET the depth write is conservative, which keeps the early depth test.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): depth-write-early-z 1
// FIRES(quiet): depth-write-early-z 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
#if QUIET
layout(depth_greater) out float gl_FragDepth;
#endif

void main()
{
    color = vec4(normal, 1.0);
    gl_FragDepth = gl_FragCoord.z + abs(uv.x);
}
