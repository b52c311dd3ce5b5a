// Follows a user's source, whose own `main` has been renamed.

#ifdef GLISK_VERTEX

uniform mat4 glisk_viewport; // the user's clip space to this tile's

void main() {
    glisk_user_main();
    gl_Position = glisk_viewport * gl_Position;
}

#else

uniform float glisk_opaque; // 1 to ignore the user's alpha
#ifdef GLISK_EFFECT
uniform vec4 glisk_effect[2]; // pixels to u and to v; and the pixels across each
#endif

void main() {
    float glisk_coverage = 1.0;
#ifdef GLISK_EFFECT
    vec3 glisk_at = vec3(glisk_pixel(), 1.0);
    vec2 glisk_uv = vec2(dot(glisk_at, glisk_effect[0].xyz), dot(glisk_at, glisk_effect[1].xyz));
    glisk_coverage = glisk_band((glisk_uv.x - 0.5) * glisk_effect[0].w, 0.5 * glisk_effect[0].w)
        * glisk_band((glisk_uv.y - 0.5) * glisk_effect[1].w, 0.5 * glisk_effect[1].w);
    GLISK_OUTPUT = effect(clamp(glisk_uv, 0.0, 1.0));
#else
    glisk_user_main();
#endif
#ifdef GLISK_OUTPUT
    vec4 glisk_color = clamp(GLISK_OUTPUT, 0.0, 1.0);
    GLISK_OUTPUT = glisk_finish(vec4(glisk_color.rgb, 1.0) * max(glisk_color.a, glisk_opaque) * glisk_coverage);
#endif
}

#endif
