/* What an engine needs, from a C99 program. It prints each expectation that fails. */
#include <onegpu/onegpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == ONEGPU_OK)
#define REFUSED(call, cause) \
  EXPECT((call) == ONEGPU_INVALID_ARGUMENT && strstr(onegpu_message(), cause) != NULL)

static onegpu_device* device;

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  printf("line %d: %s (the last message: %s)\n", line, text, onegpu_message());
  exit(1);
}

static int near(float value, float expected) {
  return value > expected - 1e-3F && value < expected + 1e-3F;
}

static onegpu_operand upload(const char* name, const void* data, size_t bytes) {
  onegpu_operand operand = {.name = name};
  OK(onegpu_allocate(device, bytes, &operand.buffer));
  OK(onegpu_write(operand.buffer, 0, data, bytes));
  return operand;
}

/* Runs it between two timestamps, and reads two values of the last operand. */
static void run(onegpu_call* call, const onegpu_operand* operands, size_t count, float* output) {
  onegpu_commands* commands;
  uint32_t start;
  uint32_t end;
  int32_t finished = 0;
  double microseconds = 0;
  OK(onegpu_new_commands(device, &commands));
  OK(onegpu_timestamp(commands, &start));
  OK(onegpu_record(commands, call, operands, count));
  OK(onegpu_timestamp(commands, &end));
  REFUSED(onegpu_elapsed_us(commands, start, end, &microseconds), "no finished run");
  OK(onegpu_submit(commands));
  OK(onegpu_wait_for(commands, UINT64_MAX, &finished));
  EXPECT(finished);
  OK(onegpu_elapsed_us(commands, start, end, &microseconds));
  EXPECT(microseconds > 0);
  OK(onegpu_read(operands[count - 1].buffer, 0, output, 2 * sizeof(float)));
  onegpu_release_commands(commands);
  onegpu_release_call(call);
  for (size_t i = 0; i < count; ++i) onegpu_release_buffer(operands[i].buffer);
}

static void knows_its_version_and_sizes(void) {
  const onegpu_field conv[] = {
      {.name = "in_channels", .number = 1}, {.name = "out_channels", .number = 1},
      {.name = "height", .number = 9},      {.name = "width", .number = 12},
      {.name = "kernel_h", .number = 3},    {.name = "kernel_w", .number = 3},
      {.name = "stride_h", .number = 2},    {.name = "auto_pad", .word = "same-upper"}};
  uint64_t size[3];
  uint32_t elements;
  uint32_t bytes;
  EXPECT(strcmp(onegpu_version(), EXPECTED_VERSION) == 0);
  OK(onegpu_type_size("q4_k", &elements, &bytes));
  EXPECT(elements == 256 && bytes == 144);
  REFUSED(onegpu_type_size("half", &elements, &bytes), "must be one of f32 f16");
  OK(onegpu_conv_output_size(conv, COUNT(conv), size));
  EXPECT(size[0] == 1 && size[1] == 5 && size[2] == 12);
}

static void lists_the_open_device(void) {
  onegpu_device_list* list;
  size_t count;
  const onegpu_device_info* opened;
  const onegpu_device_info* listed;
  OK(onegpu_describe(device, &opened));
  OK(onegpu_list_devices(&list, &count));
  OK(onegpu_listed_device(list, (size_t)opened->index, &listed));
  EXPECT(listed->name[0] != '\0' && strcmp(listed->name, opened->name) == 0);
  EXPECT(listed->driver[0] != '\0' && listed->unusable_reason[0] == '\0');
  EXPECT(strlen(listed->uuid) == 32 && listed->memory_bytes > 0 && listed->has_timestamps);
  REFUSED(onegpu_listed_device(list, count, &listed), "but the list has");
  onegpu_release_device_list(list);
}

static void routes_rows_to_experts(void) {
  const float slope = 0.5F;
  const onegpu_field fields[] = {
      {.name = "m", .number = 1},
      {.name = "n", .number = 1},
      {.name = "k", .number = 2},
      {.name = "experts", .number = 3},
      {.name = "experts_used", .number = 2},
      {.name = "activation", .word = "leaky-relu", .values = &slope, .count = 1}};
  const int32_t ids[] = {2, 0};
  const float a[] = {1, 10};
  const float b[] = {-1, -2, 3, 4, 5, 6};
  float c[2] = {0};
  const onegpu_operand operands[] = {upload("ids", ids, sizeof ids), upload("a", a, sizeof a),
                                     upload("b", b, sizeof b), upload("c", c, sizeof c)};
  onegpu_call* call;
  OK(onegpu_compile(device, "gemm", fields, COUNT(fields), NULL, &call));
  run(call, operands, COUNT(operands), c);
  EXPECT(near(c[0], 65) && near(c[1], -10.5F));
}

static void attends_causally(void) {
  const onegpu_field fields[] = {{.name = "heads", .number = 1},
                                 {.name = "queries", .number = 2},
                                 {.name = "keys", .number = 2},
                                 {.name = "head_dim", .number = 1},
                                 {.name = "causal", .number = 1}};
  const float equal[] = {1, 1};
  const float v[] = {2, 6};
  float o[2] = {0};
  const onegpu_operand operands[] = {upload("q", equal, sizeof equal),
                                     upload("k", equal, sizeof equal), upload("v", v, sizeof v),
                                     upload("o", o, sizeof o)};
  onegpu_call* call;
  OK(onegpu_compile(device, "attention", fields, COUNT(fields), NULL, &call));
  run(call, operands, COUNT(operands), o);
  EXPECT(near(o[0], 2) && near(o[1], 4));
}

static const char* variant_of(const onegpu_options* options, onegpu_call** call) {
  onegpu_gemm problem = ONEGPU_GEMM_INIT;
  const char* variant;
  problem.m = problem.n = problem.k = 8;
  OK(onegpu_compile_gemm(device, &problem, options, call));
  OK(onegpu_variant(*call, &variant));
  return variant;
}

/* c_interface_test.cpp has files that change the choice. */
static void avoids_variants_and_loads_files(void) {
  onegpu_options options = ONEGPU_OPTIONS_INIT;
  onegpu_call* calls[2];
  size_t winners = 1;
  const char* const usual = variant_of(NULL, &calls[0]);
  options.avoided = &usual;
  options.avoided_count = 1;
  EXPECT(strcmp(variant_of(&options, &calls[1]), usual) != 0);
  onegpu_release_call(calls[0]);
  onegpu_release_call(calls[1]);

  OK(onegpu_load_profile(device, RELEASED "/profile.json"));
  OK(onegpu_load_tuning(device, RELEASED "/tuning.json", &winners));
  REFUSED(onegpu_load_profile(device, RELEASED "/tuning.json"), "is not a profile");
}

int main(void) {
  knows_its_version_and_sizes();
  OK(onegpu_open(ONEGPU_BEST_DEVICE, &device));
  lists_the_open_device();
  routes_rows_to_experts();
  attends_causally();
  avoids_variants_and_loads_files();
  onegpu_release_device(device);
  return 0;
}
