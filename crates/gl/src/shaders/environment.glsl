// The light that comes from all around. Directions are unit vectors in view space, and light is
// linear: 1 makes a white surface white.

uniform vec3 u_up;
uniform vec3 u_sky;
uniform vec3 u_ground;

#if defined(ENVIRONMENT) && !defined(GLISK_VERTEX)

// `paint/src/environment` describes the texture. u_sky holds its scale.
uniform sampler2D u_environment;
uniform mat4 u_environment_matrix; // turns view space to the environment's

// The place of a direction in an octahedral map, from 0 to 1.
vec2 octahedral(vec3 direction) {
    direction = (u_environment_matrix * vec4(direction, 0.0)).xyz;
    vec3 folded = direction / dot(abs(direction), vec3(1.0));
    vec2 lower = (1.0 - abs(folded.zx)) * (2.0 * step(0.0, folded.xz) - 1.0);
    return 0.5 + 0.5 * (folded.y < 0.0 ? lower : folded.xz);
}

vec3 environment_level(vec2 place, float level) {
    const float sharp = ENVIRONMENT_TILE * ENVIRONMENT_LEVELS;
    vec2 corner = level < 0.5 ? vec2(0.0) : vec2(sharp, (level - 1.0) * ENVIRONMENT_TILE);
    vec2 texel = corner + 0.5 + place * ((level < 0.5 ? sharp : ENVIRONMENT_TILE) - 1.0);
    vec4 stored = texture2D(u_environment, texel / vec2(sharp + ENVIRONMENT_TILE, sharp));
    return u_sky * stored.rgb * stored.rgb * exp2(mix(ENVIRONMENT_MIN_EXPONENT, ENVIRONMENT_MAX_EXPONENT, stored.a));
}

vec3 irradiance(vec3 normal) {
    return environment_level(octahedral(normal), ENVIRONMENT_LEVELS);
}

vec3 reflected_light(vec3 direction, float roughness) {
    vec2 place = octahedral(direction);
    float level = roughness * ENVIRONMENT_LEVELS, sharper = min(floor(level), ENVIRONMENT_LEVELS - 1.0);
    return mix(environment_level(place, sharper), environment_level(place, sharper + 1.0), level - sharper);
}

#else

vec3 irradiance(vec3 normal) {
    return mix(u_ground, u_sky, 0.5 + 0.5 * dot(normal, u_up));
}

// The share of a cone round `direction` that sees a rectangular lamp. `blur` is half the cone's angle.
float softbox(vec3 direction, vec3 center, vec2 half_size, float blur) {
    vec3 forward = normalize(center), right = normalize(vec3(center.z, 0.0, -center.x));
    vec3 local = direction * mat3(right, cross(forward, right), forward);
    vec2 inside = smoothstep(-blur, blur, half_size - local.xy) - smoothstep(-blur, blur, -half_size - local.xy);
    return inside.x * inside.y * clamp(3.0 * local.z, 0.0, 1.0);
}

// A photographer's studio, lit in the colours of the ambient light. It turns with the camera about
// the up axis, so that every view of a metal has something to show.
vec3 reflected_light(vec3 direction, float roughness) {
    // x is to the viewer's right, y is up, and z is behind the viewer.
    vec3 d = vec3(direction.x, dot(direction, u_up), dot(direction, vec3(0.0, -u_up.z, u_up.y)));
    float alpha = roughness * roughness, blur = 0.012 + 1.7 * alpha, height = 1.0 - abs(d.y);
    // The floor darkens towards the horizon, and the walls brighten. The backdrop is lit. So the left,
    // right and top of a box always differ.
    float backdrop = min(d.z, 0.0);
    float floor_light = (2.6 - 2.2 * height * height * height) * (1.0 - 0.7 * d.x + 0.1 * d.z);
    float wall_light = (0.8 + 1.1 * height * height) * (1.0 - 0.4 * d.x) + 1.7 * backdrop * backdrop;
    float lamps = 9.0 * softbox(d, vec3(-0.55, 0.55, 0.62), vec2(0.3, 0.24), blur)
        + 4.5 * softbox(d, vec3(0.9, 0.3, 0.2), vec2(0.13, 0.4), blur)
        + 4.0 * softbox(d, vec3(0.05, 0.9, -0.42), vec2(0.5, 0.14), blur);
    vec3 sharp = mix(u_ground * floor_light, u_sky * wall_light, smoothstep(-blur, blur, d.y)) + u_sky * lamps;
    // That factor is about the studio's mean.
    return mix(sharp, 1.7 * irradiance(direction), alpha);
}

#endif
