// Spheres, traced exactly on the rectangle that each one covers.

FLAT varying vec4 v_ball; // the centre in view space over the radius; and the radius
FLAT varying float v_ink; // less than 1 for a sphere drawn larger than it is

#ifdef GLISK_VERTEX

void main() {
    pass_color();
    vec3 center = to_view(a_start);
    float radius = mark_size(), least = 0.75 * abs(distance_scale(center.z)) / u_lens.x;
    bool shows = is_sane(center) && radius > 0.0 && radius < 1e30;
    v_ink = min(radius / least, 1.0);
    v_ink *= v_ink;
    radius = max(radius, least);
    v_ball = vec4(center / radius, radius);
    vec2 side = v_ball.xy;
#ifdef PERSPECTIVE
    // Where the planes through the eye that touch the sphere cross the view.
    float ahead = -v_ball.z, clear = ahead * ahead - 1.0;
    vec2 spread = sqrt(side * side + clear);
    vec4 edges = vec4(side * ahead - spread, side * ahead + spread) / clear;
    if (ahead < 1.001) {
        // Level with the eye it has no edges, and fills the view unless it is outside a side.
        edges = (glisk_bounds.xwzy - u_lens.zwzw) / u_lens.xyxy;
        vec4 outside = (edges * ahead - side.xyxy) * vec4(1.0, 1.0, -1.0, -1.0) * inversesqrt(1.0 + edges * edges);
        shows = shows && ahead > -1.0 && all(lessThan(outside, vec4(1.0)));
    }
#else
    vec4 edges = vec4(side - 1.0, side + 1.0) * radius;
#endif
#ifdef FRAG_DEPTH
    float depth = 0.0;
#else
    float depth = clamp(project(center).z, -1.0, 1.0);
#endif
    edges = edges * u_lens.xyxy + u_lens.zwzw;
    cover(edges.xw - 0.6, edges.zy + 0.6, depth);
    if (!shows) gl_Position = glisk_nowhere;
}

#else

void main() {
    vec2 across = (glisk_pixel() - u_lens.zw) / u_lens.xy;
#ifdef PERSPECTIVE
    vec3 origin = vec3(0.0), ray = normalize(vec3(across, -1.0)), center = v_ball.xyz;
    float along = dot(center, ray), pixel = abs(along) * -ray.z / u_lens.x;
    float inside = dot(center, center) < 1.0 ? -1.0 : 1.0;
#else
    vec3 origin = vec3(across, 0.0), ray = vec3(0.0, 0.0, -1.0), center = v_ball.xyz - origin / v_ball.w;
    float along = -center.z, pixel = 1.0 / (v_ball.w * u_lens.x), inside = 1.0;
#endif
    // From the ray's nearest point, which unlike the usual quadratic keeps its precision far away.
    vec3 nearest = ray * along - center;
    float miss = length(nearest), chord = inside * sqrt(max(1.0 - miss * miss, 0.0));
    float coverage = inside < 0.0 ? 1.0 : clamp((1.0 - miss) / pixel + 0.5, 0.0, 1.0);
    vec3 position = origin + ray * (along - chord) * v_ball.w;
    float depth = project(position).z;
    if (coverage == 0.0 || abs(depth) > 1.0 || distance_scale(position.z) <= 0.0) discard;
#ifdef FRAG_DEPTH
    FRAG_DEPTH = 0.5 * depth + 0.5;
#endif
    vec4 color = mark_color();
#ifdef SOLID
    // With hard edges a sphere smaller than a pixel stays a dot.
    coverage = solid_or_edge(u_solid_from > 0.5 ? coverage * v_ink : coverage);
#else
    coverage *= v_ink * color.a;
#endif
#if LIGHTS > 0
    vec3 normal = inside * unit(nearest - ray * chord);
    color.rgb = shade(Surface(position, normal, -ray, to_linear(color.rgb), u_emission, u_finish, 1.0));
#endif
    gl_FragColor = glisk_finish(vec4(color.rgb, 1.0) * coverage);
}

#endif
