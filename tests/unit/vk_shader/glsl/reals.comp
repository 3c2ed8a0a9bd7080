#version 460
layout(binding = 0) buffer Results { float results[]; };
layout(binding = 1) buffer Given { float x, y, z, nan; };
uint count = 0;
void put(float value) { results[count++] = value; }
void put(vec3 value) { put(value.x), put(value.y), put(value.z); }
void put(bool value) { put(float(value)); }

void main() {
  put(mod(y, x)), put(atan(x, y)), put(atan(y, y)), put(pow(z, x)), put(exp(x)), put(log(z));
  put(asinh(y)), put(acosh(z)), put(atanh(x)), put(sign(y)), put(degrees(x));
  put(mix(y, z, x)), put(smoothstep(y, z, x)), put(step(x, y)), put(clamp(z, y, x));
  float whole;
  put(modf(y, whole)), put(whole);
  int exponent;
  put(frexp(y, exponent)), put(float(exponent)), put(ldexp(z, exponent - 9));
  put(nan < x), put(nan != x), put(isnan(nan)), put(isinf(x / (z - 3)));
  const vec3 v = vec3(x, y, z), up = vec3(0, z - 2, 0);
  put(length(v)), put(cross(v, up)), put(reflect(v, up)), put(refract(vec3(0.6, -0.8, 0), up, x));
  const mat3x2 wide = mat3x2(x, y, z, 1, 2, 4);
  put((wide * v).y), put(v.xy * wide), put((transpose(wide) * wide)[2]);
  const mat3 square = mat3(v, 0, 2, 1, 1, 0, 4);
  put(determinant(square)), put(inverse(square) * vec3(1, 0, 4));
  put(float((double(x) + 1e-12lf - double(x)) * 1e12lf));
}
