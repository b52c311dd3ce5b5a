// The last steps for a fragment of a scene. On the 2D canvas, none of their features is on.

#ifdef GLISK_IDS
FLAT varying vec2 v_id; // its low and high 16 bits
#endif

#ifndef GLISK_VERTEX

// Each family sets it for GLISK_IDS. It is more precise than a depth.
float fragment_distance = 0.0;

uniform sampler2D u_ambient_occlusion;
uniform vec4 u_occlusion_area; // from a pixel to its UV: scale in xy, offset in zw
uniform vec4 u_fog_color; // sRGB, straight alpha
uniform vec2 u_fog_ramp; // the scale and offset from a distance to the fog's thickness, 0 to 1

#ifdef CROWD
float crowd_share = 1.0; // how much the fragment is shaded as one of many marks
#endif

// Returns the ambient light of a nearby pixel, and how far its surface is from `depth`.
vec2 occlusion_at(vec2 offset, float depth) {
    vec4 texel = texture2D(u_ambient_occlusion, (glisk_pixel() + offset) * u_occlusion_area.xy + u_occlusion_area.zw);
#ifdef CROWD
    texel.r = mix(texel.r, texel.g, crowd_share);
#endif
    return vec2(texel.r, abs(glisk_unpack_depth(vec3(texel.ba, 0.5)) - depth));
}

float ambient_occlusion(float depth) {
    vec2 best = occlusion_at(vec2(0.0), depth);
#ifdef ANTIALIASED
    // At an edge, the pixel's centre may lie on another surface than this fragment. A neighbour must
    // be nearer by more than the step of the stored depth.
    vec2 offset = vec2(1.0, 0.0);
    for (int i = 0; i < 4; i++) {
        vec2 neighbor = occlusion_at(offset, depth);
        best = neighbor.y + 256.0 / glisk_depth_steps < best.y ? neighbor : best;
        offset = vec2(-offset.y, offset.x);
    }
#endif
    return best.x;
}

// `color` is sRGB with straight alpha. `depth` is as in gl_FragCoord.z.
vec4 scene_output(vec4 color, float depth) {
#ifdef GLISK_IDS
    return glisk_id_output(color.a, v_id, fragment_distance);
#endif
#if LIGHTS > 0 && __VERSION__ < 130
    glisk_dependency = step(-1.0, color.r + color.g + color.b);
    depth *= glisk_dependency;
#endif
#ifdef AMBIENT_OCCLUSION
    color.rgb *= ambient_occlusion(depth);
#endif
#ifdef FOG
    float fog = u_fog_color.a * clamp(glisk_distance(depth) * u_fog_ramp.x + u_fog_ramp.y, 0.0, 1.0);
    // Light that is added only fades, or the fog's colour would add up too.
    color.rgb = mix(color.rgb, u_fog_color.rgb * GLISK_ALPHA_SCALE, fog);
#endif
    return glisk_layer_output(glisk_behind_volumes(glisk_output_color(vec4(color.rgb, 1.0) * color.a), depth), depth);
}

#endif
