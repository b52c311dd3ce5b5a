// What spheres and cylinders share. Each is ray traced on a quad or a sprite that bounds it on screen.

#ifdef GLISK_VERTEX

// The width of a pixel at `view`, in view units.
float pixel_width(vec3 view) {
    return abs(perspective_divisor(view.z)) / u_view_to_pixel.x;
}

// A sphere's bounds on the plane at distance 1: min in xy, max in zw.
vec4 sphere_bounds(vec3 center, float radius) {
#ifdef PERSPECTIVE
    // They are where the tangent planes through the eye cross that plane.
    center /= radius;
    float denominator = center.z * center.z - 1.0;
    vec2 half_span = sqrt(center.xy * center.xy + denominator), middle = -center.xy * center.z;
    return vec4(middle - half_span, middle + half_span) / denominator;
#else
    return vec4(center.xy - radius, center.xy + radius);
#endif
}

// Such a sphere has no finite bounds.
bool crosses_eye_plane(vec3 center, float radius) {
#ifdef PERSPECTIVE
    return center.z > -1.001 * radius;
#else
    return false;
#endif
}

// The scissor, in the terms of `sphere_bounds`.
vec4 scissor_bounds() {
    return (glisk_scissor.xwzy - u_view_to_pixel.zwzw) / u_view_to_pixel.xyxy;
}

// How far a point is outside each side of the scissor's frustum.
vec4 outside_sides(vec3 view) {
    vec4 edges = scissor_bounds();
    return (-edges * view.z - view.xyxy) * vec4(1.0, 1.0, -1.0, -1.0) * inversesqrt(1.0 + edges * edges);
}

// The depth of the quad, at `center`. `nearest` is the greatest z of the solid.
float quad_depth(vec3 center, float nearest) {
#ifdef FRAG_DEPTH
    // No fragment is nearer than this, so hidden ones can be rejected before they are traced.
    center = vec3(0.0, 0.0, min(nearest, -u_depth_terms.z));
#endif
    return clamp(project(center).z, -1.0, 1.0);
}

#else

#ifdef CONSERVATIVE_DEPTH
layout(depth_greater) out float gl_FragDepth;
#endif

// The ray through the fragment, in view space.
void pixel_ray(out vec3 origin, out vec3 direction) {
    vec2 view_xy = (glisk_pixel() - u_view_to_pixel.zw) / u_view_to_pixel.xy;
#ifdef PERSPECTIVE
    origin = vec3(0.0);
    direction = normalize(vec3(view_xy, -1.0));
#else
    origin = vec3(view_xy, 0.0);
    direction = vec3(0.0, 0.0, -1.0);
#endif
}

// Writes the fragment. `pixel_size` is in radii. `alpha_scale` is under 1 for a tiny solid that is
// drawn enlarged.
void output_hit(vec3 position, vec3 normal, vec3 ray, float pixel_size, float coverage, float alpha_scale) {
    float depth = project(position).z;
    if (coverage == 0.0 || abs(depth) > 1.0 || perspective_divisor(position.z) <= 0.0) discard;
    depth = 0.5 * depth + 0.5;
#ifdef FRAG_DEPTH
    FRAG_DEPTH = depth;
#endif
    vec4 color = mark_color();
#ifdef GLISK_IDS
    fragment_distance = -position.z;
    coverage *= step(0.499, color.a);
#endif
#ifdef OPAQUE
    // Without antialiasing, a solid thinner than a pixel is still drawn.
    color.a = pass_coverage(u_opaque_threshold > 0.5 ? coverage * alpha_scale : coverage);
#else
    color.a *= coverage * alpha_scale;
#endif
#if LIGHTS > 0
    normal = safe_normalize(normal);
    vec4 material = u_material;
#if defined(PBR) && !defined(ENVIRONMENT)
    // Specular antialiasing: the surface is at least as rough as its normal varies across the pixel.
    // A panorama's first blurred level is too coarse for that.
    material.y = max(material.y, sqrt(clamp(0.5 * pixel_size / max(-dot(normal, ray), 0.05) - 0.006, 0.0, 0.2)));
#endif
    vec4 lit = shade(ShadingPoint(position, normal, -ray, to_linear(color.rgb), u_emission, material, 1.0));
    color = vec4(lit.rgb, lit.a * color.a);
#endif
#ifdef CROWD
    // A solid that spans much of the picture is no crowd, and the lights shade it already.
    crowd_share = 1.0 - smoothstep(0.03, 0.08, abs(u_occlusion_area.y) / pixel_size);
#endif
    gl_FragColor = scene_output(color, depth);
}

#endif
