// Treats volumes as fog: covers a fragment with what they add up to in front of it. See
// `passes/scene/volumes.rs`. A depth is as in gl_FragCoord.z. Users' shaders include this file too.

#ifndef GLISK_VERTEX

uniform sampler2D glisk_opaque_depth;
// The volumes' colour in front of the opaque things, and in front of each layer.
uniform sampler2D glisk_fog_opaque;
uniform sampler2D glisk_fog0;
uniform sampler2D glisk_fog1;
uniform sampler2D glisk_fog2;
uniform sampler2D glisk_fog3;
uniform vec2 glisk_fog_range; // the least and greatest distance of the volumes

#if GLISK_FOG_LAYERS > 0
#define GLISK_NEAREST_DEPTH(uv) glisk_unpack_depth(GLISK_SAMPLE(glisk_layer0, uv).rgb)
#define GLISK_NEAREST_FOG glisk_fog0
#else
#define GLISK_NEAREST_DEPTH(uv) GLISK_SAMPLE(glisk_opaque_depth, uv).r
#define GLISK_NEAREST_FOG glisk_fog_opaque
#endif

// The nearest depths before and behind a fragment at which the fog is known, and the fog there.
vec2 glisk_known_depths;
vec4 glisk_fog_before, glisk_fog_behind;

void glisk_consider_layer(sampler2D layer, sampler2D fog, float depth) {
    float known = glisk_unpack_depth(glisk_same_pixel(layer).rgb);
    vec4 color = glisk_same_pixel(fog);
    if (known <= depth) {
        glisk_known_depths.x = known;
        glisk_fog_before = color;
    } else if (known < glisk_known_depths.y) {
        glisk_known_depths.y = known;
        glisk_fog_behind = color;
    }
}

float glisk_fog_distance(float depth) {
    return clamp(glisk_distance(depth), glisk_fog_range.x, glisk_fog_range.y);
}

vec4 glisk_fog_at(float depth) {
    glisk_known_depths = vec2(-1.0, glisk_same_pixel(glisk_opaque_depth).r);
    glisk_fog_before = vec4(0.0);
    glisk_fog_behind = glisk_same_pixel(glisk_fog_opaque);
#if GLISK_FOG_LAYERS > 0
    glisk_consider_layer(glisk_layer0, glisk_fog0, depth);
#endif
#if GLISK_FOG_LAYERS > 1
    glisk_consider_layer(glisk_layer1, glisk_fog1, depth);
#endif
#if GLISK_FOG_LAYERS > 2
    glisk_consider_layer(glisk_layer2, glisk_fog2, depth);
#endif
#if GLISK_FOG_LAYERS > 3
    glisk_consider_layer(glisk_layer3, glisk_fog3, depth);
#endif
    float start = glisk_fog_distance(glisk_known_depths.x), span = glisk_fog_distance(glisk_known_depths.y) - start;
    float share = span > 0.0 ? clamp((glisk_fog_distance(depth) - start) / span, 0.0, 1.0) : 1.0;

    // At an edge, the pixel's centre may lie on another surface than this fragment does.
    float gap = min(abs(depth - glisk_known_depths.x), abs(depth - glisk_known_depths.y)) - 1e-5;
    vec2 own = (gl_FragCoord.xy + 0.25) * glisk_texel_size, best = own, offset = vec2(1.0, 0.0);
    for (int i = 0; i < 4; i++) {
        vec2 uv = own + offset * glisk_texel_size;
        float other = abs(GLISK_NEAREST_DEPTH(uv) - depth);
        best = other < gap ? uv : best;
        gap = min(gap, other);
        offset = vec2(-offset.y, offset.x);
    }
    vec4 beside = GLISK_SAMPLE(GLISK_NEAREST_FOG, best);
    return best == own ? mix(glisk_fog_before, glisk_fog_behind, share) : beside;
}

// `color` is premultiplied.
vec4 glisk_behind_volumes(vec4 color, float depth) {
    vec4 fog = glisk_fog_at(depth);
    return vec4(color.rgb * (1.0 - fog.a) + fog.rgb * color.a, color.a);
}

#endif
