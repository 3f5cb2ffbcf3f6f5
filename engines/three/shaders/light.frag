// All above is generated. What follows feeds it from WebGL.

uniform GemView gem_light;
// Whether the stones' environment turns with the camera, and whether the metal's does.
uniform vec2 gem_follows_camera;
uniform float gem_exposure;

#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>

void gem_set_light() {
    mat3 camera_from_world = mat3(viewMatrix);
    gem_view = gem_light;
    gem_view.world_from_camera = transpose(camera_from_world);
    if (gem_follows_camera.x > 0.0) gem_view.environment_from_world *= camera_from_world;
    if (gem_follows_camera.y > 0.0) gem_view.metal_environment_from_world *= camera_from_world;
}

vec3 gem_incoming(vec3 point) {
    return normalize(isOrthographic ? -gem_view.world_from_camera[2] : point - cameraPosition);
}

void gem_finish(vec4 light) {
    // A sun must stay finite in half floats. A NaN would spread through the bloom, and is negative or large as bits.
    vec4 sound = mix(vec4(0.0), light, lessThan(floatBitsToUint(light), uvec4(0x7f800000u)));
    gl_FragColor = vec4(min(gem_exposure * sound.rgb, 6e4), sound.a);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
    #include <fog_fragment>
    #include <logdepthbuf_fragment>
}

