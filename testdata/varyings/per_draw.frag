#version 300 es
precision highp float;
uniform mediump float turn;
uniform lowp float dimming;
uniform vec2 screen;
uniform float level;
uniform sampler2D image;
in vec2 uv;
out vec4 result;

void main()
{
    result = texture(image, gl_FragCoord.xy / screen) * (sin(turn) * exp(dimming));
    // A branch on a varying would no longer be known to be uniform.
    // CHECK: sqrt(
    if (sqrt(abs(level)) > 0.5)
        result += texture(image, uv);
}
