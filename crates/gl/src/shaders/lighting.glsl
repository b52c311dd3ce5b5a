// Lighting, in view space and linear light.

// Both conversions approximate the sRGB curve to within 0.3 / 255, and cost much less than `pow`.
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

vec3 safe_normalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// Only the stage that does the lighting compiles this.
#if LIGHTS > 0 && defined(GLISK_VERTEX) == defined(VERTEX_LIT)
#define LIT_IN_THIS_STAGE

uniform vec4 u_lights[2 * LIGHTS]; // for each, its position, then radiance and falloff: see `LightParams`
uniform vec4 u_material; // the specular colour and shininess; with PBR, metallic, roughness and transmission
uniform vec3 u_emission;

struct ShadingPoint {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 color;
    vec3 emission;
    vec4 material;
    float occlusion;
};

#ifdef SHADOW
uniform sampler2D u_shadow_map;
uniform mat4 u_shadow_matrix; // from view space to the shadow map's UV and depth
uniform vec2 u_shadow_texel; // a texel's size in UV and in view units

// The fraction of the first light that is not blocked: percentage-closer filtering, with a 4x4
// tent.
float shadow_visibility(ShadingPoint point) {
    vec3 coord = (u_shadow_matrix * vec4(point.position + point.normal * 3.0 * u_shadow_texel.y, 1.0)).xyz;
    vec2 texel = coord.xy / u_shadow_texel.x - 0.5, corner = floor(texel);
    float lit_weight = 0.0, depth = min(coord.z, 1.0) - 1e-4;
    for (float y = -1.0; y < 2.5; y++) {
        for (float x = -1.0; x < 2.5; x++) {
            vec2 tap = corner + vec2(x, y), weight = 2.0 - abs(tap - texel);
            lit_weight += weight.x * weight.y * step(depth, texture2D(u_shadow_map, (tap + 0.5) * u_shadow_texel.x).r);
        }
    }
    return all(lessThan(abs(coord.xy - 0.5), vec2(0.5))) ? lit_weight / 16.0 : 1.0;
}
#endif

#ifdef PBR

vec3 fresnel_f0(ShadingPoint point) {
    return mix(vec3(0.04), point.color, point.material.x);
}

// The Fresnel reflectance of light from all around.
vec3 ambient_fresnel(ShadingPoint point) {
    float grazing = 1.0 - clamp(dot(point.normal, point.to_eye), 0.0, 0.999), gloss = 1.0 - point.material.y;
    return mix(fresnel_f0(point), vec3(1.0), gloss * gloss * pow(grazing, 5.0));
}

vec3 diffuse_color(ShadingPoint point) {
#ifdef TRANSMISSION
    // Blending dims every channel of what is behind alike, so glass shows its hue by scattering some.
    vec3 hue = point.color - min(min(point.color.r, point.color.g), point.color.b);
    point.color = mix(point.color, 0.25 * hue * hue, point.material.z);
#endif
    return point.color * (1.0 - point.material.x);
}

// glTF's metallic-roughness BRDF (GGX), times pi so that a light of intensity 1 makes a matt white
// surface white.
vec3 brdf(ShadingPoint point, vec3 to_light, float n_dot_l) {
    vec3 half_vector = safe_normalize(to_light + point.to_eye);
    float alpha = max(point.material.y * point.material.y, 0.004), alpha2 = alpha * alpha;
    float n_dot_h = max(dot(point.normal, half_vector), 0.0), n_dot_v = max(dot(point.normal, point.to_eye), 1e-3);
    float ggx_denominator = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float visibility = 1.0 / ((n_dot_l + sqrt(alpha2 + (1.0 - alpha2) * n_dot_l * n_dot_l)) * (n_dot_v + sqrt(alpha2 + (1.0 - alpha2) * n_dot_v * n_dot_v)));
    vec3 fresnel = mix(fresnel_f0(point), vec3(1.0), pow(1.0 - clamp(dot(half_vector, point.to_eye), 0.0, 0.999), 5.0));
    return (1.0 - fresnel) * diffuse_color(point) + fresnel * alpha2 / (ggx_denominator * ggx_denominator) * visibility;
}

vec3 ambient(ShadingPoint point) {
    // A rough surface reflects from nearer to its normal.
    float roughness = point.material.y;
    vec3 direction = safe_normalize(mix(reflect(-point.to_eye, point.normal), point.normal, roughness * roughness));
    return mix(diffuse_color(point) * irradiance(point.normal), reflected_light(direction, roughness), ambient_fresnel(point));
}

// Khronos PBR Neutral. It keeps colours as they are up to near white, less the 4% that every
// surface reflects. Brighter ones are compressed, and fade to white.
vec3 tone_map(vec3 light) {
    float least = min(min(min(light.r, light.g), light.b), 0.08);
    light -= least - 6.25 * least * least;
    float peak = max(max(max(light.r, light.g), light.b), 0.76), compressed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(compressed), light * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}

#else

vec3 brdf(ShadingPoint point, vec3 to_light, float n_dot_l) {
#ifdef SPECULAR
    float n_dot_h = max(dot(point.normal, safe_normalize(to_light + point.to_eye)), 1e-6);
    return point.color + point.material.rgb * pow(n_dot_h, point.material.a);
#else
    return point.color;
#endif
}

vec3 ambient(ShadingPoint point) {
    return point.color * irradiance(point.normal);
}

vec3 tone_map(vec3 light) {
    return light;
}

#endif

// Returns the lit colour in sRGB, and a factor for alpha.
vec4 shade(ShadingPoint point) {
#ifdef SHADOW
    float first_visibility = shadow_visibility(point);
    // Like `glisk_dependency`, this makes the compiler finish the shadow before it starts on the lights.
    float dependency = step(-1.0, first_visibility);
    point.normal *= dependency;
    point.to_eye *= dependency;
    point.position *= dependency;
    point.color *= dependency;
#endif
    vec3 light = point.emission + ambient(point) * point.occlusion;
    for (int i = 0; i < LIGHTS; i++) {
        vec4 position = u_lights[2 * i], radiance = u_lights[2 * i + 1];
#if defined(PBR) && __VERSION__ < 130
        // Likewise, each light waits for the one before.
        position *= step(-1.0, light.r + light.g + light.b);
#endif
        vec3 to_light = position.xyz;
#ifdef POINT_LIGHTS
        to_light -= point.position * position.w;
        vec3 scaled_distance = to_light * radiance.w;
        radiance /= 1.0 + dot(scaled_distance, scaled_distance);
        to_light = safe_normalize(to_light);
#endif
#ifdef SHADOW
        if (i == 0) radiance *= first_visibility;
#endif
        float n_dot_l = max(dot(point.normal, to_light), 0.0);
        light += radiance.rgb * n_dot_l * brdf(point, to_light, n_dot_l);
    }
    vec3 color = to_srgb(tone_map(light));
#ifdef TRANSMISSION
    vec3 passed = point.color * (1.0 - ambient_fresnel(point)) * (1.0 - point.material.x) * point.material.z;
    // Blending is in sRGB. A bright reflection hides what is behind it.
    float alpha = max(1.0 - to_srgb(vec3(dot(passed, vec3(1.0 / 3.0)))).x, max(max(color.r, color.g), color.b));
    return vec4(color / max(alpha, 1e-4), alpha);
#else
    return vec4(color, 1.0);
#endif
}

#endif
