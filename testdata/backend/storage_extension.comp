// The source may only load, store and convert 16-bit integers. A 16-bit literal would need another device feature.
// RUN(load): --always-emit
// CHECK-COUNT(load): 1 #extension
// NO-DRAW(load): the renderer does not enable 16-bit storage
// RUN(literal): --always-emit -DSTORE
// ERROR(literal): the new code needs '#extension GL_EXT_shader_explicit_arithmetic_types_int16
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int16_t narrow; int wide; };

void main()
{
    wide = int(narrow);
#ifdef STORE
    narrow = int16_t(3 + 0 * wide);
#endif
}
