// A first attention shader, in f32: one invocation makes one element, by an online softmax.
//   onegpu-bench attention --heads 4 --kv-heads 2 --queries 8 --keys 100 --head-dim 16 --causal
//     --shader examples/shaders/attention.comp
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Q { float q[]; };
layout(binding = 1) readonly buffer K { float k[]; };
layout(binding = 2) readonly buffer V { float v[]; };
layout(binding = 3) writeonly buffer O { float o[]; };
layout(binding = 4) readonly buffer Mask { float mask[]; };
layout(binding = 5) readonly buffer Sinks { float sinks[]; };

layout(push_constant) uniform Problem {
  int batch, heads, kv_heads, queries, keys, capacity, head_dim, value_dim;
  uint axes;  // The field `layout`.
  float scale;
  uint causal;
  int window;
  uint has_mask, has_sinks;
  float softcap, alibi;
} p;

const uint BHSD = 0;
const float HIDDEN = uintBitsToFloat(0xff800000u);  // -Inf

int row_of(int sequence, int head, int heads, int position, int positions) {
  return p.axes == BHSD ? (sequence * heads + head) * positions + position
                        : (sequence * positions + position) * heads + head;
}

float slope_of(int head) {
  int whole = 1 << findMSB(p.heads);
  return exp2(-p.alibi * (head < whole ? head + 1.0 : head - whole + 0.5) / whole);
}

void main() {
  int column = int(gl_GlobalInvocationID.x), query = int(gl_GlobalInvocationID.y);
  int sequence = int(gl_GlobalInvocationID.z) / p.heads;
  int head = int(gl_GlobalInvocationID.z) % p.heads;
  if (column >= p.value_dim || query >= p.queries) return;
  int row = row_of(sequence, head, p.heads, query, p.queries);
  int kv_head = head / (p.heads / p.kv_heads);
  int end = p.causal != 0 ? query + p.keys - p.queries + 1 : p.keys;
  int first = p.window != 0 ? max(0, end - p.window) : 0;

  float maximum = p.has_sinks != 0 ? sinks[head] : HIDDEN;
  float total = maximum == HIDDEN ? 0 : 1;
  float sum = 0;
  for (int key = first; key < end; ++key) {
    int cached = row_of(sequence, kv_head, p.kv_heads, key, p.capacity);
    float score = 0;
    for (int d = 0; d < p.head_dim; ++d) {
      score += q[row * p.head_dim + d] * k[cached * p.head_dim + d];
    }
    score *= p.scale;
    // GLSL's tanh may overflow far from 0.
    if (p.softcap != 0) score = p.softcap * tanh(clamp(score / p.softcap, -10, 10));
    if (p.has_mask != 0) score += slope_of(head) * mask[query * p.keys + key];
    if (score == HIDDEN) continue;
    if (score > maximum) {
      float factor = total == 0 ? 0 : exp(maximum - score);
      total *= factor;
      sum *= factor;
      maximum = score;
    }
    float weight = exp(score - maximum);
    total += weight;
    sum += weight * v[cached * p.value_dim + column];
  }
  o[row * p.value_dim + column] = total == 0 ? 0 : sum / total;
}
