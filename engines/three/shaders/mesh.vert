// Inputs have the names that three.js gives them, and the page's viewer declares the same.

// With multisampling, a pixel's middle can lie off the facet, and so outside the stone.
centroid out vec3 gem_mesh_point;
centroid out vec3 gem_mesh_normal;
out vec3 gem_world_point;
out vec2 gem_uv;
flat out mat3 gem_world_from_mesh;

#include <common>
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>

void main() {
    mat4 world_from_mesh = modelMatrix;
    #ifdef USE_INSTANCING
    world_from_mesh *= instanceMatrix;
    #endif
    vec4 point = world_from_mesh * vec4(position, 1.0);
    gem_mesh_point = position;
    gem_mesh_normal = normal;
    gem_world_point = point.xyz;
    gem_uv = uv;
    gem_world_from_mesh = mat3(world_from_mesh);
    vec4 mvPosition = viewMatrix * point;
    gl_Position = projectionMatrix * mvPosition;
    #include <logdepthbuf_vertex>
    #include <fog_vertex>
}
