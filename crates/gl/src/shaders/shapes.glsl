// Every 2D shape. Only the kinds that a run holds are compiled in.

#define DISC 0.0
#define BOX 1.0
#define ROUNDED 2.0
#define GLYPH 3.0
#define IMAGE 4.0
#define TRIANGLE 5.0
#define PATCH 6.0
#define SECTOR 7.0
#define BAR 1.0

#ifdef ONE_KIND
#define IS(wanted) true
#else
#define IS(wanted) (abs(kind - wanted) < 0.5)
#endif

#if defined(BOXES) || defined(ROUNDEDS) || defined(GLYPHS) || defined(IMAGES)
#define FRAMED
#endif

FLAT varying vec4 v_color; // premultiplied
FLAT varying vec4 v_frame; // the centre, and the distances from it to the edges
FLAT varying vec4 v_normals; // of the two pairs of edges
FLAT varying vec4 v_detail; // UV at the centre and UV a pixel; or corner radius and border
FLAT varying vec4 v_choice; // kind; texture slot or depth in a union; how far UV may stray
varying vec3 v_edges; // a triangle's three coverages, longest side first; a patch's offset, fade and half width
#if STOPS > 0
// A gradient's plane goes in v_choice.zw and v_detail.z, which only images and glyphs use otherwise:
// ES 2.0 has room for no more than these eight vectors.
FLAT varying vec4 v_first; // premultiplied
FLAT varying vec4 v_last;
#endif

#ifdef GLISK_VERTEX

attribute vec4 a_first;
attribute vec4 a_second;
attribute vec2 a_third;
attribute vec4 a_color;
attribute vec4 a_kind; // kind, detail, mode, tag
#if STOPS > 0
attribute vec4 a_plane; // pixels to the position along the gradient, and the opacity
attribute vec4 a_last;
#endif

#ifdef IMAGES
uniform vec4 u_texels[TEXTURES]; // half a texel, -1 if the rows run upwards, and 1 with mipmaps
#endif

vec2 perp(vec2 v) {
    return vec2(-v.y, v.x);
}

void disc() {
    vec2 ink = disc_ink(a_first.z);
    v_color *= ink.y;
    v_frame = vec4(a_first.xy, ink.x + 0.5, 0.0);
    cover(a_first.xy - v_frame.z, a_first.xy + v_frame.z, 0.0);
}

void sector() {
    vec2 middle = a_second.xy, along = middle * a_second.z, across = perp(middle) * a_second.w;
    v_frame = a_first;
    v_normals = a_second;
    // How far it reaches along +x, +y, -x and -y: to one of its ends, unless it spans that direction.
    vec4 reach = max(vec4(along, -along) + abs(across.xyxy), 2.0 * step(a_second.z, vec4(middle, -middle)) - 1.0);
    reach = max(reach * a_first.z, reach * a_first.w) + 0.5;
    cover(a_first.xy - reach.zw, a_first.xy + reach.xy, 0.0);
}

void framed(float kind) {
    vec2 center = a_first.xy, x = a_first.zw, y = a_second.xy;
#ifdef BOXES
    if (kind == BOX && a_kind.y == BAR) y = perp(x) * (y.x * inversesqrt(max(dot(x, x), 1e-30)));
#endif
    float area = dot(perp(x), y);
    vec2 inverse_lengths = inversesqrt(vec2(dot(y, y), dot(x, x)));
    vec2 halves = abs(area) * inverse_lengths;
    v_frame = vec4(center, halves);
    v_normals = sign(area) * vec4(-perp(y) * inverse_lengths.x, perp(x) * inverse_lengths.y);
    v_detail = vec4(a_third, 0.0, 0.0);
    float fringe = 0.5;
#ifdef GLYPHS
    if (IS(GLYPH)) {
        v_detail = vec4(a_second.zw, a_third / halves) / ATLAS_SIZE;
        fringe = 0.0;
    }
#endif
#ifdef IMAGES
    if (IS(IMAGE)) {
        vec4 texel = u_texels[TEXTURES > 1 ? int(a_kind.y) : 0];
        v_detail = vec4(a_second.z, 0.5 + (a_second.w - 0.5) * texel.z, a_third / halves * vec2(1.0, texel.z));
        // Part of a texture keeps half a texel from its neighbours in the coarser mipmap that is read.
        vec2 shrink = 0.5 * a_third / (halves * texel.xy);
        float coarse = exp2(ceil(log2(max(max(shrink.x, shrink.y), 1.0)) - 0.01));
        v_choice.zw = max(a_third - texel.xy * mix(vec2(1.0), vec2(coarse), texel.w * step(a_third, vec2(0.4999))), 0.0);
#ifndef UPRIGHT
        // An axis-aligned image has hard edges, so that tiles leave no seam: measured in far smaller
        // units, its edge fades over next to nothing.
        bool hard = dot(abs(v_normals.xz), abs(v_normals.yw)) < 1e-6 && min(halves.x, halves.y) >= 1.0;
        float unit = hard ? 512.0 : 1.0;
        v_normals *= unit;
        v_frame.zw *= unit;
        v_detail.zw /= unit;
#endif
    }
#endif
#ifdef UPRIGHT
    fringe = 0.0;
#endif
    vec2 inside = abs(x) + abs(y);
    x *= 1.0 + fringe / halves.x;
    y *= 1.0 + fringe / halves.y;
#ifdef SPRITE
    vec2 reach = min(abs(x) + abs(y), inside + 1.0);
    cover(center - reach, center + reach, 0.0);
#else
    vec2 side = 2.0 * CORNER - 1.0;
    gl_Position = glisk_place(center + x * side.x + y * side.y, 0.0);
#endif
    if (abs(area) < 1e-9) gl_Position = glisk_nowhere;
}

#ifndef SPRITE
// Covered by a rectangle on its longest side, since the mitres of a needle would be endless.
void triangle() {
    vec2 a = a_first.xy, b = a_first.zw, c = a_second.xy;
    vec3 lengths = vec3(distance(a, b), distance(b, c), distance(c, a));
    float area = dot(perp(b - a), c - a);
    float longest = max(lengths.x, max(lengths.y, lengths.z));
    vec4 base = lengths.x == longest ? vec4(a, b) : lengths.y == longest ? vec4(b, c) : vec4(c, a);
    vec2 along = (base.zw - base.xy) / longest;
    vec2 offset = CORNER * vec2(longest + 1.0, abs(area) / longest + 1.0) - 0.5;
    vec2 pixel = base.xy + along * offset.x + perp(along) * sign(area) * offset.y;
    vec3 sides = vec3(dot(perp(b - a), pixel - a), dot(perp(c - b), pixel - b), dot(perp(a - c), pixel - c));
    sides = sides * sign(area) / lengths + 0.5;
    v_edges = lengths.x == longest ? sides : lengths.y == longest ? sides.yzx : sides.zxy;
    v_color *= min(longest, 1.0);
    gl_Position = abs(area) > 1e-6 ? glisk_place(pixel, 0.0) : glisk_nowhere;
}

void piece() {
    vec2 corner = CORNER;
    vec4 rib = corner.y < 0.5 ? a_first : a_second;
    float pattern = a_kind.y, reach = a_third.x + 0.5;
    bool fades = pattern == 1.0 || pattern == 4.0;
    float across = pattern < 1.5 ? 2.0 * corner.x - 1.0 : 1.0 - corner.x * (1.0 - corner.y);
    if (pattern == 5.0) across = (2.0 * corner.x - 1.0) * (1.0 - corner.y);
    v_edges = pattern < 2.5 || pattern == 5.0 ? vec3(across * reach, 1.0, a_third.x) : vec3(0.0, 1.0, 1.0);
    if (fades) v_edges.y -= corner.y;
    gl_Position = glisk_place(corner.x < 0.5 ? rib.xy : rib.zw, 0.0);
}
#endif

void main() {
    float kind = a_kind.x, mode = a_kind.z;
#if STOPS > 0
    vec4 color = vec4(1.0, 1.0, 1.0, a_plane.w);
#else
    vec4 color = a_color;
#endif
    v_color = vec4(color.rgb, mode < 0.5 ? 1.0 : 0.0) * (mode < 1.5 ? color.a : 0.0);
    v_frame = v_normals = v_detail = vec4(0.0);
    v_edges = vec3(0.0);
    v_choice = vec4(kind, a_kind.y, 0.0, 0.0);
#ifdef UNIONS
    v_choice.y = a_kind.w * 128.0 + (mode < 1.5 ? 2.0 : 1.0);
#endif
#ifdef DISCS
    if (IS(DISC)) disc();
#endif
#ifdef FRAMED
    if (IS(BOX) || (kind > DISC && kind < TRIANGLE)) framed(kind);
#endif
#ifdef TRIANGLES
    if (IS(TRIANGLE)) triangle();
#endif
#ifdef PATCHES
    if (IS(PATCH)) piece();
#endif
#ifdef SECTORS
    if (IS(SECTOR)) sector();
#endif
    v_frame.xy = from_corner(v_frame.xy);
#if STOPS > 0
    v_first = vec4(a_color.rgb, 1.0) * a_color.a;
    v_last = vec4(a_last.rgb, 1.0) * a_last.a;
    v_choice.zw = a_plane.xy;
    v_detail.z = a_plane.z + dot(a_plane.xy, u_corner);
#endif
}

#else

uniform sampler2D u_atlas;
uniform sampler2D u_texture0;
uniform sampler2D u_texture1;
uniform sampler2D u_texture2;
uniform sampler2D u_texture3;
uniform float u_union_depth; // steps of depth that earlier batches used

#if STOPS > 0
uniform vec4 u_stop_colors[STOPS]; // premultiplied
uniform vec2 u_stop_spans[STOPS]; // where the change to each colour starts, and 1 / its length

vec4 gradient(vec2 pixel) {
    float position = dot(pixel, v_choice.zw) + v_detail.z;
    vec4 color = v_first;
    for (int i = 1; i < STOPS; i++) {
        float share = clamp((position - u_stop_spans[i].x) * u_stop_spans[i].y, 0.0, 1.0);
        color = mix(color, i == STOPS - 1 ? v_last : u_stop_colors[i], share);
    }
    return color;
}
#endif

float box(vec2 local, vec2 halves) {
    return glisk_band(local.x, halves.x) * glisk_band(local.y, halves.y);
}

float rounded(vec2 local, vec2 halves, float radius) {
    vec2 corner = max(abs(local) - halves + radius, 0.0);
    float curve = min(corner.x, corner.y) > 0.0 && radius > 0.0 ? radius + 0.5 - length(corner) : 1.0;
    return clamp(curve, 0.0, box(local, halves));
}

// The distance to the edge is the ellipse's equation over its slope.
float ellipse(vec2 local, vec2 radii) {
    float level = length(local / radii);
    return clamp(0.5 + (1.0 - level) * (level + 1e-9) / (length(local / (radii * radii)) + 1e-12), 0.0, 1.0);
}

float sector(vec2 offset) {
    // Over half a turn, it is all but the wedge behind it.
    float wide = v_normals.z < 0.0 ? -1.0 : 1.0, cosine = abs(v_normals.z);
    float along = dot(offset, v_normals.xy) * wide * v_normals.w;
    float across = abs(dot(offset, vec2(-v_normals.y, v_normals.x))) * cosine;
    vec2 sides = clamp(along + vec2(-across, across) + 0.5, 0.0, 1.0);
    // The farther side takes its whole share off a thin wedge, and none off a half circle.
    float wedge = max(sides.x - (1.0 - sides.y) * cosine * cosine, 0.0);
    vec2 within = clamp(v_frame.zw + 0.5 - length(offset), 0.0, 1.0);
    return (0.5 + wide * (wedge - 0.5)) * (within.x - within.y * min(v_frame.w, 1.0));
}

vec4 image(vec2 uv) {
#if TEXTURES > 1
    if (abs(v_choice.y - 1.0) < 0.5) return texture2D(u_texture1, uv);
#endif
#if TEXTURES > 2
    if (abs(v_choice.y - 2.0) < 0.5) return texture2D(u_texture2, uv);
#endif
#if TEXTURES > 3
    if (v_choice.y > 2.5) return texture2D(u_texture3, uv);
#endif
    return texture2D(u_texture0, uv);
}

void main() {
    float kind = v_choice.x, coverage = 0.0;
    vec4 color = v_color;
    vec2 pixel = here(), offset = pixel - v_frame.xy, halves = v_frame.zw;
#ifdef UPRIGHT
    vec2 local = offset, uv_step = vec2(1.0 / ATLAS_SIZE);
#else
    vec2 local = vec2(dot(offset, v_normals.xy), dot(offset, v_normals.zw)), uv_step = v_detail.zw;
#endif
#ifdef DISCS
    if (IS(DISC)) coverage = clamp(v_frame.z - length(offset), 0.0, 1.0);
#endif
#ifdef BOXES
    if (IS(BOX)) coverage = box(local, halves);
#endif
#ifdef ROUNDEDS
    if (IS(ROUNDED)) {
        float border = v_detail.y;
        float hole = border > 0.0 ? rounded(local, halves - border, max(v_detail.x - border, 0.0)) : 0.0;
        coverage = v_detail.x < -0.5 ? ellipse(local, halves) : max(rounded(local, halves, v_detail.x) - hole, 0.0);
    }
#endif
#ifdef GLYPHS
    if (IS(GLYPH)) {
        float ink = texture2D(u_atlas, v_detail.xy + local * uv_step).r;
        coverage = all(lessThan(abs(local), halves)) ? ink : 0.0;
    }
#endif
#if defined(IMAGES) && defined(UPRIGHT)
    color *= image(v_detail.xy + local * v_detail.zw);
    coverage = all(lessThan(abs(local), halves)) ? 1.0 : 0.0;
#elif defined(IMAGES)
    if (IS(IMAGE)) {
        // Held half a texel inside, so that a sprite sheet's neighbours do not bleed in.
        color *= image(v_detail.xy + clamp(local * v_detail.zw, -v_choice.zw, v_choice.zw));
        coverage = box(local, halves);
    }
#endif
#ifdef TRIANGLES
    if (IS(TRIANGLE)) coverage = max(min(v_edges.x, 1.0) + min(min(v_edges.y, v_edges.z), 1.0) - 1.0, 0.0);
#endif
#ifdef PATCHES
    if (IS(PATCH)) coverage = glisk_band(v_edges.x, v_edges.z) * clamp(v_edges.y, 0.0, 1.0);
#endif
#ifdef SECTORS
    if (IS(SECTOR)) coverage = sector(offset);
#endif
#if STOPS > 0
    color *= gradient(pixel);
#endif
#if defined(UNIONS) && defined(FRAG_DEPTH)
    // Nearer for more coverage, and one step nearer than the probe: only the first fragment with
    // the greatest coverage passes.
    FRAG_DEPTH = 1.0 - (u_union_depth + v_choice.y + 2.0 * floor(coverage * 63.0)) / 16384.0;
#endif
    gl_FragColor = glisk_clipped(color * coverage);
}

#endif
