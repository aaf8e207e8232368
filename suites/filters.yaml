# yaml-language-server: $schema=suite.schema.json
name: filters
description: Image filters on an 8K frame, which no cache holds.
defaults: {op: filter, width: 7680, height: 4320, pixel: [rgba8, r32f]}
cases:
  - {name: gaussian, radius: [1, 2, 4, 8, 16, 64]}
  - {name: deterministic, radius: [1, 8], mode: deterministic}
  - {name: box, kind: box, radius: 2}
  - {name: custom, kind: custom, radius: [1, 2]}
  - {name: ragged, width: 7679, radius: [1, 8]}
  - {name: variants, radius: [1, 2, 8], variant: all}
