// Constants 0 to 7, which every pass has: its workgroup, and how it rounds.
CONSTANT(0, THREADS, 128)
CONSTANT(1, EXACT_F16, 0)       // The device's own f16 conversions can be trusted.
CONSTANT(2, DEVICE_NARROWS, 0)  // They round the outputs too, and pick the bits of a NaN.
CONSTANT(3, UNFUSED, 0)         // Each product is rounded before it is added.
