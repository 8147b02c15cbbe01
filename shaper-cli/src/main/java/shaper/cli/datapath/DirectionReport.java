package shaper.cli.datapath;

import shaper.core.engine.EngineCounters;

/**
 * One direction of an attached interface.
 *
 * @param bypassedPackets those that a rule may have matched, which passed unshaped because the heartbeat was late
 * @param overloadDrops packets lost on the way to the daemon, because it was too far behind
 * @param busyFraction how much of about the last second its packet loop spent working, from 0 to 1
 */
public record DirectionReport(EngineCounters engine, long bypassedPackets, long overloadDrops, double busyFraction) {}
