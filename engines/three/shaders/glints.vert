// All above is generated. What follows feeds it from WebGL.

uniform GemDevelop gem_settings;
out vec2 gem_across;
out vec3 gem_colour;

void main() {
    gem_develop = gem_settings;
    GemGlint corner = gem_glint_corner(uint(gl_VertexID), uint(gl_InstanceID));
    gem_across = corner.across;
    gem_colour = corner.colour;
    gl_Position = corner.place * vec4(1.0, -1.0, 1.0, 1.0);
}
