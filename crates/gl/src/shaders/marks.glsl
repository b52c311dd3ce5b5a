// Points, lines and arrows in bulk, on the canvas or in a scene.

FLAT varying vec4 v_anchor; // a point's centre and outer radius; a line's end and direction
FLAT varying vec4 v_dimensions; // a line's length and half width; an arrow head's length and half width
#ifdef GLISK_IDS
varying float v_linear_depth; // the distance, or in perspective its inverse: either is linear on screen
#endif

#ifdef GLISK_VERTEX

uniform vec4 u_arrow_head; // length and width in line widths; then the pixels added to each

void set_distance(float z) {
#if defined(GLISK_IDS) && defined(PERSPECTIVE)
    v_linear_depth = -1.0 / z;
#elif defined(GLISK_IDS)
    v_linear_depth = -z;
#endif
}

float size_in_pixels(float z) {
    float size = mark_size() * (u_mark_size.y > 0.5 ? u_view_to_pixel.x / perspective_divisor(z) : 1.0);
    return size > 0.0 && size < 1e6 ? max(size, u_mark_size.z) : 0.0;
}

#ifdef LINES

// Moves `point` along the line towards `other` until it is within `margin` of the scissor. At a
// deep zoom, a distant end would leave too little precision for the visible part.
vec3 clip_to_scissor(vec3 point, vec3 other, float margin) {
    vec2 excess = max(glisk_scissor.xy - margin - point.xy, point.xy - glisk_scissor.zw - margin);
    vec2 fraction = max(excess, 0.0) / max(abs(other.xy - point.xy), 1e-6);
    return mix(point, other, min(max(fraction.x, fraction.y), 1.0));
}

// Projects a line's end with a depth bias towards the eye, limited by the near plane. A line has
// one depth across its width, so without the bias it would z-fight with a surface that it lies on.
vec3 project_with_bias(vec3 view, float width) {
    float bias = (0.5 * width + 2.0) / u_view_to_pixel.x;
#ifdef PERSPECTIVE
    float z = view.z * (1.0 - clamp(bias, 0.002, 0.1));
#else
    float z = view.z + bias;
#endif
    vec3 projected = project(view);
    return vec3(projected.xy, max(project(vec3(view.xy, z)).z, min(projected.z, -0.9999)));
}

void main() {
    set_color_varyings();
    vec3 from = to_view(a_start), to = to_view(a_end);
    bool visible = is_finite(from) && is_finite(to);
#ifdef PERSPECTIVE
    float near = -u_depth_terms.z;
    visible = visible && min(from.z, to.z) < near;
    vec3 crossing = vec3(mix(from.xy, to.xy, (near - from.z) / (to.z - from.z)), near);
    from = from.z > near ? crossing : from;
    to = to.z > near ? crossing : to;
#endif
    float width = size_in_pixels(0.5 * (from.z + to.z));
    vec2 head = u_arrow_head.xy * width + u_arrow_head.zw;
    vec3 first = project_with_bias(from, width), last = project_with_bias(to, width);
    vec2 direction = normalize(last.xy - first.xy);
    float margin = 4.0 * (head.x + width) + 2.0;
    vec3 start = clip_to_scissor(first, last, margin), end = clip_to_scissor(last, first, margin);
    float line_length = dot(end.xy - start.xy, direction);
#ifdef ARROWS
    // A short arrow is scaled down as a whole, so that its head never passes its tail.
    v_dimensions = vec4(line_length, vec3(0.5 * width, head.x, 0.5 * head.y) * min(0.6 * line_length / head.x, 1.0));
#else
    // A line thinner than a pixel is drawn one pixel wide with less alpha, so that it has no gaps.
    v_color.a *= min(width, 1.0);
    v_dimensions = vec4(line_length, 0.5 * max(width, 1.0), 0.0, 0.0);
#endif
    v_anchor = vec4(to_local_pixel(end.xy), direction);
    vec2 extent = vec2(0.5, max(v_dimensions.y, v_dimensions.w) + 0.5);
#if defined(HAIRLINES)
    // Extend both ends: GL omits a line's last pixel, and any line that stays within one pixel.
    extent = vec2(0.5, 0.0);
#elif defined(ROUND_ENDS)
    extent.x = extent.y;
#endif
    vec2 side = (2.0 * CORNER - 1.0) * extent;
    vec3 tip = CORNER.x < 0.5 ? start : end;
#ifdef GLISK_IDS
    float along = dot(tip.xy - first.xy, direction) / dot(last.xy - first.xy, direction);
    vec2 weights = vec2(1.0 - along, along) / vec2(perspective_divisor(from.z), perspective_divisor(to.z));
    set_distance(dot(weights, vec2(from.z, to.z)) / (weights.x + weights.y));
#endif
    vec2 pixel = tip.xy + direction * side.x + vec2(-direction.y, direction.x) * side.y;
    gl_Position = visible && width > 0.0 && line_length > 1e-4 ? glisk_vertex_position(pixel, tip.z) : glisk_culled;
}

#else

void main() {
    set_color_varyings();
    vec3 view = to_view(a_start), projected = project(view);
    vec2 footprint = disc_footprint(size_in_pixels(view.z));
    v_color.a *= footprint.y;
    v_anchor = vec4(to_local_pixel(projected.xy), footprint.x + 0.5, 0.0);
    v_dimensions = vec4(0.0);
    set_distance(view.z);
    float extent = footprint.x + pass_margin();
    emit_bounding_rect(projected.xy - extent, projected.xy + extent, projected.z);
    if (!(is_finite(view) && footprint.y > 0.0 && perspective_divisor(view.z) > 0.0)) gl_Position = glisk_culled;
}

#endif
#else

float mark_coverage() {
    vec2 offset = local_pixel() - v_anchor.xy;
#ifdef LINES
    float from_end = -dot(offset, v_anchor.zw), across = dot(offset, vec2(-v_anchor.w, v_anchor.z));
#if defined(ARROWS)
    vec2 head = v_dimensions.zw;
    float neck = 0.5 * head.x;
    float shaft = glisk_band_coverage(across, v_dimensions.y) * glisk_band_coverage(from_end - 0.5 * (v_dimensions.x + neck), 0.5 * (v_dimensions.x - neck));
    float slant = head.x * inversesqrt(dot(head, head));
    float point = glisk_band_coverage(across * slant, from_end * head.y / head.x * slant) * clamp(head.x + 0.5 - from_end, 0.0, 1.0);
    return max(shaft, point);
#elif defined(ROUND_ENDS)
    return glisk_band_coverage(length(vec2(from_end - clamp(from_end, 0.0, v_dimensions.x), across)), v_dimensions.y);
#else
    return glisk_band_coverage(across, v_dimensions.y) * glisk_band_coverage(from_end - 0.5 * v_dimensions.x, 0.5 * v_dimensions.x);
#endif
#else
    return clamp(v_anchor.z - length(offset), 0.0, 1.0);
#endif
}

void main() {
    vec4 color = mark_color();
#if defined(GLISK_IDS) && defined(PERSPECTIVE)
    fragment_distance = 1.0 / v_linear_depth;
#elif defined(GLISK_IDS)
    fragment_distance = v_linear_depth;
#endif
#if defined(HAIRLINES) && defined(GLISK_IDS)
    float coverage = color.a;
#elif defined(HAIRLINES)
    float coverage = 1.0;
#else
    float coverage = pass_coverage(mark_coverage() * color.a);
#endif
    gl_FragColor = scene_output(vec4(color.rgb, coverage), gl_FragCoord.z);
}

#endif
