// The new code would call rsqrt(), which the source declares with another meaning.
// RUN(function): -DFUNCTION -DKEPT
// RUN(variable):
// WARNING(function,variable): the declaration of 'rsqrt' hides a built-in function
// RUN(dropped): -DFUNCTION
// CHANGED(dropped)
#ifdef FUNCTION
float rsqrt(float x) { return x + 5; }
#define BIAS rsqrt(v.y)
#else
float rsqrt;
#define BIAS rsqrt
#endif

#ifdef KEPT
float4 other(float4 v : TEXCOORD0) : SV_Target { return BIAS; }
#endif

float4 main(float4 v : TEXCOORD0) : SV_Target
{
    return BIAS * v / sqrt(abs(v.x) + 1);
}
