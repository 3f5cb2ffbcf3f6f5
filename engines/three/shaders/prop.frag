centroid in vec3 gem_mesh_normal;
in vec3 gem_world_point;
in vec2 gem_uv;
flat in mat3 gem_world_from_mesh;

uniform GemSurface gem_surface;
uniform sampler2D gem_colour_texels;

void main() {
    gem_set_light();
    vec3 incoming = gem_incoming(gem_world_point);
    // The cofactors turn a normal under any scale.
    mat3 axes = gem_world_from_mesh / length(gem_world_from_mesh[0]);
    vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * gem_mesh_normal;
    // Files have wrong windings, so the triangle itself says which way faces the eye.
    vec3 facing = cross(normalize(dFdx(gem_world_point)), normalize(dFdy(gem_world_point)));
    vec3 outward = normalize(dot(facing, turned) * dot(facing, incoming) > 0.0 ? -turned : turned);
    GemSurface surface = gem_surface;
    surface.base_colour *= texture(gem_colour_texels, gem_uv).rgb;
    gem_finish(vec4(gem_shade_prop(gem_world_point, incoming, outward, surface), 1.0));
}
