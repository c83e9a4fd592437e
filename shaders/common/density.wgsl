// The smallest normal 16-bit float. A block with a live cell gets at least this density, so that it
// does not round to zero.
const MIN_DENSITY = 1.0 / 16384.0;
