// Finds how much ambient light reaches each pixel from the scene's depth, or with BLUR smooths that.
// Red is the light for any surface, and green the light for a crowd of marks. The blur adds the depth.

#ifdef GLISK_VERTEX

attribute vec4 a_position_uv;

void main() {
    gl_Position = vec4(a_position_uv.xy, 0.0, 1.0);
}

#else

uniform sampler2D u_depth;

// A texel here is the coordinates of its corner.
float depth_at(vec2 texel) {
    return texture2D(u_depth, (texel + 0.5) * glisk_texel_size).r;
}

float distance_at(vec2 texel) {
    float depth = depth_at(texel);
    // The far plane fits the scene closely, so the background is put well beyond it.
    return depth < 1.0 ? glisk_distance(depth) : mix(glisk_distance(0.0), glisk_distance(1.0), 100.0);
}

// In view units.
float texel_width(float distance) {
    return perspective_divisor(-distance) * glisk_frag_to_pixel.x / u_view_to_pixel.x;
}

#ifdef BLUR

uniform sampler2D u_texture0;
uniform vec2 u_blur_step; // in texels

// Averages one period of the noise, without crossing from one surface to another.
void main() {
    vec2 here = floor(gl_FragCoord.xy);
    vec3 sums = vec3(0.0);
    float distance = distance_at(here), tolerance = 8.0 * texel_width(distance);
    for (float i = -2.0; i < 2.5; i++) {
        vec2 texel = here + i * u_blur_step;
        float gap = (distance_at(texel) - distance) / tolerance;
        float weight = min(2.5 - abs(i), 1.0) / (1.0 + gap * gap);
        sums += weight * vec3(texture2D(u_texture0, (texel + 0.5) * glisk_texel_size).rg, 1.0);
    }
    gl_FragColor = vec4(sums.xy / sums.z, glisk_pack_depth(depth_at(here)).xy);
}

#else

uniform vec3 u_occlusion_params; // the radius in view units; the most that it spans in texels; the strength
uniform vec4 u_lights[1]; // the position of the first

const float PAIRS = 8.0;

vec3 position_at(vec2 texel) {
    float z = -distance_at(texel);
    vec2 pixel = (texel + 0.5) * glisk_frag_to_pixel.xy + glisk_frag_to_pixel.zw;
    return vec3((pixel - u_view_to_pixel.zw) / u_view_to_pixel.xy * perspective_divisor(z), z);
}

// Takes pairs of samples on opposite sides of the pixel, and measures how far the surface folds
// towards the eye between them. That is 0 on any plane, and needs no normal, which points lack.
void main() {
    vec2 here = floor(gl_FragCoord.xy), cell = mod(here, 4.0), sums = vec2(0.0, 1e-3), tilt = vec2(0.0);
    vec3 center = position_at(here);
#ifdef PERSPECTIVE
    vec3 to_eye = -center / abs(center.z);
#else
    vec3 to_eye = vec3(0.0, 0.0, 1.0);
#endif
    float width = texel_width(-center.z), radius = min(u_occlusion_params.x / width, u_occlusion_params.y);
    // The spiral of samples differs in each pixel of a 4x4 block.
    float angle = (cell.x + 4.0 * mod(cell.y + 2.0 * cell.x, 4.0)) * (3.14159 / 16.0);
    float start = (cell.y + 0.25 * cell.x + 0.125) / 4.0;
    vec2 direction = vec2(cos(angle), sin(angle));
    for (float i = 0.0; i < PAIRS; i++) {
        float along = (i + start) / PAIRS;
        vec2 offset = floor(direction * (1.0 + radius * along * along) + 0.5);
        vec3 a = (position_at(here + offset) - center) / width, b = (position_at(here - offset) - center) / width;
        vec2 lengths = vec2(length(a), length(b));
        vec3 bisector = a / lengths.x + b / lengths.y;
        float fold = 0.5 * length(bisector) * step(0.0, dot(bisector, to_eye));
        // A fold under a texel deep is rounding. What floats far in front casts nothing.
        fold *= clamp(fold * min(lengths.x, lengths.y) - 0.3, 0.0, 1.0) * clamp(2.0 - max(a.z, b.z) / radius, 0.0, 1.0);
        vec2 reach = abs((here + 0.5) * glisk_texel_size - 0.5) + abs(offset) * glisk_texel_size;
        float is_inside = step(max(reach.x, reach.y), 0.5);
        sums += vec2(fold, 1.0) * is_inside;
        tilt += direction * along * is_inside * dot(b / lengths.y - a / lengths.x, to_eye);
        direction = mat2(0.362, 0.932, -0.932, 0.362) * direction; // by half the golden angle
    }
    // A crowd shades itself where it slopes away from the light. Without that, a ball of many atoms
    // is evenly dark, and looks like a disc.
    tilt *= 2.0 / PAIRS;
    vec3 slope_normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
    vec3 to_light = normalize(u_lights[0].xyz - center * u_lights[0].w);
    float shade = max(to_light.z - dot(slope_normal, to_light), 0.0);
    vec2 darkness = 1.5 * sums.x / sums.y + vec2(0.0, 0.9 * shade);
    gl_FragColor = vec4(exp(-u_occlusion_params.z * darkness), 0.0, 1.0);
}

#endif
#endif
