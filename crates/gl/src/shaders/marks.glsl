// Points, lines and arrows in bulk, on the canvas or in a scene.

FLAT varying vec4 v_frame; // a point's centre and reach; a line's end and direction
FLAT varying vec4 v_shape; // a line's length and half width; an arrow head's length and half width

#ifdef GLISK_VERTEX

uniform vec4 u_head; // an arrow head's length and width in widths, and the pixels added to each

float size_in_pixels(float z) {
    float size = mark_size() * (u_size.y > 0.5 ? u_lens.x / distance_scale(z) : 1.0);
    return size > 0.0 && size < 1e6 ? max(size, u_size.z) : 0.0;
}

#ifdef LINES

// Moves `point` along the line towards `other` until it is within the bounds. A line of a deep zoom
// can be too long for its far end to place its near one.
vec3 bring_near(vec3 point, vec3 other, float margin) {
    vec2 excess = max(glisk_bounds.xy - margin - point.xy, point.xy - glisk_bounds.zw - margin);
    vec2 share = max(excess, 0.0) / max(abs(other.xy - point.xy), 1e-6);
    return mix(point, other, min(max(share.x, share.y), 1.0));
}

// Projects a line's end with its depth lifted towards the eye, though not past the near plane. A
// line has one depth across its width, and would otherwise sink into a surface that it lies in.
vec3 lifted(vec3 view, float width) {
    float lift = (0.5 * width + 2.0) / u_lens.x;
#ifdef PERSPECTIVE
    float z = view.z * (1.0 - clamp(lift, 0.002, 0.1));
#else
    float z = view.z + lift;
#endif
    vec3 place = project(view);
    return vec3(place.xy, max(project(vec3(view.xy, z)).z, min(place.z, -0.9999)));
}

void main() {
    pass_color();
    vec3 from = to_view(a_start), to = to_view(a_end);
    bool shows = is_sane(from) && is_sane(to);
#ifdef PERSPECTIVE
    float near = -u_depth.z;
    shows = shows && min(from.z, to.z) < near;
    vec3 crossing = vec3(mix(from.xy, to.xy, (near - from.z) / (to.z - from.z)), near);
    from = from.z > near ? crossing : from;
    to = to.z > near ? crossing : to;
#endif
    float width = size_in_pixels(0.5 * (from.z + to.z));
    vec2 head = u_head.xy * width + u_head.zw;
    vec3 first = lifted(from, width), last = lifted(to, width);
    vec2 direction = normalize(last.xy - first.xy);
    float margin = 4.0 * (head.x + width) + 2.0;
    vec3 start = bring_near(first, last, margin), end = bring_near(last, first, margin);
    float span = dot(end.xy - start.xy, direction);
#ifdef ARROWS
    // A short arrow shrinks whole, so that its head never passes its tail.
    v_shape = vec4(span, vec3(0.5 * width, head.x, 0.5 * head.y) * min(0.6 * span / head.x, 1.0));
#else
    // A hairline is a paler line of one pixel, which does not break up into steps.
    v_color.a *= min(width, 1.0);
    v_shape = vec4(span, 0.5 * max(width, 1.0), 0.0, 0.0);
#endif
    v_frame = vec4(from_corner(end.xy), direction);
    vec2 reach = vec2(0.5, max(v_shape.y, v_shape.w) + 0.5);
#if defined(HAIRLINES)
    // GL leaves out a line's last pixel, and the whole of one that stays within a pixel.
    reach = vec2(0.5, 0.0);
#elif defined(ROUND_ENDS)
    reach.x = reach.y;
#endif
    vec2 side = (2.0 * CORNER - 1.0) * reach;
    vec3 tip = CORNER.x < 0.5 ? start : end;
    vec2 pixel = tip.xy + direction * side.x + vec2(-direction.y, direction.x) * side.y;
    gl_Position = shows && width > 0.0 && span > 1e-4 ? glisk_place(pixel, tip.z) : glisk_nowhere;
}

#else

void main() {
    pass_color();
    vec3 view = to_view(a_start), place = project(view);
    vec2 ink = disc_ink(size_in_pixels(view.z));
    v_color.a *= ink.y;
    v_frame = vec4(from_corner(place.xy), ink.x + 0.5, 0.0);
    v_shape = vec4(0.0);
    cover(place.xy - v_frame.z, place.xy + v_frame.z, place.z);
    if (!(is_sane(view) && ink.y > 0.0 && distance_scale(view.z) > 0.0)) gl_Position = glisk_nowhere;
}

#endif
#else

float mark_coverage() {
    vec2 offset = here() - v_frame.xy;
#ifdef LINES
    float back = -dot(offset, v_frame.zw), across = dot(offset, vec2(-v_frame.w, v_frame.z));
#if defined(ARROWS)
    vec2 head = v_shape.zw;
    float neck = 0.5 * head.x;
    float shaft = glisk_band(across, v_shape.y) * glisk_band(back - 0.5 * (v_shape.x + neck), 0.5 * (v_shape.x - neck));
    float slant = head.x * inversesqrt(dot(head, head));
    float point = glisk_band(across * slant, back * head.y / head.x * slant) * clamp(head.x + 0.5 - back, 0.0, 1.0);
    return max(shaft, point);
#elif defined(ROUND_ENDS)
    return glisk_band(length(vec2(back - clamp(back, 0.0, v_shape.x), across)), v_shape.y);
#else
    return glisk_band(across, v_shape.y) * glisk_band(back - 0.5 * v_shape.x, 0.5 * v_shape.x);
#endif
#else
    return clamp(v_frame.z - length(offset), 0.0, 1.0);
#endif
}

void main() {
    vec4 color = mark_color();
#ifdef HAIRLINES
    float coverage = 1.0;
#else
    float coverage = solid_or_edge(mark_coverage() * color.a);
#endif
    gl_FragColor = glisk_finish(vec4(color.rgb, 1.0) * coverage);
}

#endif
