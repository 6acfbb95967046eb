#version 100
precision highp float;
uniform float radius, scale;

void main()
{
    float volume = pow(radius, 3.0) * (1.0 + sin(scale));
    gl_FragColor = vec4(vec3(min(volume, 1e30 * gl_FragCoord.x) * scale), 1.0);
}
