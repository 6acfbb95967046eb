#version 300 es
precision highp float;
in vec4 colour;
in float level;
in vec2 missing;
// REPORT-NOT: harmless
in vec2 harmless;
out vec4 result;

void main()
{
    // ERROR: @+1 'colour' is vec4 here but vec3 in the vertex stage
    result = colour;
    // ERROR: @+1 'level' is flat only in the vertex stage
    result.x += level;
    // ERROR: @+1 'missing' is not an output of the vertex stage
    result.y += missing.x;
}
