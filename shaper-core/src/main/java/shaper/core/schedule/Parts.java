package shaper.core.schedule;

import shaper.core.bucket.EngineClock;
import shaper.core.flow.FlowTracker;
import shaper.core.packet.Datagrams;

/** What arrivals, departures and rule changes all work on. */
record Parts(
        EngineClock clock, FlowTracker tracker, Datagrams datagrams, Backlog backlog, Turns turns, Outlet outlet) {}
