// nonuniformEXT reaches the index of each resource, wherever the source puts it.
// RUN: --always-emit
// CHECK: nonuniformEXT(sampler2D(images[nonuniformEXT(first)], plain))
// CHECK: nonuniformEXT(sampler2D(images[nonuniformEXT(second)], plain))
// CHECK: samplers[nonuniformEXT(first)]
// CHECK: combined[nonuniformEXT(first)]
// CHECK: combined[nonuniformEXT(second + 1)]
// CHECK: combined[nonuniformEXT(third)]
// CHECK: combined[nonuniformEXT(second)]
// CHECK: materials[nonuniformEXT(first)].tints[second]
// CHECK: combined[same]
// NO-DRAW: the renderer binds no descriptor arrays of unknown length
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler plain;
layout(binding = 2) uniform sampler samplers[4];
layout(binding = 3) uniform sampler2D combined[];
layout(binding = 4) uniform Material { vec4 tints[4]; } materials[];
layout(push_constant) uniform Draw { int same; };
layout(location = 0) flat in int first;
layout(location = 1) flat in int second;
layout(location = 2) flat in int third;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 look_up(sampler2D image) { return texture(image, uv); }

void main()
{
    color = texture(nonuniformEXT(sampler2D(images[first], plain)), uv);
    color += texture(sampler2D(images[nonuniformEXT(second)], plain), uv);
    color += texture(sampler2D(images[0], samplers[nonuniformEXT(first)]), uv);
    color += texture(nonuniformEXT(combined[first]), uv);
    color += texture(combined[nonuniformEXT(second) + 1], uv);
    nonuniformEXT int local = third;
    color += texture(combined[local], uv);
    color += look_up(combined[nonuniformEXT(second)]);
    color += materials[nonuniformEXT(first)].tints[second];
    color += texture(combined[same], uv);
}
