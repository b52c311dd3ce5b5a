// Follows a user's source, whose own `main` has been renamed.

#if defined(GLISK_VERTEX) && defined(GLISK_EFFECT)

GLISK_IN vec4 a_corner_data; // the pixel and the UV
GLISK_OUT vec2 glisk_uv;
GLISK_OUT vec4 glisk_edges; // how much of a pixel is inside each edge
uniform vec3 glisk_effect; // the pixels across u and across v, and the coverage on an edge

void main() {
    glisk_uv = a_corner_data.zw;
    glisk_edges = vec4(glisk_uv, 1.0 - glisk_uv) * glisk_effect.xyxy + glisk_effect.z;
    gl_Position = glisk_place(a_corner_data.xy, 0.0);
}

#elif defined(GLISK_VERTEX)

uniform mat4 glisk_viewport; // the user's clip space to this tile's

void main() {
    glisk_user_main();
    gl_Position = glisk_viewport * gl_Position;
}

#else

#ifdef GLISK_EFFECT
GLISK_IN vec2 glisk_uv;
GLISK_IN vec4 glisk_edges;
#endif

// Arithmetic on ES's own output would be in half precision, which is slow in software.
vec4 glisk_painted(vec4 color, float coverage) {
    color = clamp(color, 0.0, 1.0);
#ifdef GLISK_OPAQUE
    color.a = 1.0;
#endif
    return glisk_finish(vec4(color.rgb, 1.0) * (color.a * coverage));
}

void main() {
#ifdef GLISK_EFFECT
    vec2 glisk_inside = max(min(glisk_edges.xy, 1.0) + min(glisk_edges.zw, 1.0) - 1.0, 0.0);
    GLISK_OUTPUT = glisk_painted(effect(clamp(glisk_uv, 0.0, 1.0)), glisk_inside.x * glisk_inside.y);
#else
    glisk_user_main();
#ifdef GLISK_OUTPUT
    GLISK_OUTPUT = glisk_painted(GLISK_OUTPUT, 1.0);
#endif
#endif
}

#endif
