// The arrays of a bulk call.

FLAT varying vec4 v_color; // straight sRGB
FLAT varying vec2 v_value;

#ifdef GLISK_VERTEX

attribute vec3 a_start;
attribute vec3 a_end;
attribute float a_size;
attribute vec4 a_color;

uniform mat4 u_model; // from positions, less the origin, to view space
uniform vec3 u_origin; // taken off first, which loses nothing where the two are close
uniform vec3 u_size; // the size; 1 if it is in view space's units; the least, in pixels
uniform vec4 u_color;

vec3 to_view(vec3 position) {
    return (u_model * vec4(position - u_origin, 1.0)).xyz;
}

float mark_size() {
#ifdef SIZES
    return u_size.x * a_size;
#else
    return u_size.x;
#endif
}

void pass_color() {
    v_color = u_color;
    v_value = vec2(0.0);
#ifdef COLORS
    v_color *= a_color;
#endif
#if defined(VALUES) && defined(RAMP_IN_VERTEX)
    v_color *= ramp_color(ramp_place());
#elif defined(VALUES)
    v_value = ramp_place();
#endif
}

#else

vec4 mark_color() {
#if defined(VALUES) && !defined(RAMP_IN_VERTEX)
    return v_color * ramp_color(v_value);
#else
    return v_color;
#endif
}

#endif
