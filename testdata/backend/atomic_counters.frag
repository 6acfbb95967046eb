// atomicCounterDecrement() returns the new value, and SPIR-V's instruction the old one.
// RUN(plain): --always-emit
// CHECK(plain): atomicCounterDecrement(free_slots)
// CHECK(plain): atomicCounter(used_slots)
// CHECK(plain): + 1u) - 1u
// RUN(add): --always-emit -DADD
// ERROR(add): misprints this operation on an atomic counter
// NO-DRAW: the result depends on the order of the invocations
#version 460
layout(binding = 0) uniform atomic_uint free_slots;
layout(binding = 1) uniform atomic_uint used_slots;
out uvec4 slots;

void main()
{
    slots = uvec4(atomicCounterDecrement(free_slots), atomicCounter(used_slots), 0u, 0u);
#ifdef ADD
    atomicCounterAdd(used_slots, 2u);
#endif
}
