package shaper.cli.datapath;

import shaper.core.engine.FlowReport;
import shaper.core.rule.Direction;

/** A flow, and where it was seen. */
public record DeviceFlow(String dev, Direction direction, FlowReport flow) {}
