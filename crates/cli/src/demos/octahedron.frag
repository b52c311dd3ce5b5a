// Change this file and save it while the demo runs.

uniform vec3 tint;
uniform float time;

varying vec3 place;
varying vec3 facing;

void main() {
    float light = 0.45 + 0.55 * max(dot(normalize(facing), normalize(vec3(-0.4, 0.6, 0.7))), 0.0);
    float band = smoothstep(0.8, 0.95, sin(24.0 * place.y - 2.0 * time));
    gl_FragColor = vec4(mix(tint, vec3(1.0), 0.6 * band) * light, 1.0);
}
