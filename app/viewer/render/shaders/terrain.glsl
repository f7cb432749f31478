// The ground, or with ROAD one layer of the roads on it.
VARYING vec4 maps;       // xy: in the textures of the cells; zw: in the noise
VARYING vec4 in_shadow;  // w: the haze
VARYING float side;      // above 0 on the walls round the terrain: their light. For a road: half its width
#ifdef ROAD
VARYING vec4 on_road;  // m along a straight piece and across it, its length, and the chainage at its start
#endif

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 its_place_on_road;
uniform vec4 to_map;
uniform float grain;
uniform vec2 uphill;

void main() {
  vec3 from_eye = vertex.xyz - eye.xyz;
  // The height shifts the noise too, which would otherwise be stretched over cliffs.
  maps = vec4(vertex.xy * to_map.xy + to_map.zw, grain * (vertex.xy + 0.65 * vertex.z * uphill));
  in_shadow = vec4((to_shadow * vec4(from_eye, 1.0)).xyz, haze_at(from_eye));
  side = vertex.w;
#ifdef ROAD
  on_road = its_place_on_road;
  // Dams cast shadows, and would stripe a road that lies exactly on them.
  in_shadow.xyz = (to_shadow * vec4(from_eye + vec3(0.0, 0.0, 4.0 * sun.w), 1.0)).xyz;
  // Nearer to the eye by the size of 12 pixels, it stays in front of ground that is drawn coarsely.
  from_eye *= 1.0 - min(12.0 * haze.z, 0.05);
#endif
  gl_Position = projection * vec4(from_eye, 1.0);
}
#else
uniform sampler2D relief_unit;  // sun, sky, steepness, dryness
uniform sampler2D ground_unit;  // the class's colour, and its texture: 0 smooth, 0.5 grown, 1 stony
uniform sampler2D overlay_unit;

vec3 light_on(vec4 relief, float bump) {
  float lit = relief.r * bump;
#ifdef SHADOWS
  lit *= sunshine(in_shadow.xyz);
#endif
  return skylight * (0.55 + 0.6 * relief.g) + sunlight * lit;
}

vec3 under_map(vec3 ground, vec3 light) {
#ifdef OVERLAY
  // A map is lit less, so that its colours can be matched with the legend.
  vec4 overlay = texture(overlay_unit, maps.xy);
  return ground * light * (1.0 - overlay.a) + overlay.rgb * (0.42 + 0.58 * light.g);
#else
  return ground * light;
#endif
}

#ifdef ROAD
uniform int layer;  // the verge, the edge lines, the asphalt, the centre line

void main() {
  vec2 from_axis = vec2(on_road.x - clamp(on_road.x, 0.0, on_road.z), on_road.y);
  float offset = length(from_axis);
  vec2 outwards = from_axis.x == 0.0 ? vec2(0.0, 1.0) : from_axis / offset;
  float pixel = length(vec2(dot(dFdx(on_road.xy), outwards), dot(dFdy(on_road.xy), outwards)));
  // Far away the lines are wider than in life, so that they can be seen.
  float line = min(max(0.15, 0.8 * pixel), 0.16 * side);
  float reach[4] = float[](side + line, side, side - line, 0.55 * line);
  float cover = clamp((reach[layer] - offset) / pixel + 0.5, 0.0, min(1.0, 2.0 * reach[layer] / pixel));
  // Dashes and gaps of 6 m, on a road that is wide enough for two lanes.
  if (layer == 3 && (fract((on_road.w + on_road.x) / 12.0) > 0.5 || side < 2.0)) cover = 0.0;

  vec3 light = light_on(texture(relief_unit, maps.xy), 1.0);
  // A map covers the asphalt but not the lines, so that both can be read.
  vec3 seen = layer == 2 ? under_map(vec3(0.30, 0.30, 0.31), light) : vec3(0.22, 0.22, 0.21) * light;
  if (layer == 1 || layer == 3) seen = vec3(0.62 + 0.3 * light.g);
  colour = vec4(mix(seen, horizon, in_shadow.w), cover);
}
#else
void main() {
  vec4 relief = texture(relief_unit, maps.xy);
  vec3 noise = texture(noise_unit, maps.zw).rgb - 0.5;
  // The noise frays the border between two classes, which would show the steps of the cells.
  vec4 look = texture(ground_unit, maps.xy + 1.6 * noise.rb / vec2(textureSize(ground_unit, 0)));
  float grown = 1.0 - abs(2.0 * look.a - 1.0);
  float stony = max(2.0 * look.a - 1.0, 0.0);
  float dryness = clamp(relief.a + 0.7 * noise.r, 0.0, 1.0) - 0.5;
  vec3 ground = look.rgb * (1.0 + dryness * (grown * vec3(0.46, 0.22, 0.25) + stony * vec3(0.22, 0.18, 0.12)));

  float bare = grown * smoothstep(0.36, 0.46, relief.b + 0.22 * noise.r + 0.16 * (relief.a - 0.5));
  float rock = smoothstep(0.50, 0.58, relief.b + 0.16 * noise.r);
  ground = mix(ground, vec3(0.63, 0.61, 0.54), bare);
  ground = mix(ground, mix(vec3(0.47, 0.47, 0.48), vec3(0.62, 0.60, 0.56), relief.a), rock);
  float rough = 0.1 + 0.3 * grown + 0.8 * max(max(stony, bare), rock);
  ground *= 1.0 + 0.36 * rough * noise.b;
  vec3 seen = under_map(ground, light_on(relief, 1.0 + (0.65 * rough + 0.5 * rock) * noise.g));
  if (side > 0.0) seen = vec3(0.58, 0.52, 0.46) * side;
  colour = vec4(mix(seen, horizon, in_shadow.w), 1.0);
}
#endif
#endif
