// Takes a pixel's column and row, and 1, to its ray's direction in the camera's frame.
uniform mat3 gem_ray_from_pixel;

void main() {
    gem_set_light();
    vec2 pixel = floor(gl_FragCoord.xy);
    gem_finish(gem_behind(cameraPosition, gem_view.world_from_camera * (gem_ray_from_pixel * vec3(pixel, 1.0)), pixel));
}
