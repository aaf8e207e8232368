// The keys of a JSON report, listed once for the writer and the reader.
// key(name, member) may be absent from a file, key.required() may not, and key.derived() is only
// written. A new key also goes into reports/report.schema.json.
#pragma once

#include <concepts>
#include <span>
#include <type_traits>

#include "report/model_totals.hpp"
#include "report/report.hpp"

namespace onegpu::app {

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void list_keys(auto& key, Is<ToolRecord> auto& tool) {
  key("name", tool.name);
  key("version", tool.version);
  key("commit", tool.commit);
  key("limitation", tool.limitation);
}

void list_keys(auto& key, Is<DeviceRecord> auto& device) {
  key("name", device.name);
  key("type", device.type);
  key("driver", device.driver);
  key("api_version", device.api_version);
  key("vendor_id", device.vendor_id);
  key("device_id", device.device_id);
  key("limits", device.limits);
  key("matrix_shapes", device.matrix_shapes);
  key("peaks", device.peaks);
}

void list_keys(auto& key, Is<Shard> auto& shard) {
  key.required("index", shard.index);
  key.required("count", shard.count);
  key("run_cases", shard.run_cases);
  key("run_digest", shard.run_digest);
}

void list_keys(auto& key, Is<Verification> auto& verification) {
  key("method", verification.method);
  key("max_error", verification.max_error);
  key("max_error_over_bound", verification.max_error_over_bound);
  key("mismatches", verification.mismatches);
  key("digest", verification.digest);
  key("input_digest", verification.input_digest);
  key("repeatable", verification.repeatable);
  key("max_scaled_error", verification.max_scaled_error);
  key("detectable_error", verification.detectable_error);
  key("passes", verification.passes);
  key("checked", verification.checked);
  key("checksums", verification.checksums);
  key("flushed", verification.flushed);
  key("flushes_f16_subnormals", verification.flushes_f16_subnormals);
  key("runs", verification.runs);
  key("distinct_outputs", verification.distinct_outputs);
  key("patterns", verification.patterns);
  key("blind_spots", verification.blind_spots);
  key("shrunk_command", verification.shrunk_command);
  key("sanitized", verification.sanitized);
  key("not_followed", verification.not_followed);
}

void list_keys(auto& key, Is<Timing> auto& timing) {
  key("method", timing.method);
  key("cache", timing.cache);
  key.required("median_us", timing.median_us);
  key("spread", timing.spread);
  key("calls_per_sample", timing.calls_per_sample);
  key("relative_clock", timing.relative_clock);
  key("cold_us", timing.cold_us);
  key("cold_method", timing.cold_method);
  key("prepare_us", timing.prepare_us);
  key("samples_us", timing.samples_us);
}

void list_keys(auto& key, Is<Limit> auto& limit) {
  key.required("peak", limit.peak);
  key.required("share", limit.share);
}

void list_keys(auto& key, Is<Guest> auto& guest) {
  key.required("name", guest.name);
  key("hash", guest.hash);
  key("registers", guest.registers);
  key("spilled_bytes", guest.spilled_bytes);
}

void list_keys(auto& key, Is<LayerUse> auto& use) {
  key("name", use.name);
  key("suite", use.suite);
  key("tags", use.tags);
  key("role", use.role);
  key("count", use.count);
  key("recorded_share", use.recorded_share);
  key("stored_share", use.stored_share);
}

void list_keys(auto& key, Is<Result> auto& result) {
  key.required("id", result.id);
  key("name", result.name);
  key("suite", result.suite);
  key("tags", result.tags);
  key("op", result.op);
  key("mode", result.mode);
  key("problem", result.problem);
  key("matrix_units", result.matrix_units);
  key("portable", result.portable);
  key("prepared", result.prepared);
  key("variant", result.variant);
  key("variant_forced", result.variant_forced);
  key("tuned", result.tuned);
  key("seed", result.seed);
  key("fresh_seed", result.fresh_seed);
  key("fill", result.fill);
  key("count", result.count);
  key("threshold", result.threshold);
  key("role", result.role);
  key("recorded_us", result.recorded_us);
  key("recorded_share", result.recorded_share);
  key("stored_share", result.stored_share);
  key("uses", result.uses);
  key.required("status", result.status);
  key("message", result.message);
  key("command", result.command);
  key("flops", result.flops);
  key("bytes", result.bytes);
  key("held_bytes", result.held_bytes);
  key("scratch_bytes", result.scratch_bytes);
  key("verification", result.verification);
  key("timing", result.timing);
  key("limit", result.limit);
  key("guest", result.guest);
  key("timed_without", result.timed_without);
  key("validation_messages", result.validation_messages);
  key("provenance", result.provenance);
  if (has_speed(result)) {
    key.derived("gflops", giga_rate(result.flops, result));
    key.derived("gbps", giga_rate(result.bytes, result));
  }
}

void list_keys(auto& key, Is<Report> auto& report) {
  key("tool", report.tool);
  key("device", report.device);
  key("started", report.started);
  key("arguments", report.arguments);
  key("tags", report.tags);
  key("tuning", report.tuning);
  key("stored_profile", report.stored_profile);
  key("notes", report.notes);
  key("shard", report.shard);
  key("complete", report.complete);
  key.required("results", report.results);
}

// Totals are only written: a reader works them out from the results.

void list_keys(auto& key, const RoleShare& role) {
  key("name", role.name);
  key("time_us", role.time_us);
  key("share", role.share);
}

void list_keys(auto& key, const LeftOut& layer) {
  key("name", layer.name);
  key("count", layer.count);
}

void list_keys(auto& key, const ModelMemory& memory) {
  key("weight_bytes", memory.weight_bytes);
  key("cache_bytes", memory.cache_bytes);
  key("fits", memory.fits);
}

void list_keys(auto& key, const ModelTotal& total) {
  key("label", total.model.label());
  key("suite", total.model.suite);
  key("tags", total.model.tags);
  key("guest", total.model.layers.front().result->guest);
  key("time_us", total.time_us);
  key("calls", total.calls);
  key("cache", total.cold_method ? "cold" : "hot");
  key("cold_method", total.cold_method);
  key("tokens_per_second", total.tokens_per_second);
  key("covered_share", total.covered_share);
  key("roles", std::span(total.roles));
  key("memory", total.memory);
  key("left_out", std::span(total.left_out));
  key("partial", total.partial);
}

}  // namespace onegpu::app
