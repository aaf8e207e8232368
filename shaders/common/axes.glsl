// Places in a box of up to three axes, as (x, y, z). x changes fastest.

// The place of that number, and in w how many whole boxes come before it.
uvec4 unravel(uint number, uvec3 size) {
  uint line = number / size.x;
  uint plane = line / size.y;
  return uvec4(number % size.x, line % size.y, plane % size.z, plane / size.z);
}

uint ravel(uvec3 place, uvec3 size) { return (place.z * size.y + place.y) * size.x + place.x; }

// A call keeps this out of the specialization constants, whose vectors SPIRV-Tools folds wrongly.
uvec3 last_of(uvec3 size) { return size - 1; }
