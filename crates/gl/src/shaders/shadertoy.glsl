// Goes before an effect that is written for Shadertoy, where y is up.

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

// Stands for gl_FragCoord.
vec4 glisk_toy_coord;

#define GLISK_FLIP(uv) vec2(uv.x, 1.0 - uv.y)
vec4 glisk_toy_texture(sampler2D map, vec2 uv) { return GLISK_SAMPLE(map, GLISK_FLIP(uv)); }
vec4 glisk_toy_texture(sampler2D map, vec2 uv, float bias) { return GLISK_SAMPLE(map, GLISK_FLIP(uv), bias); }
#if __VERSION__ >= 130
vec4 glisk_toy_texture_lod(sampler2D map, vec2 uv, float lod) { return textureLod(map, GLISK_FLIP(uv), lod); }
vec4 glisk_toy_texel(sampler2D map, ivec2 at, int lod) {
    return texelFetch(map, ivec2(at.x, textureSize(map, lod).y - 1 - at.y), lod);
}
#define textureLod glisk_toy_texture_lod
#define texelFetch glisk_toy_texel
#endif
#define texture glisk_toy_texture
