// Lines and triangles of plain colour, or with PATHS the rocks' paths up to now.
VARYING vec4 tint;   // for a path: its age, its energy or speed, and whether it is chosen
uniform vec4 scale;  // the time now, the top of the ramp, whether it is energy, the chosen id

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 values;  // a colour, or a path's time, energy, speed and id
uniform float depth_bias;             // moves vertices towards the eye, so that coarse ground hides no line

void main() {
#ifdef PATHS
  tint = vec4(scale.x - values.x, scale.z > 0.0 ? values.y : values.z, float(values.w == scale.w), 0.0);
#else
  tint = values;
#endif
  gl_Position = projection * vec4((position - eye.xyz) * (1.0 - depth_bias), 1.0);
}
#elif defined(PATHS)
uniform vec3 colours[MOST_CLASSES];  // of the map's classes, or else the five of the ramp
uniform float limits[MOST_CLASSES];  // the upper one of each class
uniform int classes;                 // 0 for the ramp
uniform bool is_casing;

vec3 colour_of(float value) {
  if (classes > 0) {
    int index = 0;
    while (index < classes - 1 && value > limits[index]) ++index;
    return colours[index];
  }
  float share = scale.z > 0.0 ? 1.0 + log(max(value, 1e-30) / scale.y) / log(1000.0) : value / scale.y;
  float place = 3.9999 * clamp(share, 0.0, 1.0);
  return mix(colours[int(place)], colours[int(place) + 1], fract(place));
}

void main() {
  if (tint.x < 0.0) discard;
  colour = vec4(tint.z > 0.5 ? vec3(0.0, 0.95, 1.0) : colour_of(tint.y), 1.0);
  if (is_casing) colour = vec4(0.15, 0.08, 0.2, 0.45);
}
#else
void main() {
  colour = tint;
}
#endif
