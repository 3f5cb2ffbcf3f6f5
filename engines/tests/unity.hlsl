// What UnityCG.cginc gives `Stone.hlsl`, so that glslang can compile it.

float4x4 unity_ObjectToWorld;
float4x4 UNITY_MATRIX_V;
float4x4 UNITY_MATRIX_VP;
float4 unity_OrthoParams;
float3 _WorldSpaceCameraPos;

float4 UnityObjectToClipPos(float3 position)
{
    return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, float4(position, 1)));
}

#include "Stone.hlsl"
