// Triangle meshes, lit or unlit. Positions and normals are in view space.

#if defined(BASE_COLOR_MAP) || defined(EMISSION_MAP) || defined(NORMAL_MAP) || defined(OCCLUSION_MAP) || defined(METALLIC_ROUGHNESS_MAP) || defined(TRANSMISSION_MAP)
#define HAS_MAPS
#endif

varying vec3 v_position;
varying vec3 v_normal;
varying vec4 v_tangent;
varying vec4 v_uvs;
varying vec2 v_value;
#if defined(COLORS) || defined(VERTEX_LIT)
varying vec4 v_color; // linear if each pixel is to be lit, and otherwise sRGB
#else
FLAT varying vec4 v_color;
#endif

vec3 towards_eye() {
#ifdef PERSPECTIVE
    return safe_normalize(-v_position);
#else
    return vec3(0.0, 0.0, 1.0);
#endif
}

#ifdef GLISK_VERTEX

#ifndef HEIGHT_MAP
attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec2 a_uv;
attribute vec2 a_second_uv;
attribute vec4 a_tangent;
#endif

// An instance is sixteen floats: its origin, three axes and colour.
#if defined(INSTANCED)
attribute vec4 a_instance0;
attribute vec4 a_instance1;
attribute vec4 a_instance2;
attribute vec4 a_instance3;
#ifdef ARRAYS
uniform mat4 u_instances[1]; // what the instances share: see `InstanceArray`

mat4 array_instance() {
    mat4 instance = u_instances[0];
#ifdef OWN_AXES
    instance = mat4(a_instance0, a_instance1, a_instance2, instance[3]);
#else
    instance[0].xyz = a_instance0.xyz;
#endif
#ifdef OWN_COLORS
    instance[3] *= a_instance3;
#endif
    return instance;
}
#define INSTANCE array_instance()
#else
#define INSTANCE mat4(a_instance0, a_instance1, a_instance2, a_instance3)
#endif
#elif defined(PSEUDO_INSTANCED)
attribute float a_copy;
uniform mat4 u_instances[COPIES];
#define INSTANCE u_instances[int(a_copy)]
#else
uniform mat4 u_instances[1];
#define INSTANCE u_instances[0]
#endif

uniform mat4 u_projection; // from view space to clip space, with the viewport and any jitter

#if INFLUENCES > 0
attribute vec4 a_joints;
attribute vec4 a_weights;
uniform vec4 u_joints[3 * JOINTS]; // three rows of each joint's matrix

// Linear blend skinning.
void skin(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    vec4 x = vec4(0.0), y = x, z = x;
    for (int i = 0; i < INFLUENCES; i++) {
        int first = int(3.0 * a_joints[i] + 0.5);
        x += a_weights[i] * u_joints[first];
        y += a_weights[i] * u_joints[first + 1];
        z += a_weights[i] * u_joints[first + 2];
    }
    mat3 rows = mat3(x.xyz, y.xyz, z.xyz);
    position = position * rows + vec3(x.w, y.w, z.w);
    normal = normal * cofactors(rows);
    tangent = tangent * rows;
}
#endif

void main() {
#ifdef HEIGHT_MAP
    vec3 position, normal;
    vec4 tangent, uvs = vec4(0.0);
    height_map_vertex(position, normal, tangent, uvs.xy);
#else
    vec3 position = a_position, normal = a_normal;
    vec4 tangent = a_tangent, uvs = vec4(a_uv, a_second_uv);
#endif
#if INFLUENCES > 0
    skin(position, normal, tangent.xyz);
#endif
    mat4 instance = INSTANCE;
    mat3 axes = mat3(instance[0].w, instance[1], instance[2]);
#ifdef HALF_CUBE
    // Only three faces are drawn. Mirror each axis as needed so that its face points at the eye.
    mat3 scaled_axes = axes / max_component(axes), face_normals = cofactors(scaled_axes);
    v_position = instance[0].xyz;
    vec3 sides = 2.0 * step(0.0, towards_eye() * face_normals) - 1.0;
    sides *= dot(scaled_axes[0], face_normals[0]) < 0.0 ? -1.0 : 1.0;
    position *= sides;
    normal *= sides;
#endif
    v_position = instance[0].xyz + axes * position;
    gl_Position = u_projection * vec4(v_position, 1.0);
#ifdef HEIGHT_MAP
    if (!is_finite(a_height)) gl_Position = hole_position;
#endif
#ifdef ARRAYS
    // Nothing has left out the instances that are not finite.
    float magnitude = dot(abs(instance[0]) + abs(instance[1]) + abs(instance[2]), vec4(1.0));
    if (!is_finite(magnitude) || magnitude > 1e18) gl_Position = glisk_culled;
#endif
    v_color = instance[3];
#ifdef GLISK_IDS
    v_id = v_color.xy;
#endif
    v_uvs = uvs;
    v_normal = vec3(0.0);
    v_tangent = vec4(0.0);
    v_value = vec2(0.0);
#ifdef COLORS
    vec4 vertex_color = a_color;
#else
    vec4 vertex_color = vec4(1.0);
#endif
#if LIGHTS > 0
    v_color.rgb = to_linear(v_color.rgb);
#ifdef COLORS
    vertex_color.rgb = to_linear(vertex_color.rgb);
#endif
    axes /= max_component(axes);
    mat3 normal_matrix = cofactors(axes);
    float handedness = dot(axes[0], normal_matrix[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = safe_normalize(normal_matrix * normal) * handedness;
    v_tangent = vec4(safe_normalize(axes * tangent.xyz), tangent.w * handedness);
#endif
    v_color *= vertex_color;
#ifdef LIT_IN_THIS_STAGE
#ifdef TWO_SIDED
    v_normal *= dot(v_normal, towards_eye()) < 0.0 ? -1.0 : 1.0;
#endif
    v_color.rgb = shade(ShadingPoint(v_position, v_normal, towards_eye(), v_color.rgb, u_emission, u_material, 1.0)).rgb;
#endif
#ifdef VALUES
    v_value = colormap_coord();
#endif
}

#else

uniform sampler2D u_texture0;
uniform sampler2D u_texture1;
uniform sampler2D u_texture2;
uniform sampler2D u_texture3;
uniform sampler2D u_texture4;
uniform sampler2D u_texture5;
uniform vec3 u_map_params; // the normal map's scale; the occlusion strength; the alpha cut-off

#ifdef HAS_MAPS
uniform vec4 u_map_transforms[3 * MAPS]; // three vectors a map: see `MapTransform`

#define MAP_UV(i) (vec2(dot(u_map_transforms[3 * i], v_uvs), dot(u_map_transforms[3 * i + 1], v_uvs)) + u_map_transforms[3 * i + 2].xy)

vec4 sample_map(sampler2D map, vec2 uv, float premultiplied) {
    vec4 texel = texture2D(map, uv);
    return vec4(texel.rgb / mix(1.0, max(texel.a, 1e-3), premultiplied), texel.a);
}
#define SAMPLE_MAP(map, i) sample_map(map, MAP_UV(i), u_map_transforms[3 * i + 2].z)

// Mipmaps average the alpha of thin things to below the cut-off, so that they vanish when small.
// Testing one texel keeps the share that they cover.
float unfiltered_alpha() {
#if __VERSION__ < 130
    return texture2D(u_texture0, MAP_UV(BASE_COLOR_SLOT), -16.0).a;
#else
    return textureLod(u_texture0, MAP_UV(BASE_COLOR_SLOT), 0.0).a;
#endif
}
#endif

// Lit colours are multiplied in linear light, and unlit ones in sRGB.
vec4 to_working_space(vec4 color) {
#if LIGHTS > 0
    color.rgb = to_linear(color.rgb);
#endif
    return color;
}

#ifdef LIT_IN_THIS_STAGE
vec4 lit_color(vec3 color) {
    vec3 to_eye = towards_eye(), normal = safe_normalize(v_normal);
    float side = 1.0;
#ifdef TWO_SIDED
    // Some files' winding contradicts their normals. Then use the normal that faces the eye. The
    // margin spares interpolated normals near a silhouette, which face slightly away.
    side = gl_FrontFacing ? 1.0 : -1.0;
    side = side * dot(normal, to_eye) < -0.4 ? -side : side;
#endif
#ifdef NORMAL_MAP
    vec3 tangent_normal = (SAMPLE_MAP(u_texture2, NORMAL_SLOT).xyz * 2.0 - 1.0) * vec3(u_map_params.xx, 1.0);
    vec3 tangent = safe_normalize(v_tangent.xyz - normal * dot(normal, v_tangent.xyz));
    normal = safe_normalize(mat3(tangent, cross(normal, tangent) * sign(v_tangent.w), normal) * tangent_normal);
#endif
    ShadingPoint point = ShadingPoint(v_position, normal * side, to_eye, color, u_emission, u_material, 1.0);
#ifdef EMISSION_MAP
    point.emission *= to_linear(SAMPLE_MAP(u_texture1, EMISSION_SLOT).rgb);
#endif
#ifdef OCCLUSION_MAP
    point.occlusion = mix(1.0, SAMPLE_MAP(u_texture3, OCCLUSION_SLOT).r, u_map_params.y);
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    point.material.xy *= SAMPLE_MAP(u_texture4, METALLIC_ROUGHNESS_SLOT).bg;
#endif
#ifdef TRANSMISSION_MAP
    point.material.z *= SAMPLE_MAP(u_texture5, TRANSMISSION_SLOT).r;
#endif
    return shade(point);
}
#endif

void main() {
    vec4 color = v_color;
#ifdef BASE_COLOR_MAP
    color *= to_working_space(SAMPLE_MAP(u_texture0, BASE_COLOR_SLOT));
#ifdef ALPHA_MASK
    color.a = v_color.a * unfiltered_alpha();
#endif
#endif
#ifdef VALUES
    color *= to_working_space(colormap_color(v_value));
#endif
#ifdef LIT_IN_THIS_STAGE
    vec4 lit = lit_color(color.rgb);
#else
    vec4 lit = vec4(color.rgb, 1.0);
#endif
    // The two kinds of part overlap a little, so that rounding leaves no gap between them.
#if defined(ALPHA_MASK)
    if (color.a < u_map_params.z) discard;
#elif defined(OPAQUE_PARTS)
    if (color.a < 0.997) discard;
#elif defined(TRANSLUCENT_PARTS)
    if (color.a > 0.998) discard;
#endif
#ifdef OPAQUE
    color.a = 1.0;
#endif
    fragment_distance = -v_position.z;
    gl_FragColor = scene_output(vec4(lit.rgb, lit.a * color.a), gl_FragCoord.z);
}

#endif
