// Small boxes in perspective, each ray traced on one point sprite by the slab method. A software
// renderer draws that in half the time of six triangles.
//
// The tests use inverse depth, because the inverse depth of a plane is linear in the pixel
// position.

FLAT varying vec2 v_center; // in the coordinates of `local_pixel`
// One for each pair of opposite faces. xy is the gradient of the far face's inverse depth, and z
// its value at v_center. w is the ratio of the near face's to the far face's, which is negative if
// the eye is between them.
FLAT varying vec4 v_slabs[3];
FLAT varying vec3 v_face_colors[3]; // of the near face of each pair

#ifdef GLISK_VERTEX

attribute vec4 a_instance0;
attribute vec4 a_instance1;
attribute vec4 a_instance2;
attribute vec4 a_instance3;

void main() {
    vec3 center = a_instance0.xyz;
    mat3 axes = mat3(a_instance0.w, a_instance1, a_instance2);
    vec2 min_corner = vec2(1e30), max_corner = -min_corner;
    for (int i = 0; i < 8; i++) {
        vec2 corner = project(center + axes * (vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5)).xy;
        min_corner = min(min_corner, corner);
        max_corner = max(max_corner, corner);
    }
    emit_bounding_rect(min_corner, max_corner, 0.0);
    vec2 center_pixel = 0.5 * (min_corner + max_corner);
    v_center = to_local_pixel(center_pixel);

    float size = max_component(axes);
    axes /= size;
    // A box of zero thickness is thickened slightly, so that its side faces still bound it.
    mat3 faces = cofactors(axes);
    vec3 areas = vec3(length(faces[0]), length(faces[1]), length(faces[2]));
    float area = max(areas.x, max(areas.y, areas.z));
    if (abs(dot(axes[0], faces[0])) < 2e-4 * area) {
        if (areas.x == area) axes[0] += 4e-4 * safe_normalize(faces[0]);
        else if (areas.y == area) axes[1] += 4e-4 * safe_normalize(faces[1]);
        else axes[2] += 4e-4 * safe_normalize(faces[2]);
    }
    if (!(area > 1e-9)) gl_Position = glisk_culled;
    faces = cofactors(axes);

    vec3 ray = vec3((center_pixel - u_view_to_pixel.zw) / u_view_to_pixel.xy, -1.0);
    for (int i = 0; i < 3; i++) {
        vec3 normal = safe_normalize(faces[i]) * (dot(faces[i], center) > 0.0 ? -1.0 : 1.0);
        float center_distance = -dot(normal, center), half_thickness = 0.5 * size * abs(dot(normal, axes[i]));
        float far_distance = center_distance + half_thickness, near_distance = center_distance - half_thickness;
        near_distance = abs(near_distance) < 1e-6 * far_distance ? -1e-6 * far_distance : near_distance;
        v_slabs[i] = vec4(-vec3(normal.xy / u_view_to_pixel.xy, dot(normal, ray)) / far_distance, far_distance / near_distance);
        v_face_colors[i] = a_instance3.rgb;
#ifdef LIT_IN_THIS_STAGE
        vec3 position = center + normal * half_thickness;
        v_face_colors[i] = shade(ShadingPoint(position, normal, safe_normalize(-position), to_linear(v_face_colors[i]), u_emission, u_material, 1.0)).rgb;
#endif
    }
}

#else

void main() {
    vec3 offset = vec3(local_pixel() - v_center, 1.0), ratios = vec3(v_slabs[0].w, v_slabs[1].w, v_slabs[2].w);
    vec3 far = vec3(dot(v_slabs[0].xyz, offset), dot(v_slabs[1].xyz, offset), dot(v_slabs[2].xyz, offset));
    bvec3 outside = greaterThan(ratios, vec3(0.0));
    vec3 near = far * ratios, entries = mix(vec3(1e30), near, outside), exits = mix(max(far, near), far, outside);
    float entry = min(entries.x, min(entries.y, entries.z)), depth = entry * u_depth_terms.y - u_depth_terms.x;
    if (entry < max(exits.x, max(exits.y, exits.z)) || abs(depth) > 1.0) discard;
    FRAG_DEPTH = 0.5 * depth + 0.5;
    gl_FragColor = scene_output(vec4(entry == entries.x ? v_face_colors[0] : entry == entries.y ? v_face_colors[1] : v_face_colors[2], 1.0), 0.5 * depth + 0.5);
}

#endif
