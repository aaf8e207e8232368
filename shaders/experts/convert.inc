CONSTANT(72, IN_LANE_ORDER, 0)  // See lane_order.glsl.
