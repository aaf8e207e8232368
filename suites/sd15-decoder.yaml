# yaml-language-server: $schema=suite.schema.json
name: sd15-decoder
description: The convolutions of Stable Diffusion 1.5's decoder, from a latent to 512x512 pixels.
# 36 layers. Its one attention block is left out.
defaults: {op: conv, dtype: f16, layout: nhwc, kernel: 3, pad: 1, bias: true}
x-64: &at64 {height: 64, width: 64}
x-128: &at128 {height: 128, width: 128}
x-256: &at256 {height: 256, width: 256}
x-512: &at512 {height: 512, width: 512}
cases:
  - {<<: *at64, name: 64px.3x3-4-512, in_channels: 4, out_channels: 512}
  - {<<: *at64, name: 64px.3x3-512-512, in_channels: 512, out_channels: 512, count: 5}
  - {<<: *at64, name: 64px.3x3-512-512-add, in_channels: 512, out_channels: 512, residual: true,
     count: 5}
  - {<<: *at64, name: 64px.1x1-4-4, in_channels: 4, out_channels: 4, kernel: 1, pad: 0}

  - {<<: *at128, name: 128px.3x3-512-512, in_channels: 512, out_channels: 512, count: 4}
  - {<<: *at128, name: 128px.3x3-512-512-add, in_channels: 512, out_channels: 512, residual: true,
     count: 3}

  - {<<: *at256, name: 256px.3x3-256-256, in_channels: 256, out_channels: 256, count: 2}
  - {<<: *at256, name: 256px.3x3-256-256-add, in_channels: 256, out_channels: 256, residual: true,
     count: 3}
  - {<<: *at256, name: 256px.3x3-512-256, in_channels: 512, out_channels: 256}
  - {<<: *at256, name: 256px.3x3-512-512, in_channels: 512, out_channels: 512}
  - {<<: *at256, name: 256px.1x1-512-256, in_channels: 512, out_channels: 256, kernel: 1, pad: 0}

  - {<<: *at512, name: 512px.3x3-128-3, in_channels: 128, out_channels: 3}
  - {<<: *at512, name: 512px.3x3-128-128, in_channels: 128, out_channels: 128, count: 2}
  - {<<: *at512, name: 512px.3x3-128-128-add, in_channels: 128, out_channels: 128, residual: true,
     count: 3}
  - {<<: *at512, name: 512px.3x3-256-128, in_channels: 256, out_channels: 128}
  - {<<: *at512, name: 512px.3x3-256-256, in_channels: 256, out_channels: 256}
  - {<<: *at512, name: 512px.1x1-256-128, in_channels: 256, out_channels: 128, kernel: 1, pad: 0}
