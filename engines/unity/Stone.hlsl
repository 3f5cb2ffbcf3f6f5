// Unity's host for the light loop: the functions that the loop calls, and the vertex and fragment stages.

#if defined(_TRACER_CHEAP)
#include "gem_cheap.hlsl"
#elif defined(_TRACER_DISTANCE)
#include "gem_distance.hlsl"
#else
#include "gem_baked.hlsl"
#endif

TextureCube<float4> _Environment;
SamplerState sampler_Environment;
TextureCube<float4> _Normals;
SamplerState sampler_Normals;
Texture2D<float4> _Facets;
float4 _Light;
float4 _FacetSizes;
float4 _Cleft;
float4 _UnitFromMesh0;
float4 _UnitFromMesh1;
float4 _UnitFromMesh2;
{{declarations}}

static const uint TABLE_WIDTH = 1024;
static float3x3 environment_from_unit;

float3 gem_environment(float3 direction)
{
    float width, height;
    _Environment.GetDimensions(width, height);
    return _Environment.SampleLevel(sampler_Environment, mul(environment_from_unit, direction), gem_cube_level(gem_exit_spread, width)).rgb;
}

float4 gem_baked_texel(float3 direction)
{
    return _Normals.SampleLevel(sampler_Normals, direction, 0);
}

float4 table_row(uint number)
{
    return _Facets.Load(int3(number % TABLE_WIDTH, number / TABLE_WIDTH, 0));
}

float4 gem_inclusion_row(uint number)
{
    return table_row(number);
}

float4 gem_facet_entry(uint number)
{
    return table_row((uint)_FacetSizes.y + number);
}

#if !defined(_TRACER_CHEAP) && !defined(_TRACER_DISTANCE)
// The facet map's cells follow its entries, four to a texel.
uint gem_facet_cell(float3 d)
{
    uint cell = gem_cube_texel(d, (uint)_FacetSizes.x);
    float4 four = table_row((uint)_FacetSizes.z + cell / 4);
    float2 two = (cell & 2) == 0 ? four.xy : four.zw;
    return (uint)((cell & 1) == 0 ? two.x : two.y);
}
#endif

float3 gem_cleft_normal()
{
    return _Cleft.xyz;
}

GemOptics material_optics()
{
    GemOptics optics = (GemOptics)0;
{{assignments}}
    return optics;
}

struct StoneFragment
{
    float4 clip_position : SV_POSITION;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

StoneFragment stone_vertex(float3 position : POSITION, float3 normal : NORMAL)
{
    StoneFragment stone;
    stone.clip_position = UnityObjectToClipPos(position);
    stone.position = position;
    stone.normal = normal;
    return stone;
}

float4 stone_fragment(StoneFragment stone) : SV_Target
{
    float3x3 unit_from_mesh = float3x3(_UnitFromMesh0.xyz, _UnitFromMesh1.xyz, _UnitFromMesh2.xyz);
    float3 entry = mul(unit_from_mesh, stone.position) + float3(_UnitFromMesh0.w, _UnitFromMesh1.w, _UnitFromMesh2.w);
    float3 normal = normalize(mul(unit_from_mesh, stone.normal));

    // Scale is uniform, so the transpose is the inverse up to a length, which does not matter for directions.
    float3x3 world_from_unit = mul((float3x3)unity_ObjectToWorld, transpose(unit_from_mesh));
    float3 from_eye = mul(unity_ObjectToWorld, float4(stone.position, 1)).xyz - _WorldSpaceCameraPos;
    float3 view_direction = unity_OrthoParams.w > 0 ? -UNITY_MATRIX_V[2].xyz : from_eye;
    float3 incoming = normalize(mul(view_direction, world_from_unit));

    environment_from_unit = world_from_unit;
    if (_Light.w > 0)
    {
        // View space is right-handed, and the cubemap is mirrored in x as Unity's world is.
        environment_from_unit = mul((float3x3)UNITY_MATRIX_V, world_from_unit);
        environment_from_unit[0] = -environment_from_unit[0];
    }
    GemOptics optics = material_optics();
    optics.footprint = length(cross(ddx(entry), incoming));
    return float4(_Light.rgb * gem_stone_radiance(entry, incoming, normal, optics), 1);
}

float4 depth_fragment(StoneFragment stone) : SV_Target
{
    return stone.clip_position.z;
}

float4 normal_fragment(StoneFragment stone) : SV_Target
{
    return float4(normalize(mul((float3x3)unity_ObjectToWorld, stone.normal)), 0);
}
