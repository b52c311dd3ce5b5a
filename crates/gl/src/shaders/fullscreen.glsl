// Fills the clip rectangle with a colour, or with a texture that the renderer drew.

#ifdef GLISK_VERTEX

attribute vec4 a_position_uv;

void main() {
    gl_Position = vec4(a_position_uv.xy, 0.0, 1.0);
}

#else

#ifdef RESOLVE
uniform sampler2DMS u_samples;
#else
uniform sampler2D u_texture0;
#endif
uniform vec3 u_pixel_to_uv[2]; // the two rows of an affine transform
uniform vec4 u_color; // premultiplied

void main() {
    vec4 color = u_color;
#ifdef TEXTURED
    vec3 pixel = vec3(glisk_pixel(), 1.0);
    vec2 uv = vec2(dot(pixel, u_pixel_to_uv[0]), dot(pixel, u_pixel_to_uv[1]));
    vec4 texel = texture2D(u_texture0, uv);
    color *= texel;
#endif
#ifdef RESOLVE
    ivec2 pixel_index = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) sum += texelFetch(u_samples, pixel_index, i);
    color *= sum / float(SAMPLES);
#endif
#if defined(FADE)
    // In 8 bits, a dim value times a factor near 1 rounds back to itself and never fades out. So
    // the largest channel also loses 1/255. The other channels are scaled to match, and dithered: a
    // fixed rounding threshold would change the hue.
    vec4 bytes = floor(texel * 255.0 + 0.5);
    float before = max(max(max(bytes.r, bytes.g), max(bytes.b, bytes.a)), 1.0);
    float after = max(floor(before * u_color.a + 0.5) - 1.0, 0.0);
    vec4 faded = floor(bytes * after / before + 0.02 + 0.96 * fract(before * 0.618034)) / 255.0;
    gl_FragColor = mix(texel, faded, glisk_apply_clip(vec4(1.0)).a);
#elif defined(UNPREMULTIPLY)
    // Additive drawing can leave colour with no alpha. Raise alpha just enough to keep that colour.
    float alpha = max(max(color.r, color.g), max(color.b, color.a));
    if (alpha == 0.0) {
        // Filtering also reads transparent texels, so give them their neighbours' colour.
        vec2 half_texel = 0.5 * vec2(u_pixel_to_uv[0].x, u_pixel_to_uv[1].y);
        color = texture2D(u_texture0, uv - half_texel) + texture2D(u_texture0, uv + vec2(half_texel.x, -half_texel.y))
            + texture2D(u_texture0, uv + half_texel) + texture2D(u_texture0, uv + vec2(-half_texel.x, half_texel.y));
    }
    gl_FragColor = vec4(color.rgb / max(max(max(color.r, color.g), max(color.b, color.a)), 1e-4), alpha);
#elif defined(GLISK_IDS)
    if (glisk_apply_clip(color).a < 0.499) discard;
    gl_FragColor = vec4(0.0);
#elif defined(GLISK_FOG_LAYERS)
    gl_FragColor = glisk_fog_at(1.0);
#elif defined(FRAG_COORD_PROBE)
    gl_FragColor = vec4(fract(gl_FragCoord.xy), 0.0, 1.0);
#else
    gl_FragColor = glisk_apply_clip(color);
#endif
}

#endif
