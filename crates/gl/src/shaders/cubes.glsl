// Small boxes in perspective, each traced on one sprite. A software renderer paints that in half the
// time of six triangles.
//
// Along a ray, "nearness" is one over the depth. A plane's nearness is linear in the pixel.

FLAT varying vec2 v_middle; // a pixel, as `here` counts it
// For each pair of faces, the farther one's nearness: its change along x and y, and its value at
// the middle. Last, the nearer one's over it, which is negative if the eye is between the two.
FLAT varying vec4 v_slabs[3];
FLAT varying vec3 v_faces[3]; // the nearer one's colour

#ifdef GLISK_VERTEX

attribute vec4 a_instance0;
attribute vec4 a_instance1;
attribute vec4 a_instance2;
attribute vec4 a_instance3;

void main() {
    vec3 center = a_instance0.xyz;
    mat3 axes = mat3(a_instance0.w, a_instance1, a_instance2);
    vec2 low = vec2(1e30), high = -low;
    for (int i = 0; i < 8; i++) {
        vec2 corner = project(center + axes * (vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5)).xy;
        low = min(low, corner);
        high = max(high, corner);
    }
    cover(low, high, 0.0);
    vec2 middle = 0.5 * (low + high);
    v_middle = from_corner(middle);

    float size = widest(axes);
    axes /= size;
    // A box with no thickness is given a little, so that its sides still bound it.
    mat3 faces = cofactors(axes);
    vec3 areas = vec3(length(faces[0]), length(faces[1]), length(faces[2]));
    float area = max(areas.x, max(areas.y, areas.z));
    if (abs(dot(axes[0], faces[0])) < 2e-4 * area) {
        if (areas.x == area) axes[0] += 4e-4 * unit(faces[0]);
        else if (areas.y == area) axes[1] += 4e-4 * unit(faces[1]);
        else axes[2] += 4e-4 * unit(faces[2]);
    }
    if (!(area > 1e-9)) gl_Position = glisk_nowhere;
    faces = cofactors(axes);

    vec3 ray = vec3((middle - u_lens.zw) / u_lens.xy, -1.0);
    for (int i = 0; i < 3; i++) {
        vec3 normal = unit(faces[i]) * (dot(faces[i], center) > 0.0 ? -1.0 : 1.0);
        float middle_gap = -dot(normal, center), reach = 0.5 * size * abs(dot(normal, axes[i]));
        float far_gap = middle_gap + reach, near_gap = middle_gap - reach;
        near_gap = abs(near_gap) < 1e-6 * far_gap ? -1e-6 * far_gap : near_gap;
        v_slabs[i] = vec4(-vec3(normal.xy / u_lens.xy, dot(normal, ray)) / far_gap, far_gap / near_gap);
        v_faces[i] = a_instance3.rgb;
#ifdef LIT_HERE
        vec3 position = center + normal * reach;
        v_faces[i] = shade(Surface(position, normal, unit(-position), to_linear(v_faces[i]), u_emission, u_finish, 1.0));
#endif
    }
}

#else

void main() {
    vec3 offset = vec3(here() - v_middle, 1.0), ratios = vec3(v_slabs[0].w, v_slabs[1].w, v_slabs[2].w);
    vec3 far = vec3(dot(v_slabs[0].xyz, offset), dot(v_slabs[1].xyz, offset), dot(v_slabs[2].xyz, offset));
    bvec3 outside = greaterThan(ratios, vec3(0.0));
    vec3 near = far * ratios, entries = mix(vec3(1e30), near, outside), exits = mix(max(far, near), far, outside);
    float entry = min(entries.x, min(entries.y, entries.z)), depth = entry * u_depth.y - u_depth.x;
    if (entry < max(exits.x, max(exits.y, exits.z)) || abs(depth) > 1.0) discard;
    FRAG_DEPTH = 0.5 * depth + 0.5;
    gl_FragColor = glisk_finish(vec4(entry == entries.x ? v_faces[0] : entry == entries.y ? v_faces[1] : v_faces[2], 1.0));
}

#endif
