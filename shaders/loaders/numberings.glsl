// How a view into a convolution's tensors counts its rows, or its k. A number is a place in a run,
// the run's place in a box, and the number of that box. A step in any of these moves the spot evenly.
#include "loaders/geometry.glsl"

struct Numbering {
  uint run;
  uvec3 box;
  uint first_offset, offset_in_run;
  uvec4 offsets;  // For x, y and z in a box, and for a whole box.
  uvec4 first_place, place_in_run, places;
};

Spot along_run(Numbering numbering, Spot spot, uint steps) {
  return Spot(spot.offset + steps * numbering.offset_in_run,
              spot.place + steps * numbering.place_in_run);
}

Spot spot_of(Numbering numbering, uint number) {
  uvec4 at = unravel(number / numbering.run, numbering.box);
  uvec4 offsets = at * numbering.offsets;
  Spot run = Spot(numbering.first_offset + offsets.x + offsets.y + offsets.z + offsets.w,
                  numbering.first_place + at * numbering.places);
  return along_run(numbering, run, number % numbering.run);
}

const uint LINE_STEP = WIDTH * PIXEL_STEP;
const uint PLANE_STEP = HEIGHT * LINE_STEP;

// A run is a line of windows, and a box an image.
Numbering by_window() {
  return Numbering(OUT_W, uvec3(1, OUT_H, OUT_D),
                   0 - PAD_LEFT * PIXEL_STEP - PAD_TOP * LINE_STEP - PAD_FRONT * PLANE_STEP,
                   STRIDE_W * PIXEL_STEP,
                   uvec4(0, STRIDE_H * LINE_STEP, STRIDE_D * PLANE_STEP, IMAGE_STEP),
                   uvec4(0 - PAD_LEFT, 0 - PAD_TOP, 0 - PAD_FRONT, 0), uvec4(STRIDE_W, 0, 0, 0),
                   uvec4(0, STRIDE_H, STRIDE_D, 0));
}

// In these two, a run is a block of channels, and a box the kernel.
Numbering by_term() {
  return Numbering(TAP_DEPTH, KERNEL, 0, CHANNEL_STEP,
                   uvec4(DILATION_W * PIXEL_STEP, DILATION_H * LINE_STEP, DILATION_D * PLANE_STEP,
                         TAP_DEPTH * CHANNEL_STEP),
                   uvec4(0), uvec4(0, 0, 0, 1),
                   uvec4(DILATION_W, DILATION_H, DILATION_D, TAP_DEPTH));
}

Numbering by_weight() {
  return Numbering(TAP_DEPTH, KERNEL, 0, TO_NEXT_CHANNEL,
                   uvec4(TO_NEXT_TAP_W, TO_NEXT_TAP_H, TO_NEXT_TAP_D, TAP_DEPTH * TO_NEXT_CHANNEL),
                   uvec4(0), uvec4(0, 0, 0, 1), uvec4(1, 0, 0, TAP_DEPTH));
}

// Within a group: a run is the filters of a phase, and the box the phases.
Numbering by_filter() {
  return Numbering(PHASE_FILTERS, uvec3(FILTER_PHASES_W, FILTER_PHASES_H, FILTER_PHASES_D),
                   FIRST_WEIGHT, TO_NEXT_FILTER,
                   uvec4(TO_NEXT_PHASE_W, TO_NEXT_PHASE_H, TO_NEXT_PHASE_D, 0), uvec4(0), uvec4(0),
                   uvec4(0));
}

// The index of a weight in its group. `term` is a tap, and in w a channel.
uint weight_index(uint filter_, uvec4 term) {
  return spot_of(by_filter(), filter_).offset + term.x * TO_NEXT_TAP_W + term.y * TO_NEXT_TAP_H +
         term.z * TO_NEXT_TAP_D + term.w * TO_NEXT_CHANNEL;
}

// Runs of neighbouring elements that start so far apart.
Numbering in_runs(uint run, uint apart) {
  return Numbering(run, uvec3(1), 0, 1, uvec4(0, 0, 0, apart), uvec4(0), uvec4(0), uvec4(0));
}
