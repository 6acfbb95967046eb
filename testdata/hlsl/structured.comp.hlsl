// RUN: --always-emit --only specialize
// CHECK: struct Particle { float3 position; float3 speed; };
// CHECK: RWStructuredBuffer<Particle> particles : register(u0);
struct Particle { float3 position; float3 speed; };
RWStructuredBuffer<Particle> particles : register(u0);
Texture2D<float> heights : register(t1);
groupshared uint landed;

// CHECK: [numthreads(8, 1, 1)]
[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    uint width, height;
    // CHECK: heights.GetDimensions(
    heights.GetDimensions(width, height);
    // CHECK: particles[id.x].position
    float3 position = particles[id].position + particles[id].speed;
    // CHECK: [branch]
    [branch] if (position.y < heights.Load(int3(id % width, height - 1, 0)))
        // CHECK: InterlockedAdd(landed, 1u,
        InterlockedAdd(landed, 1u);
    // CHECK: [unroll(4)]
    [unroll(4)] for (int i = 0; i < int(position.z); i++)
        position.x *= 0.5;
    particles[id].position = position;
}
