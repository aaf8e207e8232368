# yaml-language-server: $schema=suite.schema.json
name: resnet50
description: ResNet-50 v1.5 inference on 32 images of 224x224, batch norm folded into the bias.
# 53 convolutions and the classifier: 4.09 G multiply-adds an image. Pooling is left out.
defaults: {op: conv, batch: 32, bias: true}
cases:
  - {name: stem, in_channels: 3, height: 224, width: 224, out_channels: 64, kernel: 7, stride: 2,
     pad: 3, activation: relu}

  - {name: stage1.shortcut, in_channels: 64, height: 56, width: 56, out_channels: 256, kernel: 1}
  - {name: stage1.first-reduce, in_channels: 64, height: 56, width: 56, out_channels: 64, kernel: 1,
     activation: relu}
  - {name: stage1.reduce, in_channels: 256, height: 56, width: 56, out_channels: 64, kernel: 1,
     activation: relu, count: 2}
  - {name: stage1.3x3, in_channels: 64, height: 56, width: 56, out_channels: 64, kernel: 3, pad: 1,
     activation: relu, count: 3}
  - {name: stage1.expand, in_channels: 64, height: 56, width: 56, out_channels: 256, kernel: 1,
     residual: true, activation: relu, count: 3}

  - {name: stage2.shortcut, in_channels: 256, height: 56, width: 56, out_channels: 512, kernel: 1,
     stride: 2}
  - {name: stage2.first-reduce, in_channels: 256, height: 56, width: 56, out_channels: 128,
     kernel: 1, activation: relu}
  - {name: stage2.first-3x3, in_channels: 128, height: 56, width: 56, out_channels: 128, kernel: 3,
     stride: 2, pad: 1, activation: relu}
  - {name: stage2.reduce, in_channels: 512, height: 28, width: 28, out_channels: 128, kernel: 1,
     activation: relu, count: 3}
  - {name: stage2.3x3, in_channels: 128, height: 28, width: 28, out_channels: 128, kernel: 3,
     pad: 1, activation: relu, count: 3}
  - {name: stage2.expand, in_channels: 128, height: 28, width: 28, out_channels: 512, kernel: 1,
     residual: true, activation: relu, count: 4}

  - {name: stage3.shortcut, in_channels: 512, height: 28, width: 28, out_channels: 1024, kernel: 1,
     stride: 2}
  - {name: stage3.first-reduce, in_channels: 512, height: 28, width: 28, out_channels: 256,
     kernel: 1, activation: relu}
  - {name: stage3.first-3x3, in_channels: 256, height: 28, width: 28, out_channels: 256, kernel: 3,
     stride: 2, pad: 1, activation: relu}
  - {name: stage3.reduce, in_channels: 1024, height: 14, width: 14, out_channels: 256, kernel: 1,
     activation: relu, count: 5}
  - {name: stage3.3x3, in_channels: 256, height: 14, width: 14, out_channels: 256, kernel: 3,
     pad: 1, activation: relu, count: 5}
  - {name: stage3.expand, in_channels: 256, height: 14, width: 14, out_channels: 1024, kernel: 1,
     residual: true, activation: relu, count: 6}

  - {name: stage4.shortcut, in_channels: 1024, height: 14, width: 14, out_channels: 2048, kernel: 1,
     stride: 2}
  - {name: stage4.first-reduce, in_channels: 1024, height: 14, width: 14, out_channels: 512,
     kernel: 1, activation: relu}
  - {name: stage4.first-3x3, in_channels: 512, height: 14, width: 14, out_channels: 512, kernel: 3,
     stride: 2, pad: 1, activation: relu}
  - {name: stage4.reduce, in_channels: 2048, height: 7, width: 7, out_channels: 512, kernel: 1,
     activation: relu, count: 2}
  - {name: stage4.3x3, in_channels: 512, height: 7, width: 7, out_channels: 512, kernel: 3, pad: 1,
     activation: relu, count: 2}
  - {name: stage4.expand, in_channels: 512, height: 7, width: 7, out_channels: 2048, kernel: 1,
     residual: true, activation: relu, count: 3}

  # As a convolution, so that --batch applies to it too.
  - {name: classifier, in_channels: 2048, height: 1, width: 1, out_channels: 1000, kernel: 1}
