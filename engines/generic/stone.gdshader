// A gemstone's shader for Godot 4, from gemcube. Godot has not run it. stone.glsl describes its functions.
// Import each table with Compress Mode at VRAM Uncompressed and Detect 3D disabled, and light.hdr with mipmaps too.
shader_type spatial;
render_mode unshaded;

uniform vec4 gem_record[{{rows}}];
uniform highp sampler2D gem_table : filter_nearest;
uniform sampler2D gem_room : filter_linear_mipmap, repeat_enable;
uniform bool gem_follows_camera;

varying vec3 gem_point;
varying vec3 gem_normal;
varying vec3 gem_incoming;
varying mat3 gem_room_from_mesh;

vec4 gem_record_row(uint number) {
    return gem_record[int(number)];
}

vec4 gem_table_texel(int x, int y) {
    return texelFetch(gem_table, ivec2(x, y), 0);
}

vec3 gem_light_at(vec3 position, vec3 direction, float spread) {
    vec3 toward = normalize(gem_room_from_mesh * direction);
    vec2 place = vec2(0.5 + atan(toward.z, toward.x) / TAU, acos(clamp(toward.y, -0.9999, 0.9999)) / PI);
    float level = log2(max(spread * float(textureSize(gem_room, 0).x) / TAU, 1.0));
    return textureLod(gem_room, place, level).rgb;
}

{{library}}
void vertex() {
    mat4 mesh_from_view = inverse(MODELVIEW_MATRIX);
    bool is_orthographic = PROJECTION_MATRIX[3][3] > 0.5;
    gem_point = VERTEX;
    gem_normal = NORMAL;
    gem_incoming = is_orthographic ? -mesh_from_view[2].xyz : VERTEX - mesh_from_view[3].xyz;
    gem_room_from_mesh = mat3(MODEL_MATRIX);
    if (gem_follows_camera) {
        gem_room_from_mesh = mat3(MODELVIEW_MATRIX);
    }
}

void fragment() {
    ALBEDO = gem_shade(gem_point, gem_normal, gem_incoming, length(cross(dFdx(gem_point), normalize(gem_incoming))));
}
