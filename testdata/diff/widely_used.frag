// A value that many edits use gets a local, and products of literals print without rounding noise.
// RUN: diff --only share-product,regroup-product
// CHECK: + vec2 {{[a-z]+}}Scaled =
// CHECK: vec2(0.16, 0.04)
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform sampler2D image;

void main()
{
    color = texture(image, uv + vec2(0.4, 0.1) * a.xy * b.x * 0.4);
    color += texture(image, uv + vec2(0.2, 0.3) * a.xy * b.x);
    color += texture(image, uv + vec2(0.3, 0.6) * a.xy * b.x);
    color += texture(image, uv + vec2(0.7, 0.8) * a.xy * b.x);
    color += texture(image, uv + vec2(0.9, 0.35) * a.xy * b.x);
}
