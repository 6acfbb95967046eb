// The source's extensions imply those that SPIRV-Cross asks for, so none is added.
// RUN: --always-emit
// CHECK-COUNT: 1 #extension
// NO-DRAW: the renderer does not enable 16-bit integers
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int value; };

void main()
{
    value = int(int16_t(value) * 3s);
}
