# yaml-language-server: $schema=suite.schema.json
name: sd15-unet
description: The convolutions of one step of Stable Diffusion 1.5's U-Net, for a picture of 512x512.
# 98 layers, on the two latents that guidance needs. Attention and the other matrix products are left
# out. The model enlarges by repeating pixels, so it has no transposed layer.
defaults: {op: conv, batch: 2, dtype: f16, layout: nhwc, kernel: 3, pad: 1, bias: true}
x-64: &at64 {height: 64, width: 64}
x-32: &at32 {height: 32, width: 32}
x-16: &at16 {height: 16, width: 16}
x-8: &at8 {height: 8, width: 8}
cases:
  - {<<: *at64, name: 64px.3x3-4-320, in_channels: 4, out_channels: 320}
  - {<<: *at64, name: 64px.3x3-320-4, in_channels: 320, out_channels: 4}
  - {<<: *at64, name: 64px.3x3-320-320, in_channels: 320, out_channels: 320, count: 2}
  - {<<: *at64, name: 64px.3x3-320-320-add, in_channels: 320, out_channels: 320, residual: true,
     count: 5}
  - {<<: *at64, name: 64px.3x3-320-320-down, in_channels: 320, out_channels: 320, stride: 2}
  - {<<: *at64, name: 64px.3x3-640-320, in_channels: 640, out_channels: 320, count: 2}
  - {<<: *at64, name: 64px.3x3-640-640, in_channels: 640, out_channels: 640}
  - {<<: *at64, name: 64px.3x3-960-320, in_channels: 960, out_channels: 320}
  - {<<: *at64, name: 64px.1x1-320-320, in_channels: 320, out_channels: 320, kernel: 1, pad: 0,
     count: 5}
  - {<<: *at64, name: 64px.1x1-320-320-add, in_channels: 320, out_channels: 320, kernel: 1, pad: 0,
     residual: true, count: 5}
  - {<<: *at64, name: 64px.1x1-640-320, in_channels: 640, out_channels: 320, kernel: 1, pad: 0,
     count: 2}
  - {<<: *at64, name: 64px.1x1-960-320, in_channels: 960, out_channels: 320, kernel: 1, pad: 0}

  - {<<: *at32, name: 32px.3x3-320-640, in_channels: 320, out_channels: 640}
  - {<<: *at32, name: 32px.3x3-640-640, in_channels: 640, out_channels: 640}
  - {<<: *at32, name: 32px.3x3-640-640-add, in_channels: 640, out_channels: 640, residual: true,
     count: 5}
  - {<<: *at32, name: 32px.3x3-640-640-down, in_channels: 640, out_channels: 640, stride: 2}
  - {<<: *at32, name: 32px.3x3-960-640, in_channels: 960, out_channels: 640}
  - {<<: *at32, name: 32px.3x3-1280-640, in_channels: 1280, out_channels: 640}
  - {<<: *at32, name: 32px.3x3-1280-1280, in_channels: 1280, out_channels: 1280}
  - {<<: *at32, name: 32px.3x3-1920-640, in_channels: 1920, out_channels: 640}
  - {<<: *at32, name: 32px.1x1-320-640, in_channels: 320, out_channels: 640, kernel: 1, pad: 0}
  - {<<: *at32, name: 32px.1x1-640-640, in_channels: 640, out_channels: 640, kernel: 1, pad: 0,
     count: 5}
  - {<<: *at32, name: 32px.1x1-640-640-add, in_channels: 640, out_channels: 640, kernel: 1, pad: 0,
     residual: true, count: 5}
  - {<<: *at32, name: 32px.1x1-960-640, in_channels: 960, out_channels: 640, kernel: 1, pad: 0}
  - {<<: *at32, name: 32px.1x1-1280-640, in_channels: 1280, out_channels: 640, kernel: 1, pad: 0}
  - {<<: *at32, name: 32px.1x1-1920-640, in_channels: 1920, out_channels: 640, kernel: 1, pad: 0}

  - {<<: *at16, name: 16px.3x3-640-1280, in_channels: 640, out_channels: 1280}
  - {<<: *at16, name: 16px.3x3-1280-1280, in_channels: 1280, out_channels: 1280, count: 2}
  - {<<: *at16, name: 16px.3x3-1280-1280-add, in_channels: 1280, out_channels: 1280,
     residual: true, count: 5}
  - {<<: *at16, name: 16px.3x3-1280-1280-down, in_channels: 1280, out_channels: 1280, stride: 2}
  - {<<: *at16, name: 16px.3x3-1920-1280, in_channels: 1920, out_channels: 1280}
  - {<<: *at16, name: 16px.3x3-2560-1280, in_channels: 2560, out_channels: 1280, count: 2}
  - {<<: *at16, name: 16px.1x1-640-1280, in_channels: 640, out_channels: 1280, kernel: 1, pad: 0}
  - {<<: *at16, name: 16px.1x1-1280-1280, in_channels: 1280, out_channels: 1280, kernel: 1, pad: 0,
     count: 5}
  - {<<: *at16, name: 16px.1x1-1280-1280-add, in_channels: 1280, out_channels: 1280, kernel: 1,
     pad: 0, residual: true, count: 5}
  - {<<: *at16, name: 16px.1x1-1920-1280, in_channels: 1920, out_channels: 1280, kernel: 1, pad: 0}
  - {<<: *at16, name: 16px.1x1-2560-1280, in_channels: 2560, out_channels: 1280, kernel: 1, pad: 0,
     count: 2}

  - {<<: *at8, name: 8px.3x3-1280-1280, in_channels: 1280, out_channels: 1280, count: 4}
  - {<<: *at8, name: 8px.3x3-1280-1280-add, in_channels: 1280, out_channels: 1280, residual: true,
     count: 7}
  - {<<: *at8, name: 8px.3x3-2560-1280, in_channels: 2560, out_channels: 1280, count: 3}
  - {<<: *at8, name: 8px.1x1-1280-1280, in_channels: 1280, out_channels: 1280, kernel: 1, pad: 0}
  - {<<: *at8, name: 8px.1x1-1280-1280-add, in_channels: 1280, out_channels: 1280, kernel: 1,
     pad: 0, residual: true}
  - {<<: *at8, name: 8px.1x1-2560-1280, in_channels: 2560, out_channels: 1280, kernel: 1, pad: 0,
     count: 3}
