// Every 2D shape. The vertex shader places a sprite or quad around the shape, and the fragment
// shader turns the distance to its edge into coverage. Only the kinds that a draw contains are
// compiled in. The attributes are one `Record`, whose geometry holds the fields of its `Shape`, or
// the arguments of its constructor, in order.

#ifdef ONE_KIND
#define IS(wanted) true
#else
#define IS(wanted) (abs(kind - wanted) < 0.5)
#endif

#if defined(RECTS) || defined(ROUNDED_RECTS) || defined(GLYPHS) || defined(IMAGES)
#define PARALLELOGRAMS
#endif

FLAT varying vec4 v_color; // premultiplied
FLAT varying vec4 v_bounds; // in pixels: the centre, then the half size or the radii; a mask's corner and size
FLAT varying vec4 v_edge_normals; // a parallelogram's two edge normals; a sector's bisector, cosine and sine; a mask's first texel and stride
FLAT varying vec4 v_params; // the UV at the centre and UV per pixel; or the corner radius and border width
FLAT varying vec4 v_selector; // the kind; the texture slot or depth in a union; the largest UV offset
varying vec3 v_edges; // a triangle's edge coverages, longest first; a patch's distance from the centre line, coverage at its end, and half width
#if STOPS > 0
// The gradient's plane equation is packed into v_selector.zw and v_params.z, because ES 2.0 allows
// only eight varying vectors. Images and glyphs, which also use those, have no gradients.
FLAT varying vec4 v_gradient_start; // premultiplied
FLAT varying vec4 v_gradient_end;
#endif

#ifdef GLISK_VERTEX

#ifndef ARRAYS
attribute vec4 a_geometry0;
attribute vec4 a_geometry1;
attribute vec2 a_geometry2;
attribute vec4 a_color;
attribute vec4 a_flags;
#endif
#define RECORD_KIND a_flags.x
#define RECORD_BLEND a_flags.y
#define RECORD_TEXTURE a_flags.z
#define RECORD_UNION a_flags.w
#if STOPS > 0
attribute vec4 a_gradient_plane; // the plane equation of the gradient position; the opacity
attribute vec4 a_gradient_end;
#endif

#ifdef IMAGES
uniform vec4 u_texture_info[TEXTURES]; // half a texel in UV; -1 if stored bottom-up; 1 if mipmapped
#endif

vec2 perp(vec2 v) {
    return vec2(-v.y, v.x);
}

void disc() {
    vec2 center = a_geometry0.xy, footprint = disc_footprint(a_geometry0.z);
    v_color *= footprint.y;
    v_bounds = vec4(center, footprint.x + 0.5, 0.0);
    emit_bounding_rect(center - v_bounds.z, center + v_bounds.z, 0.0);
}

void sector() {
    vec2 center = a_geometry0.xy, radii = a_geometry0.zw, bisector = a_geometry1.xy, half_angle = a_geometry1.zw;
    vec2 along = bisector * half_angle.x, across = perp(bisector) * half_angle.y;
    v_bounds = vec4(center, radii);
    v_edge_normals = vec4(bisector, half_angle);
    // The extent along +x, +y, -x and -y. It is the full radius if the sector contains that
    // direction. Otherwise one of the two straight edges sets it.
    vec4 extent = max(vec4(along, -along) + abs(across.xyxy), 2.0 * step(half_angle.x, vec4(bisector, -bisector)) - 1.0);
    extent = max(extent * radii.x, extent * radii.y) + 0.5;
    emit_bounding_rect(center - extent.zw, center + extent.xy, 0.0);
}

void mask() {
    v_bounds = a_geometry0;
    // The offset becomes a texel, whose smaller numbers survive interpolation on ES 2.0.
    float row = floor(a_geometry1.x / ATLAS_SIZE);
    v_edge_normals.xyz = vec3(a_geometry1.x - row * ATLAS_SIZE, row, a_geometry1.y);
    emit_bounding_rect(a_geometry0.xy, a_geometry0.xy + a_geometry0.zw, 0.0);
}

// Rectangles, lines, rounded rectangles, ellipses, glyphs and images: a centre and two half axes.
void parallelogram(float kind) {
    vec2 center = a_geometry0.xy, x = a_geometry0.zw, y = a_geometry1.xy;
#ifdef RECTS
    // A line has its half width in place of y.
    if (RECORD_KIND == KIND_LINE) y = perp(x) * (y.x * inversesqrt(max(dot(x, x), 1e-30)));
#endif
    float area = dot(perp(x), y);
    vec2 inverse_lengths = inversesqrt(vec2(dot(y, y), dot(x, x)));
    vec2 half_size = abs(area) * inverse_lengths;
    v_bounds = vec4(center, half_size);
    v_edge_normals = sign(area) * vec4(-perp(y) * inverse_lengths.x, perp(x) * inverse_lengths.y);
#ifdef ROUNDED_RECTS
    // The corner radius and the border width. A negative radius marks an ellipse.
    v_params.xy = RECORD_KIND == KIND_ELLIPSE ? vec2(-1.0, 0.0) : a_geometry1.zw;
#endif
    // The part of the texture: in texels for a glyph, and in UV for an image.
    vec2 source_center = a_geometry1.zw, source_extent = a_geometry2;
    float aa_margin = 0.5;
#ifdef GLYPHS
    if (IS(KIND_GLYPH)) {
        v_params = vec4(source_center, source_extent / half_size) / ATLAS_SIZE;
        aa_margin = 0.0;
    }
#endif
#ifdef IMAGES
    if (IS(KIND_IMAGE)) {
        vec4 texel = u_texture_info[TEXTURES > 1 ? int(RECORD_TEXTURE) : 0];
        v_params = vec4(source_center.x, 0.5 + (source_center.y - 0.5) * texel.z, source_extent / half_size * vec2(1.0, texel.z));
        // Keep a sub-image half a texel away from its neighbours, in the coarsest mipmap level that
        // is sampled.
        vec2 texels_per_pixel = 0.5 * source_extent / (half_size * texel.xy);
        float mip_texel_size = exp2(ceil(log2(max(max(texels_per_pixel.x, texels_per_pixel.y), 1.0)) - 0.01));
        v_selector.zw = max(source_extent - texel.xy * mix(vec2(1.0), vec2(mip_texel_size), texel.w * step(source_extent, vec2(0.4999))), 0.0);
#ifndef AXIS_ALIGNED
        // An axis-aligned image has hard edges, so that tiles leave no seam. Scaling its distances
        // up makes the antialiased edge 1/512 of a pixel wide.
        bool hard_edges = dot(abs(v_edge_normals.xz), abs(v_edge_normals.yw)) < 1e-6 && min(half_size.x, half_size.y) >= 1.0;
        float edge_sharpness = hard_edges ? 512.0 : 1.0;
        v_edge_normals *= edge_sharpness;
        v_bounds.zw *= edge_sharpness;
        v_params.zw /= edge_sharpness;
#endif
    }
#endif
#ifdef AXIS_ALIGNED
    aa_margin = 0.0;
#endif
    vec2 tight_extent = abs(x) + abs(y);
    x *= 1.0 + aa_margin / half_size.x;
    y *= 1.0 + aa_margin / half_size.y;
#ifdef SPRITE
    vec2 extent = min(abs(x) + abs(y), tight_extent + 1.0);
    emit_bounding_rect(center - extent, center + extent, 0.0);
#else
    vec2 side = 2.0 * CORNER - 1.0;
    gl_Position = glisk_vertex_position(center + x * side.x + y * side.y, 0.0);
#endif
    if (abs(area) < 1e-9) gl_Position = glisk_culled;
}

#ifndef SPRITE
// The quad is a rectangle built on the longest side. Offsetting the three edges instead would put
// the tip of a thin triangle arbitrarily far away.
void triangle() {
    vec2 a = a_geometry0.xy, b = a_geometry0.zw, c = a_geometry1.xy;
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
    gl_Position = abs(area) > 1e-6 ? glisk_vertex_position(pixel, 0.0) : glisk_culled;
}

// One corner of a patch: a quad of a tessellated stroke or fill, such as a polyline's segment.
// `patch_kind` is a `Patch`, which says how coverage varies between the corners.
void patch_corner() {
    vec2 corner = CORNER;
    vec4 cross_section = corner.y < 0.5 ? a_geometry0 : a_geometry1;
    float half_width = a_geometry2.x, patch_kind = a_geometry2.y;
    // The position across the stroke: -1 or 1 on its edges, and 0 on its centre line.
    float across = 2.0 * corner.x - 1.0;
    if (patch_kind == PATCH_WEDGE) across = 1.0 - corner.x * (1.0 - corner.y);
    if (patch_kind == PATCH_NOTCH) across *= 1.0 - corner.y;
    bool is_fill = patch_kind == PATCH_SOLID || patch_kind == PATCH_FRINGE;
    v_edges = is_fill ? vec3(0.0, 1.0, 1.0) : vec3(across * (half_width + 0.5), 1.0, half_width);
    if (patch_kind == PATCH_END || patch_kind == PATCH_FRINGE) v_edges.y -= corner.y;
    gl_Position = glisk_vertex_position(corner.x < 0.5 ? cross_section.xy : cross_section.zw, 0.0);
}
#endif

void main() {
#ifdef ARRAYS
    bool is_valid = build_record();
#endif
    // Outside parallelogram(), a line is drawn as a rectangle, and an ellipse as a rounded one.
    float kind = RECORD_KIND;
    if (kind == KIND_LINE) kind = KIND_PARALLELOGRAM;
    if (kind == KIND_ELLIPSE) kind = KIND_ROUNDED_RECT;
    bool is_depth_only = RECORD_BLEND == BLEND_DEPTH_ONLY;
#if STOPS > 0
    vec4 color = vec4(1.0, 1.0, 1.0, a_gradient_plane.w);
#else
    vec4 color = a_color;
#endif
    // Premultiply. With an alpha of zero, a premultiplied colour is added to what is there.
    v_color = vec4(color.rgb, RECORD_BLEND == BLEND_ADD ? 0.0 : 1.0) * (is_depth_only ? 0.0 : color.a);
    v_bounds = v_edge_normals = v_params = vec4(0.0);
    v_edges = vec3(0.0);
    v_selector = vec4(kind, RECORD_TEXTURE, 0.0, 0.0);
#ifdef UNIONS
    // A record is one step nearer than its depth-only copy: see union.glsl.
    v_selector.y = RECORD_UNION * DEPTH_STEPS_PER_UNION + (is_depth_only ? 1.0 : 2.0);
#endif
#ifdef DISCS
    if (IS(KIND_DISC)) disc();
#endif
#ifdef PARALLELOGRAMS
    if (IS(KIND_PARALLELOGRAM) || IS(KIND_ROUNDED_RECT) || IS(KIND_GLYPH) || IS(KIND_IMAGE)) parallelogram(kind);
#endif
#ifdef TRIANGLES
    if (IS(KIND_TRIANGLE)) triangle();
#endif
#ifdef PATCHES
    if (IS(KIND_PATCH)) patch_corner();
#endif
#ifdef SECTORS
    if (IS(KIND_SECTOR)) sector();
#endif
#ifdef MASKS
    if (IS(KIND_MASK)) mask();
#endif
#ifdef ARRAYS
    if (!is_valid) gl_Position = glisk_culled;
#endif
    v_bounds.xy = to_local_pixel(v_bounds.xy);
#if STOPS > 0
    v_gradient_start = vec4(a_color.rgb, 1.0) * a_color.a;
    v_gradient_end = vec4(a_gradient_end.rgb, 1.0) * a_gradient_end.a;
    v_selector.zw = a_gradient_plane.xy;
    v_params.z = a_gradient_plane.z + dot(a_gradient_plane.xy, u_local_origin);
#endif
}

#else

uniform sampler2D u_atlas;
uniform sampler2D u_masks;
uniform sampler2D u_texture0;
uniform sampler2D u_texture1;
uniform sampler2D u_texture2;
uniform sampler2D u_texture3;

#if STOPS > 0
uniform vec4 u_stop_colors[STOPS]; // premultiplied
uniform vec2 u_stop_spans[STOPS]; // where the blend to each stop starts, and 1 / its length

vec4 gradient(vec2 pixel) {
    float position = dot(pixel, v_selector.zw) + v_params.z;
    vec4 color = v_gradient_start;
    for (int i = 1; i < STOPS; i++) {
        float weight = clamp((position - u_stop_spans[i].x) * u_stop_spans[i].y, 0.0, 1.0);
        color = mix(color, i == STOPS - 1 ? v_gradient_end : u_stop_colors[i], weight);
    }
    return color;
}
#endif

float rect(vec2 local, vec2 half_size) {
    return glisk_band_coverage(local.x, half_size.x) * glisk_band_coverage(local.y, half_size.y);
}

float rounded(vec2 local, vec2 half_size, float radius) {
    vec2 corner = max(abs(local) - half_size + radius, 0.0);
    float curve = min(corner.x, corner.y) > 0.0 && radius > 0.0 ? radius + 0.5 - length(corner) : 1.0;
    return clamp(curve, 0.0, rect(local, half_size));
}

// Approximates the distance to the edge as the implicit function over the length of its gradient.
float ellipse(vec2 local, vec2 radii) {
    float implicit = length(local / radii);
    return clamp(0.5 + (1.0 - implicit) * (implicit + 1e-9) / (length(local / (radii * radii)) + 1e-12), 0.0, 1.0);
}

float sector(vec2 offset) {
    // A sector of more than 180 degrees is the complement of the opposite wedge.
    float reflex_sign = v_edge_normals.z < 0.0 ? -1.0 : 1.0, cosine = abs(v_edge_normals.z);
    float along = dot(offset, v_edge_normals.xy) * reflex_sign * v_edge_normals.w;
    float across = abs(dot(offset, vec2(-v_edge_normals.y, v_edge_normals.x))) * cosine;
    vec2 sides = clamp(along + vec2(-across, across) + 0.5, 0.0, 1.0);
    // The farther edge removes coverage: fully for a thin wedge, and not at all for a half disc.
    float wedge = max(sides.x - (1.0 - sides.y) * cosine * cosine, 0.0);
    vec2 disc_coverage = clamp(v_bounds.zw + 0.5 - length(offset), 0.0, 1.0);
    return (0.5 + reflex_sign * (wedge - 0.5)) * (disc_coverage.x - disc_coverage.y * min(v_bounds.w, 1.0));
}

// A mask is stored a column at a time, in a range of texels that wraps from row to row of the atlas.
// `offset` is from its top left corner.
float mask(vec2 offset) {
    vec2 cell = floor(offset);
#ifdef SCALED_TARGET
    // A fragment's centre can lie on the mask's border.
    cell = clamp(cell, vec2(0.0), v_bounds.zw - 1.0);
#endif
    float u = (v_edge_normals.x + 0.5 + cell.x * v_edge_normals.z + cell.y) / ATLAS_SIZE, rows = floor(u);
    float coverage = texture2D(u_masks, vec2(u - rows, (v_edge_normals.y + 0.5 + rows) / ATLAS_SIZE)).r;
#ifdef SPRITE
    if (min(offset.x, offset.y) < 0.0 || offset.x > v_bounds.z || offset.y > v_bounds.w) coverage = 0.0;
#endif
    return coverage;
}

vec4 image(vec2 uv) {
#if TEXTURES > 1
    if (abs(v_selector.y - 1.0) < 0.5) return texture2D(u_texture1, uv);
#endif
#if TEXTURES > 2
    if (abs(v_selector.y - 2.0) < 0.5) return texture2D(u_texture2, uv);
#endif
#if TEXTURES > 3
    if (v_selector.y > 2.5) return texture2D(u_texture3, uv);
#endif
    return texture2D(u_texture0, uv);
}

void main() {
    float kind = v_selector.x, coverage = 0.0;
    vec4 color = v_color;
    vec2 pixel = local_pixel(), offset = pixel - v_bounds.xy, half_size = v_bounds.zw;
#ifdef AXIS_ALIGNED
    vec2 local = offset, uv_step = vec2(1.0 / ATLAS_SIZE);
#else
    vec2 local = vec2(dot(offset, v_edge_normals.xy), dot(offset, v_edge_normals.zw)), uv_step = v_params.zw;
#endif
#ifdef DISCS
    if (IS(KIND_DISC)) coverage = clamp(v_bounds.z - length(offset), 0.0, 1.0);
#endif
#ifdef RECTS
    if (IS(KIND_PARALLELOGRAM)) coverage = rect(local, half_size);
#endif
#ifdef ROUNDED_RECTS
    if (IS(KIND_ROUNDED_RECT)) {
        float border = v_params.y;
        float hole = border > 0.0 ? rounded(local, half_size - border, max(v_params.x - border, 0.0)) : 0.0;
        coverage = v_params.x < -0.5 ? ellipse(local, half_size) : max(rounded(local, half_size, v_params.x) - hole, 0.0);
    }
#endif
#ifdef GLYPHS
    if (IS(KIND_GLYPH)) {
        float glyph = texture2D(u_atlas, v_params.xy + local * uv_step).r;
        coverage = all(lessThan(abs(local), half_size)) ? glyph : 0.0;
    }
#endif
#if defined(IMAGES) && defined(AXIS_ALIGNED)
    color *= image(v_params.xy + local * v_params.zw);
    coverage = all(lessThan(abs(local), half_size)) ? 1.0 : 0.0;
#elif defined(IMAGES)
    if (IS(KIND_IMAGE)) {
        // The UV is clamped so that neighbouring images in a sprite sheet do not bleed in.
        color *= image(v_params.xy + clamp(local * v_params.zw, -v_selector.zw, v_selector.zw));
        coverage = rect(local, half_size);
    }
#endif
#ifdef TRIANGLES
    if (IS(KIND_TRIANGLE)) coverage = max(min(v_edges.x, 1.0) + min(min(v_edges.y, v_edges.z), 1.0) - 1.0, 0.0);
#endif
#ifdef PATCHES
    if (IS(KIND_PATCH)) coverage = glisk_band_coverage(v_edges.x, v_edges.z) * clamp(v_edges.y, 0.0, 1.0);
#endif
#ifdef SECTORS
    if (IS(KIND_SECTOR)) coverage = sector(offset);
#endif
#ifdef MASKS
    if (IS(KIND_MASK)) coverage = mask(offset);
#endif
#if STOPS > 0
    color *= gradient(pixel);
#endif
#if defined(UNIONS) && defined(FRAG_DEPTH)
    FRAG_DEPTH = union_depth(v_selector.y, coverage);
#endif
    gl_FragColor = glisk_apply_clip(color * coverage);
}

#endif
