// Cylinder impostors, with flat caps. Each one's quad is turned to lie along it.

FLAT varying vec4 v_center; // in view space, divided by the radius; the radius
FLAT varying vec4 v_axis; // the unit axis; half the length, in radii

#ifdef GLISK_VERTEX

// The bounds of one cap, with x measured in the direction `along`.
vec4 cap_bounds(vec3 end, float radius, vec2 along) {
    vec3 turned = vec3(dot(end.xy, along), dot(end.xy, vec2(-along.y, along.x)), end.z);
    vec4 bounds = sphere_bounds(turned, max(radius, 0.5 * pixel_width(end)));
    // A cap is narrower than its sphere by the cosine of its tilt. Perspective shears and turns it.
#ifdef PERSPECTIVE
    float share = abs(dot(normalize(end), v_axis.xyz)) + (dot(end.xy, end.xy) - 2.0 * radius * end.z) / (end.z * end.z);
#else
    float share = abs(v_axis.z);
#endif
    return bounds + 0.5 * max(1.0 - share, 0.0) * (bounds.z - bounds.x) * vec4(1.0, 0.0, -1.0, 0.0);
}

void main() {
    set_color_varyings();
    vec3 start = to_view(a_start), end = to_view(a_end);
    float radius = mark_size();
    vec3 half_axis = 0.5 * (end - start) / radius;
    float half_length = length(half_axis), nearest = max(start.z, end.z) + 1.001 * radius;
    bool visible = is_finite(start) && is_finite(end) && radius > 0.0 && radius < 1e30 && half_length > 0.0;
    v_center = vec4(start / radius + half_axis, radius);
    v_axis = vec4(half_axis / half_length, half_length);

    vec2 along = end.xy / perspective_divisor(end.z) - start.xy / perspective_divisor(start.z);
    along = dot(along, along) > 1e-30 ? normalize(along) : vec2(1.0, 0.0);
    vec4 first = cap_bounds(start, radius, along), last = cap_bounds(end, radius, along);
    // Perspective widens the antialiased edge a little.
    float margin = (pass_margin() + 0.1) / u_view_to_pixel.x;
    vec4 edges = vec4(min(first.xy, last.xy) - margin, max(first.zw, last.zw) + margin);
    vec3 tip = CORNER.x < 0.5 ? start : end;
    if (crosses_eye_plane(start, radius) || crosses_eye_plane(end, radius)) {
        edges = scissor_bounds();
        along = vec2(1.0, 0.0);
        tip = start.z < end.z ? start : end;
        visible = visible && tip.z < radius && all(lessThan(min(outside_sides(start), outside_sides(end)), vec4(radius)));
    }
    vec2 corner = mix(edges.xy, edges.zw, CORNER);
    vec2 pixel = (corner.x * along + corner.y * vec2(-along.y, along.x)) * u_view_to_pixel.xy + u_view_to_pixel.zw;
    gl_Position = visible ? glisk_vertex_position(pixel, quad_depth(tip, nearest)) : glisk_culled;
}

#else

// Seen along the ray, the cylinder is a rectangle with half an ellipse at each end. In that view u
// runs along it, towards the end that is nearer to the eye, and v across it. Lengths are in radii.
void main() {
    vec3 origin, ray;
    pixel_ray(origin, ray);
    vec3 center = v_center.xyz - origin / v_center.w;
    float along = dot(center, ray), cosine = dot(ray, v_axis.xyz);
    vec3 nearest = ray * along - center, axis = cosine > 0.0 ? -v_axis.xyz : v_axis.xyz;
    vec3 across = cross(ray, axis);
    float sine = max(length(across), 1e-5);
    cosine = max(abs(cosine), 1e-5);
    // Seen from its end, any direction is across it.
    across = normalize(sine > 1e-5 ? across : vec3(0.0, ray.z, -ray.y));
    vec3 lengthwise = cross(across, ray);
    float u = dot(nearest, lengthwise), v = dot(nearest, across);
    float half_chord = sqrt(max(1.0 - v * v, 0.0)), straight = v_axis.w * sine;

    // A ray that just misses is moved onto the outline, for the antialiased edge.
    float reach = straight + cosine * half_chord, hit_u = clamp(u, -reach, reach);
    float enters = max((-half_chord - hit_u * cosine) / sine, (hit_u * sine - v_axis.w) / cosine);
    float leaves = min((half_chord - hit_u * cosine) / sine, (hit_u * sine + v_axis.w) / cosine);
#ifdef PERSPECTIVE
    float side_sign = along + enters < 0.0 ? -1.0 : 1.0;
#else
    float side_sign = 1.0;
#endif
    vec3 position = origin + ray * (along + (side_sign < 0.0 ? leaves : enters)) * v_center.w;
    float pixel_size = abs(perspective_divisor(position.z)) / (v_center.w * u_view_to_pixel.x);

    // The ellipses are at least a pixel across, so that their edges have room to fade.
    vec2 radii = max(vec2(cosine, 1.0), 0.5 * pixel_size), outer = radii + 0.5 * pixel_size;
    vec2 scaled = max(vec2(abs(u) - max(straight + cosine - radii.x, 0.0), abs(v)), 0.0) / outer + vec2(0.0, 1e-6);
    float level = length(scaled), inside = (1.0 - level) * level / length(scaled / outer);
    float coverage = clamp(inside / pixel_size, 0.0, 1.0);
    float alpha_scale = min((straight + cosine) / radii.x, 1.0) / radii.y;

    float past_rim = side_sign * u - (straight - cosine * half_chord);
    float on_cap = clamp(past_rim / pixel_size + 0.5, 0.0, 1.0) * min(2.0 * cosine / pixel_size + step(0.5, cosine), 1.0);
    vec3 side_normal = side_sign * v * across - half_chord * (cosine * lengthwise + sine * ray);
    output_hit(position, mix(side_normal, axis, on_cap), ray, pixel_size, coverage, alpha_scale);
}

#endif
