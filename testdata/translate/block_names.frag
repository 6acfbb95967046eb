// NOTE: the members of the block 'Material' are now in 'params_frag'
// CHECK-COUNT: 1 uniform Light u_Light;
// CHECK-COUNT: 1 uniform Material params_frag;
// CHECK-COUNT: 1 v_Surface_uv;
#version 330
layout(std140) uniform Light { vec4 tint; };
layout(std140) uniform Material { vec4 albedo; } params;
in Surface { vec2 uv; } inputs;
out vec4 color;

void main()
{
    color = inputs.uv.x * tint * params.albedo;
}
