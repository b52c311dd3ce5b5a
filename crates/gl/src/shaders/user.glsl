// Appended to a user's source, whose own `main` has been renamed to `glisk_user_main`.

#if defined(GLISK_VERTEX) && defined(GLISK_EFFECT)

GLISK_IN vec4 a_position_uv; // the pixel and the UV
GLISK_OUT vec2 glisk_uv;
GLISK_OUT vec4 glisk_edge_coverage; // one for each of the four edges
uniform vec3 glisk_effect_edges; // pixels per unit of u and of v; the coverage exactly on an edge

void main() {
    glisk_uv = a_position_uv.zw;
    glisk_edge_coverage = vec4(glisk_uv, 1.0 - glisk_uv) * glisk_effect_edges.xyxy + glisk_effect_edges.z;
    gl_Position = glisk_vertex_position(a_position_uv.xy, 0.0);
}

#elif defined(GLISK_VERTEX)

uniform mat4 glisk_viewport; // from the user's clip space to the framebuffer's

void main() {
    glisk_user_main();
    gl_Position = glisk_viewport * gl_Position;
}

#else

#ifdef GLISK_EFFECT
GLISK_IN vec2 glisk_uv;
GLISK_IN vec4 glisk_edge_coverage;
#endif

// Takes the colour as a highp argument. Arithmetic on gl_FragColor itself is half precision on ES,
// which is slow on software renderers.
vec4 glisk_premultiplied_output(vec4 color, float coverage) {
#if defined(GLISK_FLOAT_TARGET) && defined(GLISK_OPAQUE) && GLISK_CLIP_BANDS == 0
    if (coverage < 0.5) discard;
    return color;
#elif defined(GLISK_FLOAT_TARGET)
    color.a = clamp(color.a, 0.0, 1.0);
#else
    color = clamp(color, 0.0, 1.0);
#endif
#ifdef GLISK_OPAQUE
    color.a = 1.0;
#endif
#ifdef GLISK_IDS
    return glisk_id_output(color.a, vec2(0.0), glisk_distance(gl_FragCoord.z));
#endif
    color = glisk_output_color(vec4(color.rgb, 1.0) * (color.a * coverage));
    return glisk_layer_output(glisk_behind_volumes(color, gl_FragCoord.z), gl_FragCoord.z);
}

void main() {
#ifdef GLISK_EFFECT
    vec2 glisk_coverage = max(min(glisk_edge_coverage.xy, 1.0) + min(glisk_edge_coverage.zw, 1.0) - 1.0, 0.0);
#ifdef GLISK_SHADERTOY
    // Such shaders rely on being given exactly the centre of a pixel.
    vec2 glisk_pixel = floor(vec2(glisk_uv.x, 1.0 - glisk_uv.y) * iResolution.xy) + 0.5;
    glisk_toy_coord = vec4(glisk_pixel, 0.5, 1.0);
    vec4 glisk_color = vec4(0.0);
    mainImage(glisk_color, glisk_pixel);
#else
    vec4 glisk_color = effect(clamp(glisk_uv, 0.0, 1.0));
#endif
    GLISK_OUTPUT = glisk_premultiplied_output(glisk_color, glisk_coverage.x * glisk_coverage.y);
#else
    glisk_user_main();
#ifdef GLISK_OUTPUT
    GLISK_OUTPUT = glisk_premultiplied_output(GLISK_OUTPUT, 1.0);
#endif
#endif
}

#endif
