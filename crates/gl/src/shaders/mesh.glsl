// Triangle meshes, lit or not.

#if defined(COLOR_MAP) || defined(EMISSION_MAP) || defined(NORMAL_MAP) || defined(OCCLUSION_MAP) || defined(METAL_MAP)
#define MAPPED
#endif

varying vec3 v_position;
varying vec3 v_normal;
varying vec4 v_tangent;
varying vec4 v_uvs;
varying vec2 v_value;
#if defined(COLORS) || defined(VERTEX_LIT)
varying vec4 v_color; // linear if lit; unlit colours interpolate as given
#else
FLAT varying vec4 v_color;
#endif

vec3 towards_eye() {
#ifdef PERSPECTIVE
    return unit(-v_position);
#else
    return vec3(0.0, 0.0, 1.0);
#endif
}

#ifdef GLISK_VERTEX

attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
attribute vec2 a_uv;
attribute vec2 a_second_uv;
attribute vec4 a_tangent;

// An instance is sixteen floats: its origin, three axes and colour.
#if defined(INSTANCED)
attribute vec4 a_instance0;
attribute vec4 a_instance1;
attribute vec4 a_instance2;
attribute vec4 a_instance3;
#define INSTANCE mat4(a_instance0, a_instance1, a_instance2, a_instance3)
#elif defined(COPIED)
attribute float a_copy;
uniform mat4 u_instances[COPIES];
#define INSTANCE u_instances[int(a_copy)]
#else
uniform mat4 u_instances[1];
#define INSTANCE u_instances[0]
#endif

uniform mat4 u_projection;

#if PULLS > 0
attribute vec4 a_joints;
attribute vec4 a_weights;
uniform vec4 u_joints[3 * JOINTS]; // the rows of each one's matrix

void bend(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    vec4 x = vec4(0.0), y = x, z = x;
    for (int i = 0; i < PULLS; i++) {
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
    vec3 position = a_position, normal = a_normal, tangent = a_tangent.xyz;
#if PULLS > 0
    bend(position, normal, tangent);
#endif
    mat4 instance = INSTANCE;
    mat3 axes = mat3(instance[0].w, instance[1], instance[2]);
#ifdef HALF_CUBE
    // Each axis is mirrored as needed to turn its face towards the eye.
    mat3 small = axes / widest(axes), faces = cofactors(small);
    v_position = instance[0].xyz;
    vec3 sides = 2.0 * step(0.0, towards_eye() * faces) - 1.0;
    sides *= dot(small[0], faces[0]) < 0.0 ? -1.0 : 1.0;
    position *= sides;
    normal *= sides;
#endif
    v_position = instance[0].xyz + axes * position;
    gl_Position = u_projection * vec4(v_position, 1.0);
    v_color = instance[3];
    v_uvs = vec4(a_uv, a_second_uv);
    v_normal = vec3(0.0);
    v_tangent = vec4(0.0);
    v_value = vec2(0.0);
#ifdef COLORS
    vec4 own = a_color;
#else
    vec4 own = vec4(1.0);
#endif
#if LIGHTS > 0
    v_color.rgb = to_linear(v_color.rgb);
#ifdef COLORS
    own.rgb = to_linear(own.rgb);
#endif
    axes /= widest(axes);
    mat3 upright = cofactors(axes);
    float handed = dot(axes[0], upright[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = unit(upright * normal) * handed;
    v_tangent = vec4(unit(axes * tangent), a_tangent.w * handed);
#endif
    v_color *= own;
#ifdef LIT_HERE
#ifdef TWO_SIDED
    v_normal *= dot(v_normal, towards_eye()) < 0.0 ? -1.0 : 1.0;
#endif
    v_color.rgb = shade(Surface(v_position, v_normal, towards_eye(), v_color.rgb, u_emission, u_finish, 1.0));
#endif
#ifdef VALUES
    v_value = ramp_place();
#endif
}

#else

uniform sampler2D u_texture0;
uniform sampler2D u_texture1;
uniform sampler2D u_texture2;
uniform sampler2D u_texture3;
uniform sampler2D u_texture4;
uniform vec3 u_strengths; // the normal map's, the occlusion map's, and the mask's cut-off

#ifdef MAPPED
uniform vec4 u_maps[15]; // for each: the rows that give u and v; their offsets, and 1 if premultiplied

vec4 read(sampler2D map, vec4 u, vec4 v, vec4 more) {
    vec4 texel = texture2D(map, vec2(dot(u, v_uvs), dot(v, v_uvs)) + more.xy);
    return vec4(texel.rgb / mix(1.0, max(texel.a, 1e-3), more.z), texel.a);
}
#define READ(map, i) read(map, u_maps[3 * i], u_maps[3 * i + 1], u_maps[3 * i + 2])
#endif

vec4 as_working(vec4 color) {
#if LIGHTS > 0
    color.rgb = to_linear(color.rgb);
#endif
    return color;
}

#ifdef LIT_HERE
vec3 lit(vec3 color) {
    vec3 to_eye = towards_eye(), normal = unit(v_normal);
    float side = 1.0;
#ifdef TWO_SIDED
    // Where a file's winding contradicts its normals, the normal that faces the eye is the right one.
    side = gl_FrontFacing ? 1.0 : -1.0;
    side = side * dot(normal, to_eye) < -0.4 ? -side : side;
#endif
#ifdef NORMAL_MAP
    vec3 tilt = (READ(u_texture2, 2).xyz * 2.0 - 1.0) * vec3(u_strengths.xx, 1.0);
    vec3 tangent = unit(v_tangent.xyz - normal * dot(normal, v_tangent.xyz));
    normal = unit(mat3(tangent, cross(normal, tangent) * sign(v_tangent.w), normal) * tilt);
#endif
    Surface surface = Surface(v_position, normal * side, to_eye, color, u_emission, u_finish, 1.0);
#ifdef EMISSION_MAP
    surface.emission *= to_linear(READ(u_texture1, 1).rgb);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, READ(u_texture3, 3).r, u_strengths.y);
#endif
#ifdef METAL_MAP
    surface.finish.xy *= READ(u_texture4, 4).bg;
#endif
    return shade(surface);
}
#endif

void main() {
    vec4 color = v_color;
#ifdef COLOR_MAP
    color *= as_working(READ(u_texture0, 0));
#endif
#ifdef VALUES
    color *= as_working(ramp_color(v_value));
#endif
#ifdef LIT_HERE
    color.rgb = lit(color.rgb);
#endif
#ifdef MASK
    if (color.a < u_strengths.z) discard;
#endif
#ifdef SOLID
    color.a = 1.0;
#endif
    gl_FragColor = glisk_finish(vec4(color.rgb, 1.0) * color.a);
}

#endif
