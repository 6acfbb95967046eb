// RUN: --always-emit --only specialize
precision mediump float;
uniform sampler2D image;
uniform lowp float tint;
varying vec2 uv;

void main()
{
    // Texels and `tint` are lowp, which ends at 2.
    // CHECK-NOT: texture2D(image, uv) * 8.0
    // CHECK-NOT: tint * 6.0
    vec4 texel = texture2D(image, uv);
    float wide = tint;
    gl_FragColor = fract(texel * 8.0 + wide * 6.0) * 0.1;
}
