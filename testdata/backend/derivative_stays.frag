#version 330
// RUN: --always-emit --only specialize
uniform sampler2D image;
in vec2 uv;
out vec4 color;

void main()
{
    // Written inside `&&` or after the discard, the fetch would lose its neighbours.
    // CHECK: = texture(image, uv)
    // CHECK: discard;
    bool bright = texture(image, uv).x > 0.5;
    bool both = uv.x > 0.3 && bright;
    if (uv.y > 0.9)
        discard;
    color = vec4(both);
}
