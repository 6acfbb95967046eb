// NOTE: the block 'Uniforms' is now 'Uniforms_frag'
// NOTE: 'image' is now 'image_frag'
// NOTE: 'webgl_mask' is now 'my_webgl_mask_1'
// CHECK-COUNT: 1 } u_Uniforms_frag;
// CHECK-COUNT: 1 push_frag;
#version 450
layout(set = 0, binding = 2) uniform Uniforms { float gain; vec4 tint; };
layout(set = 0, binding = 3) uniform sampler2D image;
layout(set = 0, binding = 4) uniform sampler2D webgl_mask;
layout(push_constant) uniform Push { layout(offset = 16) float bias; } push;
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main()
{
    color = gain * tint * texture(image, shade.xy) * texture(webgl_mask, shade.zw) + push.bias;
}
