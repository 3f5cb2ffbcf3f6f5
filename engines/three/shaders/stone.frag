centroid in vec3 gem_mesh_point;
centroid in vec3 gem_mesh_normal;
in vec3 gem_world_point;
flat in mat3 gem_world_from_mesh;

uniform GemStone gem_record;
// The bake's centre and radius, in the mesh's space.
uniform vec4 gem_sphere;

void main() {
    gem_set_light();
    mat3 turn = gem_world_from_mesh / length(gem_world_from_mesh[0]);
    gem_stones[0] = gem_record;
    gem_stones[0].world_from_unit = turn;
    vec3 from_centre = turn * (gem_mesh_point - gem_sphere.xyz) / gem_sphere.w;
    vec3 outward = normalize(turn * gem_mesh_normal);
    gem_finish(vec4(gem_shade_stone(0u, from_centre, gem_incoming(gem_world_point), outward), 1.0));
}
