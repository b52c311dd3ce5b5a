// From view space to pixels and depth, for what is placed pixel by pixel. On the 2D canvas, view
// space is pixels already.

uniform vec4 u_lens; // the view at distance 1 to pixels: scale, offset
uniform vec3 u_depth; // z to clip z: scale, offset; and the near plane's distance

float distance_scale(float z) {
#ifdef PERSPECTIVE
    return -z;
#else
    return 1.0;
#endif
}

// The pixel, and the depth from -1 to 1.
vec3 project(vec3 view) {
    return vec3(view.xy * u_lens.xy, view.z * u_depth.x + u_depth.y) / distance_scale(view.z) + vec3(u_lens.zw, 0.0);
}

#ifndef GLISK_VERTEX
// An opaque mark in a scene is drawn twice: its solid middle, which writes depth, and later its
// edge, which does not. Either alone would leave steps or halos.
uniform float u_solid_from; // the least coverage that counts as solid

float solid_or_edge(float coverage) {
#ifdef SOLID
    if (coverage < u_solid_from) discard;
    return 1.0;
#else
    return coverage;
#endif
}
#endif
