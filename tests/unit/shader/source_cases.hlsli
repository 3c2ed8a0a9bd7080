// Each function of the library stands on one line, for source_test.cpp to find.

struct Light {
  float2 colour;
  float range;
};

float faded(float amount) {
  float root = sqrt(amount);
  return root + cos(amount);
}

float shine(Light light) {
  return frac(faded(light.range)) * light.colour.y;
}

float lit(float2 given : GIVEN) : SV_Target {
  Light light;
  light.colour = given.yx * given.x + 3;
  light.range = log2(given.y);
  return shine(light) + light.colour.x;
}
