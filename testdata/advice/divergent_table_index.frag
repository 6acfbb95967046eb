// With QUIET the index is uniform, so one access serves the whole wave.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): divergent-table-index 1
// FIRES(quiet): divergent-table-index 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
const float table[8] = float[](0.1, 0.7, 0.3, 0.9, 0.2, 0.8, 0.4, 0.6);
layout(binding = 0) uniform Frame { int frame; };

void main()
{
#if QUIET
    color = vec4(table[frame & 7]);
#else
    color = vec4(table[int(gl_FragCoord.x) & 7]);
#endif
}
