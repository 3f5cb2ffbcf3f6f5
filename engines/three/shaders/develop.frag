// All above is generated. What follows feeds it from WebGL, for the pass that is defined.

uniform GemDevelop gem_settings;
uniform vec2 gem_target_size;
#ifdef GLINTS
in vec2 gem_across;
in vec3 gem_colour;
#endif

void main() {
    gem_develop = gem_settings;
    vec4 place = gl_FragCoord;
    #if defined(HIGHLIGHTS)
    gl_FragColor = gem_highlights(GemScreen(place, place.xy / gem_target_size));
    #elif defined(BLUR)
    gl_FragColor = gem_blur(GemScreen(place, place.xy / gem_target_size));
    #elif defined(GLINTS)
    gl_FragColor = gem_glint(GemGlint(place, gem_across, gem_colour));
    #else
    // The film's first row is the top one, and the canvas's is the bottom one.
    place.y = gem_target_size.y - place.y;
    vec4 straight = gem_picture(GemScreen(place, place.xy / gem_target_size));
    gl_FragColor = vec4(straight.rgb * straight.a, straight.a);
    #endif
}
