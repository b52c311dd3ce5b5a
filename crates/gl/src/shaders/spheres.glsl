// Sphere impostors.

FLAT varying vec4 v_sphere; // the centre in view space divided by the radius; the radius
FLAT varying float v_alpha_scale;

#ifdef GLISK_VERTEX

void main() {
    set_color_varyings();
    vec3 center = to_view(a_start);
    float radius = mark_size(), min_radius = 0.75 * pixel_width(center);
    bool visible = is_finite(center) && radius > 0.0 && radius < 1e30;
    v_alpha_scale = min(radius / min_radius, 1.0);
    v_alpha_scale *= v_alpha_scale;
    radius = max(radius, min_radius);
    v_sphere = vec4(center / radius, radius);
    vec4 edges = sphere_bounds(center, radius);
    if (crosses_eye_plane(center, radius)) {
        edges = scissor_bounds();
        visible = visible && center.z < radius && all(lessThan(outside_sides(center), vec4(radius)));
    }
    edges = edges * u_view_to_pixel.xyxy + u_view_to_pixel.zwzw;
    // Perspective widens the antialiased edge a little.
    float margin = pass_margin() + 0.1;
    emit_bounding_rect(edges.xw - margin, edges.zy + margin, quad_depth(center, center.z + 1.001 * radius));
    if (!visible) gl_Position = glisk_culled;
}

#else

// Lengths are in radii.
void main() {
    vec3 origin, ray;
    pixel_ray(origin, ray);
#ifdef PERSPECTIVE
    vec3 center = v_sphere.xyz;
    float along = dot(center, ray), pixel_size = abs(along) * -ray.z / u_view_to_pixel.x;
    float side_sign = dot(center, center) < 1.0 ? -1.0 : 1.0;
#else
    vec3 center = v_sphere.xyz - origin / v_sphere.w;
    float along = -center.z, pixel_size = 1.0 / (v_sphere.w * u_view_to_pixel.x), side_sign = 1.0;
#endif
    // Intersect from the ray's nearest point to the centre. The usual quadratic loses precision far
    // away.
    vec3 nearest = ray * along - center;
    float ray_distance = length(nearest), half_chord = side_sign * sqrt(max(1.0 - ray_distance * ray_distance, 0.0));
    float coverage = side_sign < 0.0 ? 1.0 : clamp((1.0 - ray_distance) / pixel_size + 0.5, 0.0, 1.0);
    vec3 position = origin + ray * (along - half_chord) * v_sphere.w;
    output_hit(position, side_sign * (nearest - ray * half_chord), ray, pixel_size, coverage, v_alpha_scale);
}

#endif
