// Writes what corners.vert passed on.
#version 450
layout(location = 0) flat in uint passed;
layout(location = 0) out uint colour;

void main() { colour = passed; }
