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
    vec2 uv = vec2(dot(pixel, u_rows[0]), dot(pixel, u_rows[1]));
    vec4 texel = texture2D(u_texture0, uv);
    color *= texel;
#endif
#ifdef SAMPLES
    ivec2 here = ivec2(gl_FragCoord.xy);
    color *= 0.25 * (texelFetch(u_samples, here, 0) + texelFetch(u_samples, here, 1)
        + texelFetch(u_samples, here, 2) + texelFetch(u_samples, here, 3));
#endif
#if defined(FADE)
    // In eight bits a dim pixel times a fraction rounds back to itself, so one step is also taken off
    // its strongest channel. The others follow in proportion, rounded at a threshold that varies from
    // call to call: a fixed one would leave weak channels behind, and change the hue.
    vec4 steps = floor(texel * 255.0 + 0.5);
    float before = max(max(max(steps.r, steps.g), max(steps.b, steps.a)), 1.0);
    float after = max(floor(before * u_color.a + 0.5) - 1.0, 0.0);
    vec4 faded = floor(steps * after / before + 0.02 + 0.96 * fract(before * 0.618034)) / 255.0;
    gl_FragColor = mix(texel, faded, glisk_clipped(vec4(1.0)).a);
#elif defined(STRAIGHTEN)
    // Light that was added where nothing covered gets just enough alpha to be kept.
    float alpha = max(max(color.r, color.g), max(color.b, color.a));
    if (alpha == 0.0) {
        // Filtering mixes in the colour of clear texels, so they take that of their neighbours.
        vec2 side = 0.5 * vec2(u_rows[0].x, u_rows[1].y);
        color = texture2D(u_texture0, uv - side) + texture2D(u_texture0, uv + vec2(side.x, -side.y))
            + texture2D(u_texture0, uv + side) + texture2D(u_texture0, uv + vec2(-side.x, side.y));
    }
    gl_FragColor = vec4(color.rgb / max(max(max(color.r, color.g), max(color.b, color.a)), 1e-4), alpha);
#elif defined(FRAG_COORD)
    gl_FragColor = vec4(fract(gl_FragCoord.xy), 0.0, 1.0);
#else
    gl_FragColor = glisk_clipped(color);
#endif
}

#endif
