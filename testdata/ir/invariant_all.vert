// The pragma makes every output invariant, and the position too.
// RUN(on): --reorder-position --always-emit -DINVARIANT
// RUN(off): --reorder-position
// FIRES(on): normalize-dot 0
// FIRES(on): matrix-chain 0
// FIRES(off): normalize-dot
// FIRES(off): matrix-chain
#version 300 es
#ifdef INVARIANT
#pragma STDGL invariant ( all )
#endif
in vec3 position, normal;
uniform mat3 turn, scale, shear;
out float facing;

void main()
{
    facing = max(dot(normalize(position), normalize(normal)), 0.0);
    gl_Position = vec4(turn * scale * shear * position, 1.0);
}
