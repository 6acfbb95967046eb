// Covers blocks of any layout, initializers, constant arrays, and names that C or the generated uniforms use.
// RUN: --host --api gl --only hoist
// FIRES: hoist-value
// MANIFEST: "hoisted_frag2"
// MANIFEST: "Camera.rotation"
// MANIFEST: "initial_bits"
// CHECK-NOT: normalize
#version 330
layout(std140, row_major) uniform Camera { mat3x4 rotation; float near, far; } camera;
uniform Material { vec3 delete; int level; vec2 scales[3]; };
uniform float exposure = 1.5;
uniform vec4 hoisted_frag;
const float curve[3] = float[](0.25, 0.5, 2.0);
in vec4 shade;
out vec4 color;

void main()
{
    int at = clamp(level, 0, 2);
    color = shade * normalize(camera.rotation * delete + 0.1) + hoisted_frag;
    color.xy += shade.zw * scales[at].yx * exp2(exposure * curve[at] * 0.1);
    color.z += shade.x * sqrt(abs(camera.far - camera.near));
}
