// With QUIET the loop has a fixed trip count, so it takes equally long in every pixel.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): pixel-to-compute 1
// FIRES(quiet): pixel-to-compute 0
#version 450
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(image, uv) + texture(image, uv + 0.01);
    vec2 at = uv;
    for (int i = 0; i < 128; i++) {
        vec4 texel = textureLod(image, at, 0.0);
#if !QUIET
        if (texel.a > color.a)
            break;
#endif
        at += 0.01 * normalize(texel.xy - 0.5);
        color += texel * texel.yzwx;
    }
}
