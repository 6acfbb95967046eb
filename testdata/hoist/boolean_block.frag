// A std140 block has known offsets even if it contains a bool; a block with the shared layout does not.
// RUN: --host --only hoist
// MANIFEST: "name": "Material", "offset": 12,
// MANIFEST: "name": "Material", "offset": 64, "array_strides": [ 32 ]
// MANIFEST: "name": "Scene", "offset": 16,
// MANIFEST-NOT: "name": "Loose"
#version 330
struct Layer { bvec2 flags; vec3 tint; };
layout(std140) uniform;
uniform Material { vec3 base; bool lit; layout(row_major) mat3x2 turn; Layer layers[2]; };
uniform Scene { float unused; vec3 sun; };
layout(shared) uniform Loose { float gain; };
in vec3 normal;
out vec4 color;

void main()
{
    vec3 direction = normalize(sun * exp(gain) + layers[1].tint * (lit ? 0.5 : 2.0));
    color = vec4(normal * direction, 1.0);
}
