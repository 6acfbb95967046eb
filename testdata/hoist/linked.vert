// Linked stages share one derived uniform. Unlinked stages get one each, and the host still computes it once.
// RUN(linked): --host --link --only hoist
// RUN(apart): --host --only hoist
// MANIFEST(linked): "name": "hoisted", "type": "vec4", "length": 1, "stages": [ "vert", "frag" ]
// MANIFEST-NOT(linked): hoisted_frag
// MANIFEST(apart): "hoisted_vert"
// MANIFEST(apart): "hoisted_frag"
#version 300 es
uniform vec3 sun;
in vec4 position;
out vec3 normal;
out float lit;

void main()
{
    normal = position.zxy;
    lit = dot(position.xyz, normalize(sun));
    gl_Position = position;
}
