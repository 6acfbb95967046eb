// With QUIET only one field is narrow, so there is nothing to pack it with.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): bit-pack-fields 1
// FIRES(quiet): bit-pack-fields 0
#version 450
layout(local_size_x = 64) in;
struct Particle { float age; uint alive; uint kind; };
layout(binding = 0) buffer Particles { Particle particles[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (particles[i].alive != 0u)
#if QUIET
        particles[i].age += float(particles[i].kind);
#else
        particles[i].age += float(particles[i].kind & 7u);
#endif
}
