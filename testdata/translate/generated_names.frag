// SPIRV-Cross declares these names itself in HLSL.
// RUN: --emit hlsl
// NOTE: 'stage_input' is now '_stage_input'
// NOTE: 'frag_main' is now '_frag_main'
// NOTE: 'lerp' is now '_lerp'
// NO-DRAW: inputs are matched by name
#version 330
in vec4 stage_input, frag_main, lerp;
out vec4 color;

void main()
{
    color = mix(stage_input, frag_main, lerp);
}
