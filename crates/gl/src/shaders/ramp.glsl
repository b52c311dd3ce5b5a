// Colours by number, for marks and meshes.

#ifdef VALUES
#ifdef GLISK_VERTEX

attribute float a_value;
uniform vec3 u_mapping; // start, gain, and 1 if logarithmic

// The fraction of the colour map, and 1 in place of NaN.
vec2 ramp_place() {
    bool logarithmic = u_mapping.z > 0.5;
    bool placed = a_value > (logarithmic ? 0.0 : NAN_BELOW);
    float fraction = ((logarithmic ? log2(a_value) : a_value) - u_mapping.x) * u_mapping.y;
    return placed ? vec2(clamp(fraction, -1e4, 1e4), 0.0) : vec2(0.0, 1.0);
}

#endif
#if defined(GLISK_VERTEX) == defined(RAMP_IN_VERTEX)

uniform sampler2D u_ramp;
uniform vec4 u_nan_color;

// Straight sRGB. A triangle with NaN at any corner is NaN throughout.
vec4 ramp_color(vec2 place) {
    vec4 color = texture2D(u_ramp, vec2(place.x, 0.5));
    return place.y > 1e-4 ? u_nan_color : color;
}

#endif
#endif
