// One tile of a scalar field. The texture holds fractions of the colour map, or if it is
// AVERAGED, premultiplied colours.

varying vec2 v_uv;
varying vec4 v_edges; // pixels inside each of the field's four edges

#ifdef GLISK_VERTEX

attribute vec4 a_corner_data; // the pixel and the UV
attribute vec4 a_edges;

void main() {
    v_uv = a_corner_data.zw;
    v_edges = a_edges;
    gl_Position = glisk_place(a_corner_data.xy, 0.0);
}

#else

uniform sampler2D u_texture0;
uniform sampler2D u_ramp;
uniform vec2 u_cells; // the texture's size
uniform vec4 u_nan_color;
uniform vec4 u_color; // of masked cells

float fraction_at(vec2 uv) {
#ifdef PACKED
    // ES 2.0 has no float textures: these are the bytes of a signed 16.16 number.
    vec4 bytes = floor(texture2D(u_texture0, uv) * 255.0 + 0.5);
    return (bytes.a - 256.0 * step(128.0, bytes.a)) * 256.0 + bytes.b + (bytes.g * 256.0 + bytes.r) / 65536.0;
#else
    return texture2D(u_texture0, uv).r;
#endif
}

vec4 mapped_color() {
#ifdef INTERPOLATE
    vec2 cell = v_uv * u_cells - 0.5, corner = floor(cell), part = cell - corner;
    vec4 uvs = (corner.xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / u_cells.xyxy;
    vec4 around = vec4(fraction_at(uvs.xy), fraction_at(uvs.zy), fraction_at(uvs.xw), fraction_at(uvs.zw));
    vec4 weights = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.yy, part.yy);
    vec2 nearest_row = part.y < 0.5 ? around.xy : around.zw;
    float own = part.x < 0.5 ? nearest_row.x : nearest_row.y;
#ifdef GAPS
    // A gap fills its own cell and no more.
    weights *= step(GAP_BELOW, around);
    weights /= max(dot(weights, vec4(1.0)), 1e-6);
#endif
    float fraction = dot(around, weights);
#else
    float own = fraction_at(v_uv), fraction = own;
#endif
    vec4 color = texture2D(u_ramp, vec2(fraction, 0.5));
#ifdef GAPS
    color = own > GAP_BELOW ? color : own > MASK_BELOW ? u_nan_color : u_color;
#endif
#ifndef SOLID
    color.rgb *= color.a;
#endif
    return color;
}

void main() {
#ifdef AVERAGED
    vec4 color = texture2D(u_texture0, v_uv);
#else
    vec4 color = mapped_color();
#endif
#ifndef SOLID
    vec2 inside = max(clamp(v_edges.xy + 0.5, 0.0, 1.0) + clamp(v_edges.zw + 0.5, 0.0, 1.0) - 1.0, 0.0);
    color = glisk_finish(color * inside.x * inside.y);
#endif
    gl_FragColor = color;
}

#endif
