// The regenerated loop would lose its attribute.
// RUN: --always-emit
// ERROR: no loop attribute but unroll
// NO-DRAW: nothing is written
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int count; float values[]; };

void main()
{
    [[dependency_length(4)]] for (int i = 4; i < count; i++)
        values[i] += values[i - 4];
}
