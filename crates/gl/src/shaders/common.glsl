// What every program shares. Pixels are the picture's, from its top left, whichever tile or layer
// is being drawn. These names carry a prefix because users' shaders are joined to this file too.

#ifdef GLISK_VERTEX

uniform vec4 glisk_target; // pixels to clip space: scale, offset
uniform vec4 glisk_bounds; // the pixels that can show: least, greatest

const vec4 glisk_nowhere = vec4(2.0, 2.0, 2.0, 1.0);

vec4 glisk_place(vec2 pixel, float depth) {
    return vec4(pixel * glisk_target.xy + glisk_target.zw, depth, 1.0);
}

#else

uniform vec4 glisk_pixels; // gl_FragCoord to pixels: scale, offset

vec2 glisk_pixel() {
    return gl_FragCoord.xy * glisk_pixels.xy + glisk_pixels.zw;
}

// How much of a pixel a band covers, from the distance to its middle and its half width.
float glisk_band(float offset, float half_width) {
    return clamp(min(half_width + 0.5 - abs(offset), 2.0 * half_width), 0.0, 1.0);
}

#if GLISK_CLIP_BANDS > 0
uniform vec4 glisk_clip[GLISK_CLIP_BANDS];
#endif

// Applies the rotated clips to a premultiplied colour.
vec4 glisk_clipped(vec4 color) {
#if GLISK_CLIP_BANDS > 0
    for (int i = 0; i < GLISK_CLIP_BANDS; i++) {
        color *= glisk_band(dot(glisk_pixel(), glisk_clip[i].xy) + glisk_clip[i].z, glisk_clip[i].w);
    }
#endif
    return color;
}

// Also applies the blend mode: GLISK_COVERING is 0 to add light, as premultiplied colour with no
// alpha does.
vec4 glisk_finish(vec4 color) {
    return glisk_clipped(vec4(color.rgb, color.a * GLISK_COVERING));
}

#endif
