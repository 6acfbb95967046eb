// RUN(packed): --api gl --host --pack-attributes --only pack-attributes
// RUN(plain): --api gl --host --only pack-attributes
// UNCHANGED(plain)
// FIRES(packed): merge-attributes 4
// FIRES(packed): unused-attribute 2
// MANIFEST(packed): "uv0.x", "uv0.y", "uv1.x", "uv1.y"
// MANIFEST(packed): "position.z", "extra.w"
// MANIFEST(packed): VK_FORMAT_R32G32B32A32_SFLOAT
// MANIFEST(packed): DXGI_FORMAT_R32G32B32A32_FLOAT
// MANIFEST-NOT: extra.x
// MANIFEST-NOT: model
#version 330
// CHECK(packed): layout(location = 1) in mat2 model;
// CHECK(packed): layout(location = 0) in vec4 packed0;
// CHECK(packed): layout(location = 3) in vec4 packed1;
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 model;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 extra;
layout(location = 6) in vec4 unused;
out vec4 uvs;

void main()
{
    uvs = vec4(model * uv0, uv1 * extra.w);
    gl_Position = vec4(position, 1.0);
}
