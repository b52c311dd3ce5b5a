// The attributes that all marks share.

FLAT varying vec4 v_color; // sRGB, straight alpha
FLAT varying vec2 v_value;

#ifdef GLISK_VERTEX

attribute vec3 a_start;
attribute vec3 a_end;
attribute float a_size;
attribute vec4 a_color;

uniform mat4 u_model; // from positions relative to u_origin to view space
uniform vec3 u_origin; // subtracted first, which keeps precision near it
uniform vec3 u_mark_size; // the size; 1 if in view units, 0 if in pixels; the minimum in pixels
uniform vec4 u_color;
#ifdef GLISK_IDS
attribute vec4 a_id; // its four bytes
uniform vec2 u_id; // as `v_id`
#endif

vec3 to_view(vec3 position) {
    return (u_model * vec4(position - u_origin, 1.0)).xyz;
}

float mark_size() {
#ifdef SIZES
    return u_mark_size.x * a_size;
#else
    return u_mark_size.x;
#endif
}

void set_color_varyings() {
    v_color = u_color;
    v_value = vec2(0.0);
#ifdef COLORS
    v_color *= a_color;
#endif
#if defined(GLISK_IDS) && defined(OWN_IDS)
    vec4 bytes = floor(a_id * 255.0 + 0.5);
    v_id = bytes.xz + 256.0 * bytes.yw;
#elif defined(GLISK_IDS) && defined(ARRAYS)
    v_id = u_id;
#elif defined(GLISK_IDS)
    v_id = v_color.xy;
#endif
#if defined(VALUES) && defined(COLORMAP_IN_VERTEX)
    v_color *= colormap_color(colormap_coord());
#elif defined(VALUES)
    v_value = colormap_coord();
#endif
}

#else

vec4 mark_color() {
#if defined(VALUES) && !defined(COLORMAP_IN_VERTEX)
    return v_color * colormap_color(v_value);
#else
    return v_color;
#endif
}

#endif
