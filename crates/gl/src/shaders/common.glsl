// Shared by every program. A "pixel" is a position in the whole picture, from its top left, even
// when only one tile of it is being drawn. The names have a prefix because users' shaders include
// this file too.
//
// Each shader file holds both stages: `#ifdef GLISK_VERTEX` has the vertex stage, and `#else` the
// fragment stage. `Variant::source` concatenates the files, and adds the #defines.

#ifdef GLISK_VERTEX

uniform vec4 glisk_pixel_to_clip; // scale in xy, offset in zw
uniform vec4 glisk_scissor; // in pixels: min in xy, max in zw

// Outside clip space. A primitive with every vertex here is not drawn.
const vec4 glisk_culled = vec4(2.0, 2.0, 2.0, 1.0);

vec4 glisk_vertex_position(vec2 pixel, float depth) {
    return vec4(pixel * glisk_pixel_to_clip.xy + glisk_pixel_to_clip.zw, depth, 1.0);
}

#else

#if __VERSION__ < 130
#define GLISK_SAMPLE texture2D
#else
#define GLISK_SAMPLE texture
#endif

uniform vec4 glisk_frag_to_pixel; // scale in xy, offset in zw

// Always 1. Setting it from a result makes the compiler finish that before it starts on what needs
// the pixel's place. If it interleaves them, a Pi 3 runs out of registers and skips the draw.
float glisk_dependency = 1.0;

vec2 glisk_pixel() {
    return (gl_FragCoord.xy * glisk_dependency) * glisk_frag_to_pixel.xy + glisk_frag_to_pixel.zw;
}

uniform vec2 glisk_texel_size; // of the framebuffer, in UV

// The fragment's own texel, in a texture as large as the framebuffer. The quarter allows for
// drivers whose gl_FragCoord is the pixel's corner.
vec4 glisk_same_pixel(sampler2D map) {
    vec2 pixel = gl_FragCoord.xy * glisk_dependency;
    return GLISK_SAMPLE(map, (pixel + 0.25) * glisk_texel_size);
}

// A scene's nearest translucent layers. Each texel is a layer's depth in three bytes, and its alpha.
// With no layer the depth is about 2.
uniform sampler2D glisk_layer0;
uniform sampler2D glisk_layer1;
uniform sampler2D glisk_layer2;
uniform sampler2D glisk_layer3;

uniform vec3 glisk_depth_to_distance;

// From a scene's depth, as in gl_FragCoord.z, to the distance along the line of sight.
float glisk_distance(float depth) {
    return (glisk_depth_to_distance.x + glisk_depth_to_distance.y * depth) / (1.0 - glisk_depth_to_distance.z * depth);
}

const float glisk_depth_steps = 8388608.0; // 2^23, so that a float has a bit to spare

// Stores a depth of up to 2 in three channels of a byte each, rounded down.
vec3 glisk_pack_depth(float depth) {
    vec3 digits = floor(floor(depth * glisk_depth_steps) / vec3(65536.0, 256.0, 1.0));
    return (digits - 256.0 * vec3(0.0, digits.xy)) / 255.0;
}

float glisk_unpack_depth(vec3 bytes) {
    return dot(floor(bytes * 255.0 + 0.5), vec3(65536.0, 256.0, 1.0) / glisk_depth_steps);
}

// The fraction of a pixel that a straight band covers. `offset` is the distance from the pixel's
// centre to the band's centre line. Both arguments are in pixels.
float glisk_band_coverage(float offset, float half_width) {
    return clamp(min(half_width + 0.5 - abs(offset), 2.0 * half_width), 0.0, 1.0);
}

#if GLISK_CLIP_BANDS > 0
uniform vec4 glisk_clip_bands[GLISK_CLIP_BANDS];
#endif

// Multiplies a premultiplied colour by the coverage of the rotated clip rectangles. Each is two
// bands. Axis-aligned clips use the scissor instead.
vec4 glisk_apply_clip(vec4 color) {
#if GLISK_CLIP_BANDS > 0
    for (int i = 0; i < GLISK_CLIP_BANDS; i++) {
        color *= glisk_band_coverage(dot(glisk_pixel(), glisk_clip_bands[i].xy) + glisk_clip_bands[i].z, glisk_clip_bands[i].w);
    }
#endif
    return color;
}

// Applies the blend mode and the clip to a premultiplied colour. GLISK_ALPHA_SCALE is 0 for
// additive blending: a premultiplied colour with zero alpha is simply added to the target.
vec4 glisk_output_color(vec4 color) {
    return glisk_apply_clip(vec4(color.rgb, color.a * GLISK_ALPHA_SCALE));
}

#ifdef GLISK_IDS
// What `readback/ids.rs` decodes. A fragment counts if it is at least half opaque. The distance is in
// two parts, because the output of a user's shader may have only half precision.
vec4 glisk_id_output(float alpha, vec2 id, float distance) {
    if (glisk_apply_clip(vec4(alpha)).a < 0.499) discard;
    float unit = exp2(floor(log2(abs(distance) + 1e-30)) - 9.0), coarse = floor(distance / unit) * unit;
    return vec4(id.x + 1.0, id.y, coarse, distance - coarse);
}
#endif

#endif
