# Example alerts for `shaper daemon --metrics`. Add this file to rule_files in prometheus.yml.
groups:
  - name: shaper
    rules:
      - alert: ShaperDown
        expr: up{job="shaper"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "shaper on {{ $labels.instance }} doesn't answer, so its traffic may be unlimited."

      - alert: ShaperNotAttached
        expr: shaper_interface_attached == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Nothing is limited on {{ $labels.dev }}. 'shaper status' says why."

      - alert: ShaperBypassed
        expr: increase(shaper_interface_bypassed_packets_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Packets passed {{ $labels.dev }} unshaped while the daemon was stopped or had no CPU."

      - alert: ShaperOverloaded
        expr: rate(shaper_interface_overload_drops_total[5m]) > 1 or shaper_interface_busy_ratio > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The daemon can't keep up with {{ $labels.dev }} ({{ $labels.direction }})."

      - alert: ShaperFlowTableFull
        expr: increase(shaper_interface_overflow_packets_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "New flows on {{ $labels.dev }} share a bucket. Raise --max-flows."

      - alert: ShaperRuleIdle
        expr: sum without (direction) (increase(shaper_rule_packets_total[1d])) == 0
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "Rule {{ $labels.rule }} has matched nothing for a day. Check it with 'shaper explain'."

      - alert: ShaperRuleSaturated
        expr: >
          rate(shaper_rule_bytes_total[15m])
          > ignoring (scope) 0.95 * shaper_rule_limit_bytes_per_second{scope="total"}
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Rule {{ $labels.rule }} has been at its total for an hour ({{ $labels.direction }})."
