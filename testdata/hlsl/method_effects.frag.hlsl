// RUN(writes): -DWRITES
// RUN(callee): -DCALLEE
// WARNING(writes): HLSL 2021 may skip this operand
// WARNING(callee): frexp() cannot be regenerated from SPIR-V
// UNCHANGED(writes,callee)
// RUN(reads): --always-emit
// CHANGED(reads)
float mantissa(float x) { float exponent; return frexp(x, exponent); }

struct Counter {
    float count;
    bool advance() { count += 1; return count > 1.5; }
    bool is_large() { return count > 0.5; }
#ifdef CALLEE
    float fraction() { return mantissa(count); }
#endif
};

float4 main(float4 shade : COLOR) : SV_Target
{
    Counter counter = {shade.x};
#if defined(WRITES)
    bool hit = shade.y > 0.5 && counter.advance();
#elif defined(CALLEE)
    bool hit = counter.fraction() > 0.75;
#else
    bool hit = shade.y > 0.5 && counter.is_large();
#endif
    return float4(hit, counter.count, 0, 1);
}
