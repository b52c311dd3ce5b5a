// What a translucent fragment writes in each step of `passes/scene/layers.rs`. A depth is as in
// gl_FragCoord.z, and colours are premultiplied. Users' shaders include this file too.

#ifndef GLISK_VERTEX

uniform sampler2D glisk_layer_sums; // what the step before this one added up
uniform vec2 glisk_layer_range; // a pixel's width as a step of depth, at the near plane; the distance to the tail's end

const vec4 glisk_byte_ranges = vec4(1.5, 16.0, 512.0, 5.0);

// Returns the depth and the alpha.
vec2 glisk_layer(sampler2D layer) {
    vec4 texel = glisk_same_pixel(layer);
    return vec2(glisk_unpack_depth(texel.rgb), texel.a);
}

// The step from `depth` that is as long as a pixel is wide there.
float glisk_pixel_depth(float depth) {
    return glisk_layer_range.x * (1.0 - depth * glisk_depth_to_distance.z);
}

// Unlike alpha, it adds up over fragments.
float glisk_absorbance(float alpha) {
    return -log(1.0 - min(alpha, 0.998));
}

// How far back in the tail a fragment is, from 0 at `front` to 1.
float glisk_tail_place(float depth, float front) {
    float start = glisk_distance(min(front, 1.0)), span = max(glisk_layer_range.y - start, 1e-30);
    return clamp((glisk_distance(depth) - start) / span, 0.0, 1.0);
}

// Shares a fragment of the tail between the two nearest of four bins of distance. They are narrower
// towards the front, because less is hidden there.
vec4 glisk_tail_bins(float depth, float front) {
    return max(1.0 - abs(3.0 * sqrt(glisk_tail_place(depth, front)) - vec4(0.0, 1.0, 2.0, 3.0)), 0.0);
}

// Without bins, a guess at how much of a fragment shows.
float glisk_tail_weight(float depth, float front) {
    float nearness = 1.0 - glisk_tail_place(depth, front);
    return 0.1 + 0.9 * nearness * nearness * nearness;
}

// Rounds to bytes at random, so that many small terms have the right sum. The noise does not depend
// on the order of the fragments, nor on the last bits of their depth.
vec4 glisk_dither(vec4 value, float depth) {
    vec2 seed = glisk_pixel() + 97.0 * fract(floor(depth * 8192.0) * vec2(0.7549, 0.5698));
    return floor(value * 255.0 + fract(52.9829189 * fract(dot(seed, vec2(0.06711056, 0.00583715))))) / 255.0;
}

#if defined(GLISK_PEEL)

vec4 glisk_layer_output(vec4 color, float depth) {
    if (color.a < 0.002 || depth <= glisk_layer(glisk_layer0).x) discard;
    // Surfaces in one plane differ in depth, as their corners are snapped and the result is rounded.
    // The margin makes them one layer.
    return vec4(glisk_pack_depth(depth + glisk_pixel_depth(depth) / 128.0 + 3.0 / glisk_depth_steps), color.a);
}

#elif defined(GLISK_ABSORB)

vec4 glisk_layer_output(vec4 color, float depth) {
    float front = glisk_layer(glisk_layer0).x;
    if (depth <= front) discard;
#ifdef GLISK_BYTE_TAIL
    // A byte has too little range for bins. Three channels hold one weighted sum, at three scales.
    return glisk_dither(glisk_absorbance(color.a) * vec4(vec3(glisk_tail_weight(depth, front)), 1.0) / glisk_byte_ranges, depth);
#else
    return glisk_absorbance(color.a) * glisk_tail_bins(depth, front);
#endif
}

#elif defined(GLISK_ACCUMULATE)

// Moves from the layer `front` to `back`, and dims `weight` if the fragment is behind `front`. Under
// multisampling, the triangles of one surface that share a pixel have slightly different depths,
// and one that misses the pixel's centre is in no layer.
void glisk_pass_layer(vec2 back, float depth, inout vec2 front, inout float weight) {
    float margin = min(0.5 * (back.x - front.x), 4.0 * glisk_pixel_depth(depth));
    weight *= depth > front.x + margin ? 1.0 - front.y : 1.0;
    front = back;
}

// A fragment's share of the colour of the tail, for each unit of its absorbance.
float glisk_tail_share(float depth, float front) {
    vec4 sums = glisk_same_pixel(glisk_layer_sums);
#ifdef GLISK_BYTE_TAIL
    vec4 totals = sums * glisk_byte_ranges;
    float weighted = sums.x < 0.998 ? totals.x : sums.y < 0.998 ? totals.y : totals.z;
    return (1.0 - exp(-totals.w)) * glisk_tail_weight(depth, front) / max(weighted, 3e-3);
#else
    sums = clamp(sums, 1e-3, 65504.0);
    vec4 kept = exp(-sums), reaching = vec4(1.0, kept.x, kept.x * kept.y, kept.x * kept.y * kept.z);
    return dot(glisk_tail_bins(depth, front), reaching * (1.0 - kept) / sums);
#endif
}

vec4 glisk_layer_output(vec4 color, float depth) {
    vec2 front = glisk_layer(glisk_layer0);
    float weight = 1.0;
    glisk_pass_layer(glisk_layer(glisk_layer1), depth, front, weight);
#if GLISK_LAYERS > 2
    glisk_pass_layer(glisk_layer(glisk_layer2), depth, front, weight);
#endif
#if GLISK_LAYERS > 3
    glisk_pass_layer(glisk_layer(glisk_layer3), depth, front, weight);
#endif
#ifndef GLISK_TAIL
    glisk_pass_layer(vec2(2.0, 0.0), depth, front, weight);
#endif
    // The weights add up to more than 1 where layers tie, and a byte needs room for that.
#ifdef GLISK_BYTE_TAIL
    weight *= 0.5;
#else
    weight *= 0.8;
#endif
    vec4 term = color * weight;
#ifdef GLISK_TAIL
    vec4 in_tail = term * ((1.0 - front.y) * glisk_tail_share(depth, front.x) * glisk_absorbance(color.a) / max(color.a, 1e-6));
#ifdef GLISK_BYTE_TAIL
    in_tail = glisk_dither(in_tail, depth);
#endif
    term = depth > front.x ? in_tail : term;
#endif
#if !defined(GLISK_TAIL) || defined(GLISK_BYTE_TAIL)
    term.rgb /= max(term.a, 1e-6); // for `Blending::Saturate`
#endif
    return term;
}

#elif defined(GLISK_COVER)

vec4 glisk_layer_output(vec4 color, float depth) {
    vec4 sums = glisk_same_pixel(glisk_layer_sums);
    return vec4(min(sums.rgb / max(sums.a, 1e-6), 1.0), 1.0) * color.a;
}

#else

float glisk_transmittance(sampler2D map, float depth) {
    vec2 layer = glisk_layer(map);
    return depth > layer.x ? 1.0 - layer.y : 1.0;
}

vec4 glisk_layer_output(vec4 color, float depth) {
    color *= glisk_transmittance(glisk_layer0, depth);
#if GLISK_LAYERS > 1
    color *= glisk_transmittance(glisk_layer1, depth);
#endif
#if GLISK_LAYERS > 2
    color *= glisk_transmittance(glisk_layer2, depth);
#endif
#if GLISK_LAYERS > 3
    color *= glisk_transmittance(glisk_layer3, depth);
#endif
    return color;
}

#endif
#endif
