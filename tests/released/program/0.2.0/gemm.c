/* Multiplies two 2x2 matrices, and prints 19, 22, 43, 50.
 * cc gemm.c $(pkg-config --cflags --libs onegpu) */
#include <onegpu/onegpu.h>
#include <stdio.h>
#include <stdlib.h>

static void check(onegpu_status status) {
  if (status == ONEGPU_OK) return;
  fprintf(stderr, "%s\n", onegpu_message());
  exit(1);
}

int main(void) {
  float values[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  onegpu_operand operands[3] = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
  const onegpu_gemm problem = {.struct_size = sizeof problem, .m = 2, .n = 2, .k = 2, .alpha = 1};
  onegpu_device* device;
  onegpu_call* call;
  onegpu_commands* commands;

  check(onegpu_open(ONEGPU_BEST_DEVICE, &device));
  check(onegpu_compile_gemm(device, &problem, NULL, &call));
  for (int i = 0; i < 3; ++i) {
    check(onegpu_allocate(device, sizeof values[i], &operands[i].buffer));
    check(onegpu_write(operands[i].buffer, 0, values[i], sizeof values[i]));
  }

  check(onegpu_new_commands(device, &commands));
  check(onegpu_record(commands, call, operands, 3));
  check(onegpu_submit(commands));
  check(onegpu_wait(commands));

  float* const c = values[2];
  check(onegpu_read(operands[2].buffer, 0, c, sizeof values[2]));
  printf("%g, %g, %g, %g\n", c[0], c[1], c[2], c[3]);

  onegpu_release_commands(commands);
  onegpu_release_call(call);
  for (int i = 0; i < 3; ++i) onegpu_release_buffer(operands[i].buffer);
  onegpu_release_device(device);
}
