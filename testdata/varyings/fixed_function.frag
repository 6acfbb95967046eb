#version 120
varying vec4 eye;

void main()
{
    gl_FragColor = gl_TextureMatrix[1] * eye;
}
