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
    vec4 texel = texture2D(u_texture0, vec2(dot(pixel, u_rows[0]), dot(pixel, u_rows[1])));
    color *= texel;
#endif
#ifdef SAMPLES
    ivec2 here = ivec2(gl_FragCoord.xy);
    color *= 0.25 * (texelFetch(u_samples, here, 0) + texelFetch(u_samples, here, 1)
        + texelFetch(u_samples, here, 2) + texelFetch(u_samples, here, 3));
#endif
#if defined(FADE)
    // In eight bits a dim pixel times a fraction rounds back to itself, so one step is also taken off.
    vec4 faded = max(floor(color * 255.0 + 0.5) - 1.0, 0.0) / 255.0;
    gl_FragColor = mix(texel, faded, glisk_clipped(vec4(1.0)).a);
#elif defined(STRAIGHTEN)
    // Light that was added where nothing covered gets just enough alpha to be kept.
    float alpha = max(max(color.r, color.g), max(color.b, color.a));
    gl_FragColor = vec4(color.rgb / max(alpha, 0.5 / 255.0), alpha);
#elif defined(FRAG_COORD)
    gl_FragColor = vec4(fract(gl_FragCoord.xy), 0.0, 1.0);
#else
    gl_FragColor = glisk_clipped(color);
#endif
}

#endif
