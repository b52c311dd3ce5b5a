// Marches a ray through a volume. A "distance" is along the line of sight, from the eye. An "entry"
// is one of the transfer function's, or -1 for NaN.

#ifdef GLISK_VERTEX

attribute vec4 a_position_uv; // the pixel in xy

void main() {
    gl_Position = glisk_vertex_position(a_position_uv.xy, 0.0);
}

#else

uniform highp sampler3D u_voxels;
uniform highp sampler3D u_bricks; // the least and greatest voxel of each
uniform sampler2D u_colormap; // see `upload_table`
uniform sampler2D u_depth; // of the opaque things
uniform mat4 u_model; // from view space to cells
uniform vec3 u_volume_size; // in cells
uniform vec3 u_cell_thickness; // a cell's sides, in the thickness that the opacities are for
uniform vec3 u_march; // the least and greatest distance; the step, in cells
uniform vec3 u_value_mapping; // the voxel at entry 0; the entries for each unit; a bias, if LOGARITHMIC
uniform vec4 u_clip_planes[MAX_CLIP_PLANES]; // in cells; positive where the volume is cut away
uniform vec4 u_lights[1]; // in xyz the direction to the light, in view space
uniform vec4 u_fog_color;
uniform vec2 u_fog_ramp;

// The ray has samples 0 to `steps`, evenly spaced.
vec3 first_cell, cell_step;
float steps, first_distance, distance_step;

float voxel_at(vec3 cell) {
#ifdef INTERPOLATE
    vec3 centered = clamp(cell - 0.5, vec3(0.0), u_volume_size - 1.0), within = fract(centered);
    ivec3 a = ivec3(centered), b = ivec3(ceil(centered));
#define VOXEL(i, j, k) texelFetch(u_voxels, ivec3(i.x, j.y, k.z), 0).r
    vec4 front = vec4(VOXEL(a, a, a), VOXEL(b, a, a), VOXEL(a, b, a), VOXEL(b, b, a));
    vec4 back = vec4(VOXEL(a, a, b), VOXEL(b, a, b), VOXEL(a, b, b), VOXEL(b, b, b));
    vec4 weights = vec4(1.0 - within.x, within.x, 1.0 - within.x, within.x) * vec4(1.0 - within.yy, within.yy);
    // NaN must not affect its neighbours, so it gets no weight.
    vec4 front_weights = weights * (1.0 - within.z) * step(NAN_THRESHOLD, front);
    vec4 back_weights = weights * within.z * step(NAN_THRESHOLD, back);
    float total = dot(front_weights + back_weights, vec4(1.0));
    return total < 0.5 ? 2.0 * NAN_THRESHOLD : (dot(front, front_weights) + dot(back, back_weights)) / total;
#else
    return textureLod(u_voxels, cell / u_volume_size, 0.0).r;
#endif
}

// Unlike an entry, it is continuous and not clamped. NaN is at the low end of the values.
float position_of(float voxel) {
#ifdef LOGARITHMIC
    voxel = log2(max(voxel + u_value_mapping.z, 1e-37));
#endif
    return (voxel - u_value_mapping.x) * u_value_mapping.y;
}

int nearest_entry(float voxel) {
    return int(clamp(position_of(voxel), 0.0, float(TRANSFER_ENTRIES - 1)));
}

bool is_gap(float voxel) {
#if defined(LOGARITHMIC)
    return voxel + u_value_mapping.z <= 0.0;
#elif defined(GAPS)
    return voxel < NAN_THRESHOLD;
#else
    return false;
#endif
}

int entry_of(float voxel) {
    return is_gap(voxel) ? -1 : nearest_entry(voxel);
}

vec3 cell_of(float index) {
    return first_cell + cell_step * index;
}

// Returns the entries at the two ends of the values in the brick that holds sample `index`, and in
// `beyond` the first sample past it.
ivec2 brick_at(float index, out float beyond) {
    vec3 centered = (cell_of(index) - 0.5) / float(BRICK_SIDE), brick = floor(centered);
    vec3 to_exit = (brick + step(0.0, cell_step) - centered) * (float(BRICK_SIDE) / cell_step);
    beyond = index + floor(min(to_exit.x, min(to_exit.y, to_exit.z))) + 1.0;
    vec2 range = texelFetch(u_bricks, clamp(ivec3(brick), ivec3(0), textureSize(u_bricks, 0) - 1), 0).rg;
    return is_gap(range.y) ? ivec2(-1) : ivec2(nearest_entry(range.x), nearest_entry(range.y));
}

vec3 fogged(vec3 color, float index) {
#ifdef FOG
    float fog = clamp((first_distance + distance_step * index) * u_fog_ramp.x + u_fog_ramp.y, 0.0, 1.0);
    color = mix(color, u_fog_color.rgb * GLISK_ALPHA_SCALE, u_fog_color.a * fog);
#endif
    return color;
}

// Spaces the samples over the part of the pixel's ray that is inside the volume and `span`. Returns
// false if there is none.
bool place_samples(vec2 span) {
    vec3 view = vec3((glisk_pixel() - u_view_to_pixel.zw) / u_view_to_pixel.xy, -1.0);
#ifdef PERSPECTIVE
    vec3 origin = u_model[3].xyz, direction = mat3(u_model) * view;
#else
    vec3 origin = (u_model * vec4(view.xy, 0.0, 1.0)).xyz, direction = -u_model[2].xyz;
#endif
    float speed = length(direction);
    direction = mix(direction, vec3(1e-9 * speed), lessThan(abs(direction), vec3(1e-9 * speed)));
    vec3 a = -origin / direction, b = (u_volume_size - origin) / direction, enters = min(a, b), leaves = max(a, b);
    span = vec2(max(max(span.x, enters.x), max(enters.y, enters.z)), min(min(span.y, leaves.x), min(leaves.y, leaves.z)));
#ifdef CLIPPED
    for (int i = 0; i < MAX_CLIP_PLANES; i++) {
        float height = dot(u_clip_planes[i], vec4(origin, 1.0)), slope = dot(u_clip_planes[i].xyz, direction);
        float crossing = -height / (slope < 0.0 ? slope : max(slope, 1e-9 * speed));
        span = slope < 0.0 ? vec2(max(span.x, crossing), span.y) : vec2(span.x, min(span.y, crossing));
    }
#endif
    bool hits = span.x < span.y;
    steps = hits ? clamp(ceil((span.y - span.x) * speed / u_march.z - 0.01), 1.0, 5e4) : 0.0;
    first_distance = span.x;
    distance_step = hits ? (span.y - span.x) / steps : 1.0;
    first_cell = hits ? origin + direction * span.x : vec3(0.0);
    cell_step = direction * distance_step;
    return hits;
}

// A software renderer runs neighbouring pixels in step, and both sides of every `if`. So each march
// has one loop that skips bricks, and another that takes this many samples.
const int BATCH = 8;

#ifdef MAXIMUM

// The maximum is drawn only if its distance is within `span`.
vec4 march(vec2 span) {
    int best = -1;
    float index = 0.0, best_index = 0.0, beyond;
    while (index <= steps) {
        for (bool skips = true; skips;) {
            ivec2 range = brick_at(index, beyond);
            skips = max(range.x, range.y) <= best && index <= steps;
            index = skips ? max(beyond, index + 1.0) : index;
        }
        for (int i = 0; i < BATCH; i++) {
            int entry = entry_of(voxel_at(cell_of(min(index, steps))));
            best_index = entry > best ? index : best_index;
            best = max(best, entry);
            index += 1.0;
        }
    }
    float at = first_distance + distance_step * clamp(best_index, 0.01, steps - 0.01);
    vec4 color = texelFetch(u_colormap, ivec2(max(best, 0), 0), 0);
    return best >= 0 && at >= span.x && at < span.y ? vec4(fogged(color.rgb, best_index), 1.0) * color.a : vec4(0.0);
}

#else

#ifdef LIT
// Lights a boundary from both sides. Where the values barely change there is none to light.
vec3 lit(vec3 color, vec3 cell, float voxel) {
    vec3 ahead = vec3(voxel_at(cell + vec3(1.0, 0.0, 0.0)), voxel_at(cell + vec3(0.0, 1.0, 0.0)), voxel_at(cell + vec3(0.0, 0.0, 1.0)));
    vec3 slope = clamp(vec3(position_of(ahead.x), position_of(ahead.y), position_of(ahead.z)) - position_of(voxel), -1e4, 1e4);
    vec3 normal = normalize((slope + 1e-6) * mat3(u_model));
    normal *= normal.z < 0.0 ? -1.0 : 1.0;
    float diffuse = max(dot(normal, u_lights[0].xyz), 0.0);
    float highlight = pow(max(dot(normal, normalize(u_lights[0].xyz + vec3(0.0, 0.0, 1.001))), 0.0), 32.0);
    float steepness = smoothstep(0.0, 0.5, length(slope * u_volume_size) / float(TRANSFER_ENTRIES));
    return mix(color, min(color * (0.3 + 0.8 * diffuse) + 0.2 * highlight, 1.0), steepness);
}
#endif

// Returns the colour and extinction of a step between two entries. Half of a step into NaN is empty.
vec4 step_between(int from, int to) {
#if defined(NEAREST)
    from = to;
#endif
#if defined(GAPS) || defined(LOGARITHMIC)
    int other = max(max(from, to), 0);
    vec4 texel = texelFetch(u_colormap, ivec2(from < 0 ? other : from, to < 0 ? other : to), 0);
    return vec4(texel.rgb, texel.a * (from < 0 && to < 0 ? 0.0 : from < 0 || to < 0 ? 0.5 : 1.0));
#else
    return texelFetch(u_colormap, ivec2(from, to), 0);
#endif
}

vec4 march(vec2 span) {
    vec3 color = vec3(0.0);
    float light = 1.0, index = 0.0, beyond, step_thickness = length(cell_step * u_cell_thickness);
    while (index < steps && light > 0.002) {
        float probe = index;
        for (bool skips = true; skips;) {
            ivec2 range = brick_at(probe, beyond);
            skips = (range.x < 0 || texelFetch(u_colormap, max(range, 0), 0).a == 0.0) && probe <= steps;
            probe = skips ? max(beyond, probe + 1.0) : probe;
        }
        // The step out of the last clear brick counts.
        index = max(index, probe - 1.0);
        int last = entry_of(voxel_at(cell_of(index)));
        for (int i = 0; i < BATCH; i++) {
            index += 1.0;
#ifdef NEAREST
            vec3 cell = cell_of(index - 0.5);
#else
            vec3 cell = cell_of(index);
#endif
            float voxel = voxel_at(cell);
            int entry = entry_of(voxel);
            vec4 texel = step_between(last, entry);
            float absorbed = index <= steps ? light * (1.0 - exp2(-texel.a * step_thickness)) : 0.0;
#ifdef LIT
            if (absorbed > 1e-4) texel.rgb = lit(texel.rgb, cell, voxel);
#endif
            color += fogged(texel.rgb, index) * absorbed;
            light -= absorbed;
            last = entry;
        }
    }
    return vec4(color, 1.0 - light);
}

#endif

float layer_distance(sampler2D layer) {
    return glisk_distance(min(glisk_unpack_depth(glisk_same_pixel(layer).rgb), 1.0));
}

void main() {
    vec2 span = u_march.xy, visible = vec2(u_depth_terms.z, 1e30);
#ifdef OCCLUDED
    float depth = glisk_same_pixel(u_depth).r;
    visible.y = depth < 1.0 ? glisk_distance(depth) : visible.y;
#endif
#ifdef FROM_LAYER
    span.x = max(span.x, layer_distance(glisk_layer0));
#endif
#ifdef TO_LAYER
    span.y = min(span.y, layer_distance(glisk_layer1));
#endif
#ifndef MAXIMUM
    visible = vec2(span.x, min(span.y, visible.y));
#endif
    if (!place_samples(span.x < span.y ? visible : span)) discard;
    gl_FragColor = glisk_output_color(march(span));
}

#endif
