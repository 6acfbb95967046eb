#version 120
uniform vec4 weights;

void main()
{
    // Point sprites replace gl_TexCoord, and gl_Color is clamped: neither is what the vertex stage wrote.
    gl_FragColor = vec4(dot(gl_TexCoord[0], weights), dot(gl_Color, weights), 0.0, 1.0);
}
