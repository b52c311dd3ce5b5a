// The last steps for a fragment of a scene. On the 2D canvas, none of their features is on.

#ifndef GLISK_VERTEX

uniform sampler2D u_ambient_occlusion;
uniform vec4 u_fog_color; // sRGB, straight alpha
uniform vec2 u_fog_ramp; // the scale and offset from a distance to the fog's thickness, 0 to 1

// `color` is sRGB with straight alpha. `depth` is as in gl_FragCoord.z.
vec4 scene_output(vec4 color, float depth) {
#ifdef AMBIENT_OCCLUSION
    color.rgb *= glisk_same_pixel(u_ambient_occlusion).r;
#endif
#ifdef FOG
    float fog = u_fog_color.a * clamp(glisk_distance(depth) * u_fog_ramp.x + u_fog_ramp.y, 0.0, 1.0);
    // Light that is added only fades, or the fog's colour would add up too.
    color.rgb = mix(color.rgb, u_fog_color.rgb * GLISK_ALPHA_SCALE, fog);
#endif
    return glisk_layer_output(glisk_output_color(vec4(color.rgb, 1.0) * color.a), depth);
}

#endif
