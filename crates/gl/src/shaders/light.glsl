// Lighting, in view space and linear light.

// Both curves are fitted to sRGB's within 0.3 / 255, at a fraction of the cost of `pow`.
vec3 to_linear(vec3 c) {
    vec3 curve = 0.00114495 + c * (0.02644242 + c * (0.56988966 + c * (0.51152504 - c * 0.10961763)));
    return mix(c / 12.92, curve, step(0.04045, c));
}

vec3 to_srgb(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    vec3 root = sqrt(light);
    vec3 curve = 0.81641929 * root + 0.31292956 * sqrt(root) - 0.0496161 * light - 0.08011821;
    return mix(light * 12.92, curve, step(0.0031308, light));
}

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

#if LIGHTS > 0 && defined(GLISK_VERTEX) == defined(VERTEX_LIT)
#define LIT_HERE

uniform vec4 u_lights[2 * LIGHTS]; // for each, its place and its power
uniform vec3 u_up;
uniform vec3 u_sky;
uniform vec3 u_ground;
uniform vec4 u_finish; // the specular colour and shininess; or metallic and roughness
uniform vec3 u_emission;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 color;
    vec3 emission;
    vec4 finish;
    float occlusion;
};

#ifdef SHADOW
uniform sampler2D u_shadow_map;
uniform mat4 u_shadow; // view space to the map's UV and depth
uniform vec2 u_shadow_texel; // its size in UV and in view space

// How much of the first light arrives: a tent filter over sixteen depth tests.
float unshadowed(Surface surface) {
    vec3 place = (u_shadow * vec4(surface.position + surface.normal * 3.0 * u_shadow_texel.y, 1.0)).xyz;
    vec2 texel = place.xy / u_shadow_texel.x - 0.5, corner = floor(texel);
    float lit = 0.0, depth = min(place.z, 1.0) - 1e-4;
    for (float y = -1.0; y < 2.5; y++) {
        for (float x = -1.0; x < 2.5; x++) {
            vec2 tap = corner + vec2(x, y), weight = 2.0 - abs(tap - texel);
            lit += weight.x * weight.y * step(depth, texture2D(u_shadow_map, (tap + 0.5) * u_shadow_texel.x).r);
        }
    }
    return all(lessThan(abs(place.xy - 0.5), vec2(0.5))) ? lit / 16.0 : 1.0;
}
#endif

vec3 hemisphere(vec3 direction) {
    return mix(u_ground, u_sky, 0.5 + 0.5 * dot(direction, u_up));
}

#ifdef PBR

vec3 mirror_color(Surface surface) {
    return mix(vec3(0.04), surface.color, surface.finish.x);
}

// glTF's model, times pi so that a light of 1 makes a matt white surface white.
vec3 reflected(Surface surface, vec3 to_light, float facing) {
    vec3 halfway = unit(to_light + surface.to_eye);
    float rough = max(surface.finish.y * surface.finish.y, 0.004), rough2 = rough * rough;
    float aligned = max(dot(surface.normal, halfway), 0.0), seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    float spread = aligned * aligned * (rough2 - 1.0) + 1.0;
    float visible = 1.0 / ((facing + sqrt(rough2 + (1.0 - rough2) * facing * facing)) * (seen + sqrt(rough2 + (1.0 - rough2) * seen * seen)));
    vec3 fresnel = mix(mirror_color(surface), vec3(1.0), pow(1.0 - clamp(dot(halfway, surface.to_eye), 0.0, 0.999), 5.0));
    return (1.0 - fresnel) * surface.color * (1.0 - surface.finish.x) + fresnel * rough2 / (spread * spread) * visible;
}

// Metal shows only what it mirrors, so its sky is made brighter and sharper than the ambient light.
vec3 ambient(Surface surface) {
    float gloss = 1.0 - surface.finish.y, grazing = 1.0 - clamp(dot(surface.normal, surface.to_eye), 0.0, 0.999);
    vec3 mirrored = reflect(-surface.to_eye, surface.normal);
    float horizon = 0.9 * gloss * gloss;
    float height = smoothstep(horizon - 1.0, 1.0 - horizon, dot(mix(surface.normal, mirrored, gloss), u_up));
    vec3 fresnel = mix(mirror_color(surface), vec3(1.0), gloss * gloss * pow(grazing, 5.0));
    vec3 sky = mix(u_ground, u_sky * (1.0 + 0.7 * surface.finish.x), height);
    return (1.0 - fresnel) * surface.color * (1.0 - surface.finish.x) * hemisphere(surface.normal) + fresnel * sky;
}

#else

vec3 reflected(Surface surface, vec3 to_light, float facing) {
#ifdef SPECULAR
    float aligned = max(dot(surface.normal, unit(to_light + surface.to_eye)), 1e-6);
    return surface.color + surface.finish.rgb * pow(aligned, surface.finish.a);
#else
    return surface.color;
#endif
}

vec3 ambient(Surface surface) {
    return surface.color * hemisphere(surface.normal);
}

#endif

// The sRGB colour of a lit surface.
vec3 shade(Surface surface) {
#ifdef SHADOW
    float first_share = unshadowed(surface);
    // This is 1. It makes the lights wait for the shadow: working on both at once, a Pi 3 runs out
    // of registers and skips the draw.
    float after = step(-1.0, first_share);
    surface.normal *= after;
    surface.to_eye *= after;
    surface.position *= after;
    surface.color *= after;
#endif
    vec3 light = surface.emission + ambient(surface) * surface.occlusion;
    for (int i = 0; i < LIGHTS; i++) {
        vec4 place = u_lights[2 * i], power = u_lights[2 * i + 1];
        vec3 to_light = place.xyz;
#ifdef POINT_LIGHTS
        to_light -= surface.position * place.w;
        vec3 reaches = to_light * power.w;
        power /= 1.0 + dot(reaches, reaches);
        to_light = unit(to_light);
#endif
#ifdef SHADOW
        if (i == 0) power *= first_share;
#endif
        float facing = max(dot(surface.normal, to_light), 0.0);
        light += power.rgb * facing * reflected(surface, to_light, facing);
    }
    return to_srgb(light);
}

#endif
