// What a translucent fragment writes in each step of `passes/scene/layers.rs`. A depth is as in
// gl_FragCoord.z, and colours are premultiplied. Users' shaders include this file too.

#ifndef GLISK_VERTEX

// Each texel is a layer's depth in three bytes, and its alpha. With no layer the depth is about 2.
uniform sampler2D glisk_layer0;
uniform sampler2D glisk_layer1;
uniform sampler2D glisk_layer2;
uniform sampler2D glisk_layer3;
uniform sampler2D glisk_layer_sums; // what the step before this one added up
uniform vec2 glisk_layer_range; // the depth of a tie at the near plane; the distance to the tail's end

const float glisk_depth_steps = 8388608.0; // 2^23, so that a float has a bit to spare
const vec4 glisk_byte_ranges = vec4(3.0, 24.0, 256.0, 4096.0);

// Returns the depth and the alpha.
vec2 glisk_layer(sampler2D layer) {
    vec4 texel = glisk_same_pixel(layer);
    return vec2(dot(floor(texel.rgb * 255.0 + 0.5), vec3(65536.0, 256.0, 1.0) / glisk_depth_steps), texel.a);
}

// Unlike alpha, it adds up over fragments.
float glisk_absorbance(float alpha) {
    return -log(1.0 - min(alpha, 0.998));
}

// Shares a fragment of the tail between the two nearest of four bins of distance. They are narrower
// towards `front`, where the tail begins, because less is hidden there.
vec4 glisk_tail_bins(float depth, float front) {
    float start = glisk_distance(min(front, 1.0)), span = max(glisk_layer_range.y - start, 1e-30);
    float place = 3.0 * sqrt(clamp((glisk_distance(depth) - start) / span, 0.0, 1.0));
    return max(1.0 - abs(place - vec4(0.0, 1.0, 2.0, 3.0)), 0.0);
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
    // Surfaces in one plane differ in depth by rounding. The margin makes them one layer.
    float back = depth + glisk_layer_range.x * (1.0 - depth * glisk_depth_to_distance.z);
    vec3 digits = floor((floor(back * glisk_depth_steps) + 3.0) / vec3(65536.0, 256.0, 1.0));
    return vec4((digits - 256.0 * vec3(0.0, digits.xy)) / 255.0, color.a);
}

#elif defined(GLISK_ABSORB)

vec4 glisk_layer_output(vec4 color, float depth) {
    float front = glisk_layer(glisk_layer0).x;
    if (depth <= front) discard;
#ifdef GLISK_BYTE_TAIL
    // A byte has too little range, so there is one bin, which the channels hold at four scales.
    return glisk_dither(glisk_absorbance(color.a) / glisk_byte_ranges, depth);
#else
    return glisk_absorbance(color.a) * glisk_tail_bins(depth, front);
#endif
}

#elif defined(GLISK_ACCUMULATE)

// Moves from the layer `front` to the next, and dims `weight` if the fragment is nearer to that
// one. Under multisampling, the triangles that share a pixel have slightly different depths.
void glisk_pass_layer(sampler2D next, float depth, inout vec2 front, inout float weight) {
    vec2 back = glisk_layer(next);
    weight *= 2.0 * depth > front.x + back.x ? 1.0 - front.y : 1.0;
    front = back;
}

// A fragment's share of the colour of the tail, for each unit of its absorbance.
float glisk_tail_share(float depth, float front) {
    vec4 sums = glisk_same_pixel(glisk_layer_sums);
#ifdef GLISK_BYTE_TAIL
    vec4 totals = sums * glisk_byte_ranges;
    float total = max(sums.x < 0.998 ? totals.x : sums.y < 0.998 ? totals.y : sums.z < 0.998 ? totals.z : totals.w, 1e-3);
    return (1.0 - exp(-total)) / total;
#else
    sums = clamp(sums, 1e-3, 65504.0);
    vec4 kept = exp(-sums), reaching = vec4(1.0, kept.x, kept.x * kept.y, kept.x * kept.y * kept.z);
    return dot(glisk_tail_bins(depth, front), reaching * (1.0 - kept) / sums);
#endif
}

vec4 glisk_layer_output(vec4 color, float depth) {
    vec2 front = glisk_layer(glisk_layer0);
    float weight = 1.0;
    glisk_pass_layer(glisk_layer1, depth, front, weight);
#if GLISK_LAYERS > 2
    glisk_pass_layer(glisk_layer2, depth, front, weight);
#endif
#if GLISK_LAYERS > 3
    glisk_pass_layer(glisk_layer3, depth, front, weight);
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
