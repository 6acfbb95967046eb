#version 300 es
in vec4 position, paint;
out vec4 shade;
out vec2 uv;

void main()
{
    shade = clamp(paint, 0.0, 1.0);
    uv = fract(position.xy);
    gl_Position = position;
}
