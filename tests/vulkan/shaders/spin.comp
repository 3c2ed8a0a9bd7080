// Waits until the host sets the flag, and writes down what it last saw.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) coherent volatile buffer Flag { uint flag; };

void main() {
  uint seen = 0;
  while (seen == 0) seen = flag;
  words[0] = seen;
}
