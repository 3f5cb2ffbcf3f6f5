// An unlit, opaque stone. It writes linear light, so set the project's colour space to Linear.
Shader "gemcube/{{name}}"
{
    Properties
    {
        [KeywordEnum(Baked, Distance, Cheap)] _Tracer ("Tracer", Float) = 0
        [NoScaleOffset] _Environment ("Environment", Cube) = "" {}
        _Light ("Gain (RGB), and 1 if the environment turns with the camera", Vector) = (1, 1, 1, 0)
{{properties}}
        [NoScaleOffset] _Normals ("Normals and distances", Cube) = "" {}
        [NoScaleOffset] _Facets ("Facet table", 2D) = "" {}
        _FacetSizes ("Cells across a face, and the first rows of entries and cells", Vector) = (0, 0, 0, 0)
        _Cleft ("Cleft", Vector) = (0, 0, 0, 0)
        _UnitFromMesh0 ("Unit space from the mesh's, row 0", Vector) = (1, 0, 0, 0)
        _UnitFromMesh1 ("Row 1", Vector) = (0, 1, 0, 0)
        _UnitFromMesh2 ("Row 2", Vector) = (0, 0, 1, 0)
    }
    SubShader
    {
        // Batching would move the vertices out of the mesh's own space.
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        Pass
        {
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex stone_vertex
            #pragma fragment stone_fragment
            #pragma shader_feature_local _TRACER_BAKED _TRACER_DISTANCE _TRACER_CHEAP
            #include "UnityCG.cginc"
            #include "Stone.hlsl"
            ENDCG
        }
        // With depth priming, URP draws only what one of these two passes has drawn first. Other pipelines skip them.
        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex stone_vertex
            #pragma fragment depth_fragment
            #include "UnityCG.cginc"
            #include "Stone.hlsl"
            ENDCG
        }
        Pass
        {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex stone_vertex
            #pragma fragment normal_fragment
            #include "UnityCG.cginc"
            #include "Stone.hlsl"
            ENDCG
        }
    }
    // The fallback supplies the shadow caster pass.
    Fallback "VertexLit"
}
