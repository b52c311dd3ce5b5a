// Covers a shape's pixels: with one point sprite, or with the four corners of a quad. A sprite is a
// third cheaper on software renderers, and needs no instancing on ES 2.0.

// Each has one colour, which a vertex shader can look up where it has textures.
#ifdef INSTANCING
#define RAMP_IN_VERTEX
#endif

#ifdef GLISK_VERTEX

#if defined(SPRITE)
#elif defined(INSTANCING)
#define CORNER vec2(float(gl_VertexID & 1), float(gl_VertexID >> 1))
#else
attribute vec2 a_corner;
#define CORNER a_corner
#endif

// Only the part that can show is covered, since desktop GL drops a sprite whose centre is outside.
void cover(vec2 low, vec2 high, float depth) {
    // Whole pixels: those whose centres are inside. Some drivers round a sprite's size.
    low = max(floor(low + 0.5), glisk_bounds.xy);
    high = min(floor(high + 0.5), glisk_bounds.zw);
    vec2 size = high - low;
#ifdef SPRITE
    gl_PointSize = max(size.x, size.y);
    vec2 pixel = 0.5 * (low + high);
#else
    vec2 pixel = mix(low, high, CORNER);
#endif
    gl_Position = min(size.x, size.y) > 0.0 ? glisk_place(pixel, depth) : glisk_nowhere;
}

// A pixel, as `here` counts it.
uniform vec2 u_corner;
vec2 from_corner(vec2 pixel) {
    return pixel - u_corner;
}

// False for NaN and infinity.
bool is_sane(vec3 point) {
    return all(lessThan(abs(point), vec3(1e30)));
}

// The radius at which to draw a disc and the share of its colour to use, so that the ink equals its
// area however small it is. The ramp across the edge adds 1/12 to the square of the radius.
vec2 disc_ink(float radius) {
    float squared = radius * radius;
    return vec2(sqrt(max(squared - 1.0 / 12.0, 0.5)), min(squared / (0.5 + 1.0 / 12.0), 1.0));
}

#else

// The fragment's pixel, counted from the framebuffer's corner. Unlike `glisk_pixel` it seldom reads
// a uniform, which costs a software renderer a tenth of a small shape's time.
vec2 here() {
#ifdef SHRUNK
    return gl_FragCoord.xy * glisk_pixels.xy;
#else
    return gl_FragCoord.xy * vec2(1.0, -1.0);
#endif
}

#endif
