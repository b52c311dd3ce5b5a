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

// Spaces the samples over the part of the pixel's ray that is inside the volume and `limits`. Returns
// the distances at which the whole ray enters and leaves the volume.
vec2 place_samples(vec2 limits) {
    vec3 view = vec3((glisk_pixel() - u_view_to_pixel.zw) / u_view_to_pixel.xy, -1.0);
#ifdef PERSPECTIVE
    vec3 origin = u_model[3].xyz, direction = mat3(u_model) * view;
#else
    vec3 origin = (u_model * vec4(view.xy, 0.0, 1.0)).xyz, direction = -u_model[2].xyz;
#endif
    float speed = length(direction);
    direction = mix(direction, vec3(1e-9 * speed), lessThan(abs(direction), vec3(1e-9 * speed)));
    vec3 a = -origin / direction, b = (u_volume_size - origin) / direction, enters = min(a, b), leaves = max(a, b);
    vec2 span = vec2(max(max(u_march.x, enters.x), max(enters.y, enters.z)), min(min(u_march.y, leaves.x), min(leaves.y, leaves.z)));
#ifdef CLIPPED
    for (int i = 0; i < MAX_CLIP_PLANES; i++) {
        float height = dot(u_clip_planes[i], vec4(origin, 1.0)), slope = dot(u_clip_planes[i].xyz, direction);
        float crossing = -height / (slope < 0.0 ? slope : max(slope, 1e-9 * speed));
        span = slope < 0.0 ? vec2(max(span.x, crossing), span.y) : vec2(span.x, min(span.y, crossing));
    }
#endif
    vec2 whole = span;
    span = vec2(max(span.x, limits.x), min(span.y, limits.y));
    bool hits = span.x < span.y;
    steps = hits ? clamp(ceil((span.y - span.x) * speed / u_march.z - 0.01), 1.0, 5e4) : 0.0;
    first_distance = span.x;
    distance_step = hits ? (span.y - span.x) / steps : 1.0;
    first_cell = hits ? origin + direction * span.x : vec3(0.0);
    cell_step = direction * distance_step;
    return whole;
}

// A software renderer runs neighbouring pixels in step, and both sides of every `if`. So each march
// has one loop that skips bricks, and another that takes this many samples.
const int BATCH = 8;

#ifdef MAXIMUM

int best = -1;
float best_index = 0.0;

void take_samples(float first, float spacing) {
    for (int i = 0; i < BATCH; i++) {
        float index = min(first + floor(float(i) * spacing), steps);
        int entry = entry_of(voxel_at(cell_of(index)));
        best_index = entry > best ? index : best_index;
        best = max(best, entry);
    }
}

// The maximum is drawn only if its distance is within `span`.
vec4 march(vec2 span) {
    // Starting in the highest brick lets most of the others be skipped.
    float beyond;
    vec3 highest = vec3(-2.0, 0.0, 0.0); // its entry, first sample and number of samples
    for (float index = 0.0; index <= steps; index = max(beyond, index + 1.0)) {
        ivec2 range = brick_at(index, beyond);
        float entry = float(max(range.x, range.y));
        highest = entry > highest.x ? vec3(entry, index, beyond - index) : highest;
    }
    take_samples(highest.y, max(highest.z / float(BATCH), 1.0));
    for (float index = 0.0; index <= steps && steps > 0.0 && float(best) < highest.x; index += float(BATCH)) {
        for (bool skips = true; skips;) {
            ivec2 range = brick_at(index, beyond);
            skips = max(range.x, range.y) <= best && index <= steps;
            index = skips ? max(beyond, index + 1.0) : index;
        }
        take_samples(index, 1.0);
    }
    float at = first_distance + distance_step * clamp(best_index, 0.01, steps - 0.01);
    vec4 color = texelFetch(u_colormap, ivec2(max(best, 0), 0), 0);
    return best >= 0 && steps > 0.0 && at >= span.x && at < span.y ? vec4(fogged(color.rgb, best_index), 1.0) * color.a : vec4(0.0);
}

#else

#ifdef LIT
// Lights a boundary, from whichever side the ray meets it.
vec3 lit(vec3 color, vec3 cell) {
    // Differences across the corners of a tetrahedron are central, and take only four samples.
    const vec2 corner = vec2(0.8, -0.8);
    vec3 slope = vec3(0.0);
#define ADD_CORNER(offset) slope += offset * clamp(position_of(voxel_at(cell + offset)), -1e4, 1e4)
    ADD_CORNER(corner.xyy);
    ADD_CORNER(corner.yyx);
    ADD_CORNER(corner.yxy);
    ADD_CORNER(corner.xxx);
    vec3 normal = normalize((slope + 1e-6) * mat3(u_model));
    normal *= dot(slope, cell_step) > 0.0 ? -1.0 : 1.0;
    float diffuse = max(dot(normal, u_lights[0].xyz), 0.0);
    float highlight = pow(max(dot(normal, normalize(u_lights[0].xyz + vec3(0.0, 0.0, 1.001))), 0.0), 32.0);
    return min(color * (0.35 + 0.75 * diffuse) + 0.2 * highlight, 1.0);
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
        vec4 batch = vec4(0.0);
        float batch_index = 0.0;
#ifdef LIT
        // A boundary is where the extinction rises, so noise inside a solid and a cut face are not lit.
        float extinction = step_between(last, last).a, peak = 1e-9, rise = 1e-12, rise_index = 0.0;
#endif
        for (int i = 0; i < BATCH; i++) {
            index += 1.0;
#ifdef NEAREST
            vec3 cell = cell_of(index - 0.5);
#else
            vec3 cell = cell_of(index);
#endif
            int entry = entry_of(voxel_at(cell));
            vec4 texel = step_between(last, entry);
            float absorbed = index <= steps ? light * (1.0 - exp2(-texel.a * step_thickness)) : 0.0;
#ifdef LIT
            // Counting from a surface keeps the ends of batches from showing as lines on it.
            i = batch.a == 0.0 && absorbed > 0.0 ? 0 : i;
            float added = index <= steps ? light * max(texel.a - extinction, 0.0) : 0.0;
            rise += added;
            rise_index += index * added;
            extinction = texel.a;
            peak = max(peak, light * extinction);
#endif
            batch_index += index * absorbed;
            batch += vec4(texel.rgb, 1.0) * absorbed;
            light -= absorbed;
            last = entry;
        }
        if (batch.a > 0.0) {
            float middle = batch_index / batch.a - 0.5;
            vec3 mean = batch.rgb / batch.a;
#ifdef LIT
            mean = mix(mean, lit(mean, cell_of(rise_index / rise - 0.8)), smoothstep(0.1, 0.7, rise / peak));
#endif
            color += fogged(mean, middle) * batch.a;
        }
    }
    return vec4(color, 1.0 - light);
}

#endif

float layer_distance(sampler2D layer) {
    float depth = glisk_unpack_depth(glisk_same_pixel(layer).rgb);
    return depth < 1.0 ? glisk_distance(depth) : 1e30;
}

#ifdef REFINING
uniform sampler2D u_texture0; // the colours of the coarse rays
uniform vec3 u_pixel_to_uv[2]; // the two rows of an affine transform, which has no rotation

// Interpolates the coarse rays. Returns false where that would be visibly wrong.
bool coarse_color(out vec4 color) {
    vec3 pixel = vec3(glisk_pixel(), 1.0);
    vec2 at = vec2(dot(pixel, u_pixel_to_uv[0]), dot(pixel, u_pixel_to_uv[1])) * vec2(textureSize(u_texture0, 0));
    ivec2 own = ivec2(at), toward = ivec2(sign(fract(at) - 0.5));
#define COARSE(x, y) texelFetch(u_texture0, own + toward * ivec2(x, y), 0)
    vec4 center = COARSE(0, 0), along_x = COARSE(1, 0) - center, along_y = COARSE(0, 1) - center;
    vec4 curve_x = along_x + COARSE(-1, 0) - center, curve_y = along_y + COARSE(0, -1) - center;
    vec4 twist = COARSE(1, 1) - center - along_x - along_y;
    // The pixel is a quarter of the way to the next ray along each axis.
    color = center + (along_x + along_y) / 4.0 + twist / 16.0 - (curve_x + curve_y) * (3.0 / 32.0);
    vec4 roughness = max(max(abs(curve_x), abs(curve_y)), max(abs(twist), max(abs(along_x), abs(along_y)) / 4.0));
    return all(lessThan(roughness, vec4(6.0 / 255.0)));
}
#endif

void main() {
    vec2 span = vec2(-1e30, 1e30);
    float opaque = span.y;
#ifdef OCCLUDED
    float depth = glisk_same_pixel(u_depth).r;
    opaque = depth < 1.0 ? glisk_distance(depth) : opaque;
#endif
#ifdef FROM_LAYER
    span.x = layer_distance(glisk_layer0);
#endif
#ifdef TO_LAYER
    span.y = layer_distance(glisk_layer1);
#endif
#ifdef MAXIMUM
    // Each part of a ray has to find the maximum of all of it.
    vec2 whole = place_samples(vec2(span.x < span.y ? -1e30 : 1e30, opaque));
#else
    vec2 whole = place_samples(vec2(span.x, min(span.y, opaque)));
#endif
    if (steps == 0.0) discard;
    vec4 color = vec4(0.0);
#ifdef REFINING
    bool is_known = coarse_color(color) && span.x <= whole.x && min(span.y, opaque) >= whole.y;
    color = is_known ? clamp(color, 0.0, 1.0) : vec4(0.0);
    steps = is_known ? 0.0 : steps;
#endif
    gl_FragColor = glisk_output_color(color + march(span));
}

#endif
