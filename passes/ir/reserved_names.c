#include "passes/ir/reserved_names.h"

#include <string.h>
#include <strings.h>

enum { MAX_WEBGL1_NAME_LENGTH = 256, MAX_NAME_LENGTH = 1024 };

/* In each list, a space follows every word. */

static const char glsl_keywords[] =
    "VULKAN accelerationStructureEXT active asm atomic_uint attribute bool break buffer case cast "
    "centroid class coherent common const continue default defined demote devicecoherent discard do "
    "double else enum extern external false filter fixed flat float for goto half highp if in inline "
    "inout input int interface invariant layout long lowp mediump namespace noinline nonprivate "
    "nonuniformEXT noperspective out output packed partition patch perprimitiveEXT perprimitiveNV "
    "pervertexEXT pervertexNV perviewNV precise precision public queuefamilycoherent rayQueryEXT readonly "
    "resource restrict return row_major sample sampler samplerExternalOES samplerShadow "
    "shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp "
    "switch template terminateInvocation this true typedef uint uniform union unsigned using varying void "
    "volatile while workgroupcoherent writeonly yuvCscStandardEXT ";

static const char glsl_functions[] =
    "EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive abs acos acosh all allInvocations "
    "allInvocationsEqual any anyInvocation asin asinh atan atanh atomicAdd atomicAnd atomicCompSwap "
    "atomicCounter atomicCounterDecrement atomicCounterIncrement atomicExchange atomicMax atomicMin "
    "atomicOr atomicXor barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp cos "
    "cosh cross dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine degrees determinant distance dot equal "
    "exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp ftransform "
    "fwidth fwidthCoarse fwidthFine greaterThan greaterThanEqual groupMemoryBarrier imageAtomicAdd "
    "imageAtomicAnd imageAtomicCompSwap imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr "
    "imageAtomicXor imageLoad imageSamples imageSize imageStore imulExtended intBitsToFloat "
    "interpolateAtCentroid interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan ldexp "
    "length lessThan lessThanEqual log log2 main matrixCompMult max memoryBarrier "
    "memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage memoryBarrierShared min mix mod "
    "modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct packDouble2x32 packHalf2x16 "
    "packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8 pow radians reflect refract round roundEven "
    "shadow1D shadow1DLod shadow1DProj shadow1DProjLod shadow2D shadow2DEXT shadow2DLod shadow2DProj "
    "shadow2DProjEXT shadow2DProjLod sign sin sinh smoothstep sqrt step subpassLoad tan tanh texelFetch "
    "texelFetchOffset texture texture1DLod texture1DProj texture1DProjLod texture2DGradEXT texture2DLod "
    "texture2DLodEXT texture2DProj texture2DProjGradEXT texture2DProjLod texture2DProjLodEXT texture3DLod "
    "texture3DProj texture3DProjLod textureCubeGradEXT textureCubeLod textureCubeLodEXT textureGather "
    "textureGatherOffset textureGatherOffsets textureGrad textureGradOffset textureLod textureLodOffset "
    "textureOffset textureProj textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset "
    "textureProjOffset textureQueryLevels textureQueryLod textureSamples textureSize transpose trunc "
    "uaddCarry uintBitsToFloat umulExtended unpackDouble2x32 unpackHalf2x16 unpackSnorm2x16 "
    "unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow ";

static const char hlsl_keywords[] =
    "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader "
    "ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader "
    "GeometryShader HullShader InputPatch LineStream NULL OutputPatch PixelShader PointStream RWBuffer "
    "RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray "
    "RWTexture3D RasterizerState RenderTargetView SamplerComparisonState SamplerState StructuredBuffer "
    "SubpassInput SubpassInputMS Texture Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS "
    "Texture2DMSArray Texture3D TextureBuffer TextureCube TextureCubeArray TriangleStream VertexShader "
    "asm_fragment auto break case catch cbuffer centroid char class column_major compile compile_fragment "
    "const const_cast continue default defined delete discard do dynamic_cast else enum explicit export "
    "extern false for friend fxgroup globallycoherent goto groupshared if in inline inout interface "
    "layout line lineadj linear long matrix mutable namespace new nointerpolation noperspective operator "
    "out packoffset pixelfragment pixelshader point precise private protected public register "
    "reinterpret_cast return row_major sample sampler sampler1D sampler2D sampler3D samplerCUBE "
    "sampler_state shared short signed sizeof snorm stateblock stateblock_state static static_cast string "
    "struct switch tbuffer technique10 technique11 template texture texture1D texture2D texture3D "
    "textureCUBE this throw triangle triangleadj true try typedef typeid typename uniform union unorm "
    "unsigned using vector vertexfragment vertexshader virtual void volatile wchar_t while ";

/* Omits dst, lit and noise, which are common variable names and which no output calls. */
static const char hlsl_functions[] =
    "AllMemoryBarrier AllMemoryBarrierWithGroupSync D3DCOLORtoUBYTE4 DeviceMemoryBarrier "
    "DeviceMemoryBarrierWithGroupSync EvaluateAttributeAtSample EvaluateAttributeCentroid "
    "GroupMemoryBarrier GroupMemoryBarrierWithGroupSync InterlockedAdd InterlockedAnd "
    "InterlockedCompareExchange InterlockedCompareStore InterlockedExchange InterlockedMax InterlockedMin "
    "InterlockedOr InterlockedXor NonUniformResourceIndex abs acos all and any asdouble asfloat asin "
    "asint asuint atan atan2 ceil clamp clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy "
    "ddy_coarse ddy_fine degrees determinant distance dot exp exp2 f16tof32 f32tof16 faceforward "
    "firstbithigh firstbitlow floor fma fmod frac frexp fwidth isfinite isinf isnan ldexp length lerp log "
    "log10 log2 mad main max min modf msad4 mul normalize or pow radians rcp reflect refract reversebits "
    "round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan tanh tex1D tex1Dbias "
    "tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad "
    "tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj transpose trunc ";

/* Whether `list` contains the first `length` characters of `word` as a word. */
static bool list_contains(const char *list, const char *word, size_t length)
{
    for (const char *match = list; length && (match = strchr(match, *word)); match++)
        if ((match == list || match[-1] == ' ') && !strncmp(match, word, length) && match[length] == ' ')
            return true;
    return false;
}

/* Returns the rest of `name` after the first of `prefixes` that it starts with, or null. */
static const char *skip_prefix(const char *name, const char *prefixes)
{
    for (size_t length; (length = strcspn(prefixes, " ")); prefixes += length + 1)
        if (!strncmp(name, prefixes, length))
            return name + length;
    return nullptr;
}

/* Whether `suffix` is N or NxM, with digits from `min_digit` to 4. */
static bool is_size_suffix(const char *suffix, char min_digit)
{
    if (*suffix < min_digit || *suffix > '4')
        return false;
    return !suffix[1] || (suffix[1] == 'x' && suffix[2] >= min_digit && suffix[2] <= '4' && !suffix[3]);
}

static bool is_glsl_type(const char *name)
{
    const char *size =
        skip_prefix(name, "vec bvec dvec fvec hvec ivec uvec f16vec f32vec f64vec i8vec i16vec i32vec "
                          "i64vec u8vec u16vec u32vec u64vec mat dmat f16mat f32mat f64mat ");
    if (size)
        return is_size_suffix(size, '2');
    const char *width = skip_prefix(name, "float int uint ");
    if (width)
        return list_contains("8_t 16_t 32_t 64_t ", width, strlen(width));
    name += *name == 'u' || (*name == 'i' && name[1] != 'm');
    const char *shape = skip_prefix(name, "sampler image texture ");
    return shape ? list_contains(
                       "1D 1DArray 1DArrayShadow 1DShadow 2D 2DArray 2DArrayShadow 2DMS 2DMSArray 2DRect "
                       "2DRectShadow 2DShadow 3D 3DRect Buffer Cube CubeArray CubeArrayShadow CubeShadow ",
                       shape, strlen(shape))
                 : list_contains("subpassInput subpassInputMS ", name, strlen(name));
}

static bool is_hlsl_type(const char *name)
{
    const char *size =
        skip_prefix(name, "float16_t float32_t float64_t int16_t int32_t int64_t uint16_t uint32_t "
                          "uint64_t bool double dword float half int uint min10float min12int "
                          "min16float min16int min16uint ");
    return size && (!*size || is_size_suffix(size, '1'));
}

/* FXC ignores the case of these. */
static bool is_effect_keyword(const char *name)
{
    return !strcasecmp(name, "asm") || !strcasecmp(name, "decl") || !strcasecmp(name, "pass") ||
           !strcasecmp(name, "technique");
}

enum name_class classify_name(const struct dialect *dialect, const char *name)
{
    size_t length = strlen(name);
    bool is_hlsl = dialect->api == API_DIRECT3D,
         may_be_webgl1 = dialect->version == 100 || dialect->unversioned;
    bool has_reserved_form =
        is_hlsl
            ? skip_prefix(name, "__ GL_ RasterizerOrdered ") || is_hlsl_type(name) || is_effect_keyword(name)
            : skip_prefix(name, "gl_ GL_ webgl_ _webgl_ ") || strstr(name, "__") || is_glsl_type(name);
    if (has_reserved_form || length > (may_be_webgl1 ? MAX_WEBGL1_NAME_LENGTH : MAX_NAME_LENGTH) ||
        list_contains(is_hlsl ? hlsl_keywords : glsl_keywords, name, length))
        return NAME_RESERVED;
    return list_contains(is_hlsl ? hlsl_functions : glsl_functions, name, length) ? NAME_FUNCTION : NAME_FREE;
}

bool is_global_name_free(const struct dialect *dialect, const char *name)
{
    const struct source_info *source = dialect->source;
    return classify_name(dialect, name) == NAME_FREE && !(source && source->uses_name(source->data, name));
}
