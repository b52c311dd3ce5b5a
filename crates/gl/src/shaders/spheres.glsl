// Sphere impostors: each sphere is ray traced on the rectangle that bounds it on screen.

FLAT varying vec4 v_sphere; // the centre in view space divided by the radius; the radius
FLAT varying float v_alpha_scale; // under 1 for a tiny sphere that is drawn enlarged

#ifdef GLISK_VERTEX

void main() {
    set_color_varyings();
    vec3 center = to_view(a_start);
    float radius = mark_size(), min_radius = 0.75 * abs(perspective_divisor(center.z)) / u_view_to_pixel.x;
    bool visible = is_finite(center) && radius > 0.0 && radius < 1e30;
    v_alpha_scale = min(radius / min_radius, 1.0);
    v_alpha_scale *= v_alpha_scale;
    radius = max(radius, min_radius);
    v_sphere = vec4(center / radius, radius);
    vec2 center_xy = v_sphere.xy;
#ifdef PERSPECTIVE
    // The bounds are where the tangent planes through the eye cross the plane at distance 1.
    float center_depth = -v_sphere.z, denominator = center_depth * center_depth - 1.0;
    vec2 half_span = sqrt(center_xy * center_xy + denominator);
    vec4 edges = vec4(center_xy * center_depth - half_span, center_xy * center_depth + half_span) / denominator;
    if (center_depth < 1.001) {
        // A sphere that crosses the eye's plane has no finite bounds. It covers the whole scissor,
        // unless it is outside one of the frustum's sides.
        edges = (glisk_scissor.xwzy - u_view_to_pixel.zwzw) / u_view_to_pixel.xyxy;
        vec4 outside = (edges * center_depth - center_xy.xyxy) * vec4(1.0, 1.0, -1.0, -1.0) * inversesqrt(1.0 + edges * edges);
        visible = visible && center_depth > -1.0 && all(lessThan(outside, vec4(1.0)));
    }
#else
    vec4 edges = vec4(center_xy - 1.0, center_xy + 1.0) * radius;
#endif
#ifdef FRAG_DEPTH
    // No fragment is nearer than this, so hidden ones can be rejected before they are traced.
    float depth = clamp(project(vec3(0.0, 0.0, min(center.z + 1.001 * radius, -u_depth_terms.z))).z, -1.0, 1.0);
#else
    float depth = clamp(project(center).z, -1.0, 1.0);
#endif
    edges = edges * u_view_to_pixel.xyxy + u_view_to_pixel.zwzw;
    // Perspective widens the antialiased edge a little.
    float margin = pass_margin() + 0.1;
    emit_bounding_rect(edges.xw - margin, edges.zy + margin, depth);
    if (!visible) gl_Position = glisk_culled;
}

#else

#ifdef CONSERVATIVE_DEPTH
layout(depth_greater) out float gl_FragDepth;
#endif

void main() {
    vec2 view_xy = (glisk_pixel() - u_view_to_pixel.zw) / u_view_to_pixel.xy;
#ifdef PERSPECTIVE
    vec3 origin = vec3(0.0), ray = normalize(vec3(view_xy, -1.0)), center = v_sphere.xyz;
    float along = dot(center, ray), pixel_size = abs(along) * -ray.z / u_view_to_pixel.x;
    float side_sign = dot(center, center) < 1.0 ? -1.0 : 1.0;
#else
    vec3 origin = vec3(view_xy, 0.0), ray = vec3(0.0, 0.0, -1.0), center = v_sphere.xyz - origin / v_sphere.w;
    float along = -center.z, pixel_size = 1.0 / (v_sphere.w * u_view_to_pixel.x), side_sign = 1.0;
#endif
    // Intersect from the ray's nearest point to the centre. The usual quadratic loses precision far
    // away.
    vec3 nearest = ray * along - center;
    float ray_distance = length(nearest), half_chord = side_sign * sqrt(max(1.0 - ray_distance * ray_distance, 0.0));
    float coverage = side_sign < 0.0 ? 1.0 : clamp((1.0 - ray_distance) / pixel_size + 0.5, 0.0, 1.0);
    vec3 position = origin + ray * (along - half_chord) * v_sphere.w;
    float depth = project(position).z;
    if (coverage == 0.0 || abs(depth) > 1.0 || perspective_divisor(position.z) <= 0.0) discard;
#ifdef FRAG_DEPTH
    FRAG_DEPTH = 0.5 * depth + 0.5;
#endif
    vec4 color = mark_color();
#ifdef OPAQUE
    // Without antialiasing, a sphere smaller than a pixel is still drawn as a dot.
    coverage = pass_coverage(u_opaque_threshold > 0.5 ? coverage * v_alpha_scale : coverage);
#else
    coverage *= v_alpha_scale * color.a;
#endif
#if LIGHTS > 0
    vec3 normal = side_sign * safe_normalize(nearest - ray * half_chord);
    color.rgb = shade(ShadingPoint(position, normal, -ray, to_linear(color.rgb), u_emission, u_material, 1.0));
#endif
    gl_FragColor = scene_output(vec4(color.rgb, coverage), 0.5 * depth + 0.5);
}

#endif
