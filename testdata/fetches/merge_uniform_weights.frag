// The axis and the weights of the filter are uniforms.
// RUN(known): --api gl --only merge-taps
// RUN(signed): --api gl --only merge-taps
// FACT(known): uniform weights range 0 0.2
// FIRES(known): merge-taps 1
// CHECK-COUNT(known): 4 texture(
// WAITS(signed): merge-taps uniform weights
// UNCHANGED(signed)
// FACT: uniform direction axis
// FACT: texture image format rgba8 filter linear wrap clamp single-level
// FACT: uniform texel texel-size-of image
#version 400
uniform sampler2D image;
uniform vec2 texel;
in vec2 uv;
out vec4 color;
uniform vec2 direction;
uniform float weights[4];

void main()
{
    vec2 at = gl_FragCoord.xy * texel;
    color = texture(image, at) * weights[0];
    for (int i = 1; i < 4; i++) {
        vec2 away = direction * texel * float(i);
        color += (texture(image, at + away) + texture(image, at - away)) * weights[i];
    }
}
