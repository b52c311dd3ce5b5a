// Fills the clip with a colour, or with a texture that the renderer drew.

#ifdef GLISK_VERTEX

attribute vec4 a_corner_data;

void main() {
    gl_Position = vec4(a_corner_data.xy, 0.0, 1.0);
}

#else

#ifdef SAMPLES
uniform sampler2DMS u_samples;
#else
uniform sampler2D u_texture0;
#endif
uniform vec3 u_rows[2]; // pixels to u and to v
uniform vec4 u_color; // premultiplied

void main() {
    vec4 color = u_color;
#ifdef COLOR_MAP
    vec3 pixel = vec3(glisk_pixel(), 1.0);
    color *= texture2D(u_texture0, vec2(dot(pixel, u_rows[0]), dot(pixel, u_rows[1])));
#endif
#ifdef SAMPLES
    ivec2 here = ivec2(gl_FragCoord.xy);
    color *= 0.25 * (texelFetch(u_samples, here, 0) + texelFetch(u_samples, here, 1)
        + texelFetch(u_samples, here, 2) + texelFetch(u_samples, here, 3));
#endif
    gl_FragColor = glisk_clipped(color);
}

#endif
