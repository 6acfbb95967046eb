// A relaxed atomic operation can be printed, and one that releases cannot.
// RUN(relaxed): --always-emit -DSEMANTICS=gl_SemanticsRelaxed -DSTORAGE=gl_StorageSemanticsNone
// CHECK(relaxed): atomicAdd(ready, 1u)
// RUN(release): --always-emit -DSEMANTICS=gl_SemanticsRelease -DSTORAGE=gl_StorageSemanticsBuffer
// ERROR(release): drops the memory semantics
// NO-DRAW: only the text differs
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Queue { uint ready; float payload; };

void main()
{
    payload = 1.0;
    atomicAdd(ready, 1u, gl_ScopeDevice, STORAGE, SEMANTICS);
}
