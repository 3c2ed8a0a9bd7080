// As add.comp, through addresses.
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 16) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Arguments { Words words; Words source; uint value; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  words.at[at] = words.at[at] * 3 + source.at[at] + value;
}
