/* The kernels from C, on a device of the library's own or on a caller's. Link libonegpu.so, which
 * pkg-config calls onegpu. docs/embedding.md has the rules and an example.
 *
 * A struct with a struct_size can grow. Start from its initialiser, such as ONEGPU_GEMM_INIT, then
 * set what you need: zero or NULL is the default of every field but alpha and a filter's radius.
 * Names, such as "f16" or "relu", are those of the command line. */
#ifndef ONEGPU_ONEGPU_H
#define ONEGPU_ONEGPU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum onegpu_status {
  ONEGPU_OK = 0,
  ONEGPU_INVALID_ARGUMENT = 1, /* Wrong on every device. */
  ONEGPU_UNSUPPORTED = 2,      /* Valid, but beyond this device or this release. */
  ONEGPU_NO_DEVICE = 3,
  ONEGPU_OUT_OF_MEMORY = 4,
  ONEGPU_DEVICE_LOST = 5,
  ONEGPU_ERROR = 6
} onegpu_status;

/* Why this thread's last failed call failed. It lasts until the next one fails. */
const char* onegpu_message(void);

/* Of the library that is loaded, as in "1.2.3". */
const char* onegpu_version(void);

/* So many `elements` of a type, such as "f16" or "q4_k", are stored together in so many `bytes`. */
onegpu_status onegpu_type_size(const char* type, uint32_t* elements, uint32_t* bytes);

/* Handles. Each has a function that releases it, which also takes NULL. They may be released in
 * any order, but those of a caller's device before its VkDevice. */
typedef struct onegpu_device onegpu_device;
typedef struct onegpu_device_list onegpu_device_list;
typedef struct onegpu_buffer onegpu_buffer;
typedef struct onegpu_call onegpu_call;
typedef struct onegpu_commands onegpu_commands;
typedef struct onegpu_requirements onegpu_requirements;

void onegpu_release_device(onegpu_device* device);
void onegpu_release_device_list(onegpu_device_list* list);
void onegpu_release_buffer(onegpu_buffer* buffer);
void onegpu_release_call(onegpu_call* call);
void onegpu_release_commands(onegpu_commands* commands);
void onegpu_release_requirements(onegpu_requirements* requirements);

/* What devices there are. The library owns this struct, which lasts as long as the handle that gave
 * it. No text is NULL, and one that the driver does not give is empty. */

typedef struct onegpu_device_info {
  int index; /* For onegpu_open. It means nothing for an adopted device. */
  const char* name;
  const char* type; /* discrete, integrated, virtual, cpu or other */
  const char *driver, *api_version;
  const char *uuid, *pci_address;
  const char* unusable_reason; /* Empty if the device can be opened. */
  uint32_t vendor_id, device_id;
  uint64_t memory_bytes, max_buffer_bytes;
  int32_t has_matrix_units, has_timestamps;
} onegpu_device_info;

/* Every device of every driver, the unusable ones too. */
onegpu_status onegpu_list_devices(onegpu_device_list** list, size_t* count);
onegpu_status onegpu_listed_device(const onegpu_device_list* list, size_t index,
                                   const onegpu_device_info** info);
/* One that was opened or adopted. */
onegpu_status onegpu_describe(const onegpu_device* device, const onegpu_device_info** info);

/* A device of the library's own. It and all that it made are for one thread at a time. */

#define ONEGPU_BEST_DEVICE (-1)
onegpu_status onegpu_open(int index, onegpu_device** device);
onegpu_status onegpu_allocate(onegpu_device* device, uint64_t bytes, onegpu_buffer** buffer);
/* These two wait for all work submitted before them. */
onegpu_status onegpu_write(onegpu_buffer* buffer, uint64_t offset, const void* data, size_t bytes);
onegpu_status onegpu_read(onegpu_buffer* buffer, uint64_t offset, void* data, size_t bytes);
onegpu_status onegpu_new_commands(onegpu_device* device, onegpu_commands** commands);
/* It returns at once. After onegpu_wait the commands can be submitted again. */
onegpu_status onegpu_submit(onegpu_commands* commands);
onegpu_status onegpu_wait(onegpu_commands* commands);
/* As onegpu_wait, but `finished` is 0 if the work still runs after so long. 0 only asks. */
onegpu_status onegpu_wait_for(onegpu_commands* commands, uint64_t nanoseconds, int32_t* finished);
/* Marks the moment when all that was recorded before it has finished. */
onegpu_status onegpu_timestamp(onegpu_commands* commands, uint32_t* mark);
/* The device's time between two marks, in the last run that was waited for. */
onegpu_status onegpu_elapsed_us(onegpu_commands* commands, uint32_t from, uint32_t to,
                                double* microseconds);

/* A caller's device. Several threads may compile and record at once, each with its own commands. */

typedef struct onegpu_vulkan {
  size_t struct_size;
  void (*get_instance_proc_addr)(void); /* PFN_vkGetInstanceProcAddr */
  void* instance;                       /* VkInstance */
  void* physical_device;                /* VkPhysicalDevice */
  /* onegpu_find_requirements needs none of the rest. */
  void* device;             /* VkDevice */
  const void* created_with; /* The VkDeviceCreateInfo that made it. */
  uint64_t pipeline_cache;  /* VkPipelineCache, or 0 */
} onegpu_vulkan;
#define ONEGPU_VULKAN_INIT \
  { .struct_size = sizeof(onegpu_vulkan) }

/* What to enable in vkCreateDevice: `features` is a VkPhysicalDeviceFeatures2 for its pNext.
 * All of it lasts as long as `requirements`. */
onegpu_status onegpu_find_requirements(const onegpu_vulkan* vulkan,
                                       onegpu_requirements** requirements, void** features,
                                       const char* const** extensions, uint32_t* extension_count);
onegpu_status onegpu_adopt(const onegpu_vulkan* vulkan, onegpu_device** device);
onegpu_status onegpu_wrap_buffer(onegpu_device* device, uint64_t vk_buffer, uint64_t bytes,
                                 onegpu_buffer** buffer);
onegpu_status onegpu_wrap_commands(onegpu_device* device, void* vk_command_buffer,
                                   onegpu_commands** commands);

/* Either kind of device. These read a file of `onegpu-bench calibrate`, `survey` or `tune`, and
 * hold for what is compiled after them. No other thread may compile meanwhile. Paths are UTF-8. */

onegpu_status onegpu_load_profile(onegpu_device* device, const char* path);
/* `winners` may be NULL. It gets how many the file has for this device and driver. */
onegpu_status onegpu_load_tuning(onegpu_device* device, const char* path, size_t* winners);

/* Problems. Sizes, leading dimensions and strides count elements. */

/* Any operation's problem is a list of these, with the names and defaults of the C++ struct.
 * Attention and routed experts are given in this way alone. */
typedef struct onegpu_field {
  const char* name;
  double number;       /* A size, a real number, or 1 to switch something on. */
  const char* word;    /* A choice, such as "f16", or an activation. */
  const float* values; /* A filter's weights, or an activation's first constants. */
  size_t count;        /* Of the values. */
} onegpu_field;

/* The depth, height and width of a convolution's y. The depth of a 2-D one is 1. */
onegpu_status onegpu_conv_output_size(const onegpu_field* fields, size_t count, uint64_t size[3]);

/* These three operations also have a struct. */

typedef struct onegpu_gemm {
  size_t struct_size;
  uint64_t m, n, k, batch;
  const char *dtype_a, *dtype_b, *dtype_c; /* f32; B has A's type unless it is given. */
  int32_t trans_a, trans_b;
  float alpha, beta; /* With an alpha of 0, A and B are not read, so C or a bias must be. */
  uint64_t lda, ldb, ldc, stride_a, stride_b, stride_c;
  int32_t shared_a, shared_b; /* One matrix serves the whole batch. */
  int32_t bias, scales;
  const char* activation;
  const float* activation_constants; /* Two. Without them, ONNX's defaults. */
  const char *narrow_to, *accumulate;
} onegpu_gemm;
#define ONEGPU_GEMM_INIT \
  { .struct_size = sizeof(onegpu_gemm), .alpha = 1 }

typedef struct onegpu_conv {
  size_t struct_size;
  uint64_t batch, in_channels, height, width, out_channels, kernel_h, kernel_w;
  uint64_t stride_h, stride_w, dilation_h, dilation_w, groups;
  uint64_t pad_top, pad_left, pad_bottom, pad_right;
  const char *dtype_x, *dtype_w, *dtype_y; /* f32; w and y have x's type unless they are given. */
  int32_t bias, residual;
  const char* activation;
  const float* activation_constants;
  const char *narrow_to, *accumulate;
  const char *layout,
      *direction; /* nchw, forward. The other fields describe the forward problem. */
  int32_t transposed;
  uint64_t output_pad_h, output_pad_w, output_pad_d;
  uint64_t depth; /* 0 is a 2-D problem. */
  uint64_t kernel_d, stride_d, dilation_d, pad_front, pad_back;
} onegpu_conv;
#define ONEGPU_CONV_INIT \
  { .struct_size = sizeof(onegpu_conv) }

typedef struct onegpu_filter {
  size_t struct_size;
  uint64_t width, height, pitch;
  const char *pixel, *kind, *border; /* rgba8, gaussian, clamp */
  uint64_t radius;                   /* 0 is 0: the pixel alone. */
  uint64_t kernel_h, kernel_w;       /* Of custom weights. */
  const float* weights;              /* kernel_h * kernel_w, row by row. */
  float sigma;
  int32_t keep_alpha;
} onegpu_filter;
#define ONEGPU_FILTER_INIT \
  { .struct_size = sizeof(onegpu_filter), .radius = 1 }

typedef struct onegpu_options {
  size_t struct_size;
  const char *mode, *variant;
  int32_t no_matrix_units;
  int32_t prepared;           /* B or the weights are constant: see onegpu_prepare. */
  uint64_t max_scratch_bytes; /* 0 sets no limit. */
  const char* const* avoided; /* Variants that are passed over unless they are forced. */
  size_t avoided_count;
  /* A field, such as "m", that ranges from `least`, or 1, to its value in the problem. */
  const char* varying;
  uint64_t least;
  int32_t no_known_answers; /* Trust the matrix units without checking them. */
  int32_t portable;         /* Only kernels written in GLSL. */
} onegpu_options;
#define ONEGPU_OPTIONS_INIT \
  { .struct_size = sizeof(onegpu_options) }

/* Plan once and record often. `options` may be NULL. */

onegpu_status onegpu_compile(onegpu_device* device, const char* operation,
                             const onegpu_field* fields, size_t count,
                             const onegpu_options* options, onegpu_call** call);
onegpu_status onegpu_compile_gemm(onegpu_device* device, const onegpu_gemm* problem,
                                  const onegpu_options* options, onegpu_call** call);
onegpu_status onegpu_compile_conv(onegpu_device* device, const onegpu_conv* problem,
                                  const onegpu_options* options, onegpu_call** call);
onegpu_status onegpu_compile_filter(onegpu_device* device, const onegpu_filter* problem,
                                    const onegpu_options* options, onegpu_call** call);

/* These texts last as long as the call. The note says what was passed over and why, or is empty. */
onegpu_status onegpu_variant(const onegpu_call* call, const char** variant);
onegpu_status onegpu_note(const onegpu_call* call, const char** note);
/* What the operand of that name, or "scratch", needs from its offset on; 0 if it is not used.
 * A wrapped buffer of 8-bit or 16-bit elements must also end on a multiple of 16 bytes. */
onegpu_status onegpu_operand_bytes(const onegpu_call* call, const char* name, uint64_t* bytes);

typedef struct onegpu_operand {
  const char* name; /* As "a", "bias" or "prepared"; or "scratch", which an own device can spare. */
  onegpu_buffer* buffer;
  uint64_t offset; /* In bytes, a multiple of 16. */
} onegpu_operand;

/* If one of these fails, it has recorded nothing. */
onegpu_status onegpu_record(onegpu_commands* commands, const onegpu_call* call,
                            const onegpu_operand* operands, size_t count);
/* With that value of the options' varying field. onegpu_record takes the largest. */
onegpu_status onegpu_record_at(onegpu_commands* commands, const onegpu_call* call, uint64_t size,
                               const onegpu_operand* operands, size_t count);
/* Reads B or the weights and writes the operand "prepared", which onegpu_record then reads. */
onegpu_status onegpu_prepare(onegpu_commands* commands, const onegpu_call* call,
                             const onegpu_operand* operands, size_t count);

#ifdef __cplusplus
}
#endif

#endif
