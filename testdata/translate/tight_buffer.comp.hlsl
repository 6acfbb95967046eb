// RUN: --emit spirv
// ERROR: the structured buffer 'particles'
struct Particle { float3 position; float3 speed; };
RWStructuredBuffer<Particle> particles;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    particles[id.x].position += particles[id.x].speed;
}
