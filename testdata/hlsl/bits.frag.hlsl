// RUN: --always-emit --only specialize
// The intrinsics that pass through the IR as opaque instructions.
// UNIFORM: u 15728656
// PIXEL: 0.5 0.27 0.75 0.2
cbuffer Values { uint u; };

float4 main() : SV_Target
{
    float halves = f16tof32(u << 10) * (f32tof16(countbits(u) - 3.0) == 0x4000);
    return float4(countbits(u) * 0.1, (firstbithigh(u) + firstbitlow(u)) * 0.01, (reversebits(u) & 0xffff) / 5120.0,
                  halves * 0.1);
}
