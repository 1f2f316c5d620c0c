format: 1
rules: rules-1.yaml
cases:
  - name: Stuck and paying
    state: {tier: paid, spend: 150, phase: "exploring:2", progress: "stalled,looping"}
    expect: {behaviour: escalate, companion: listen, basis: pattern, matched: [stuck, loop], pressed_for: ask}
  - name: Asked enough
    state: {phase: focusing, evidence: weak, delivered: "ask:2"}
    strategy: {name: weighted, temperature: 0.5, seed: 1}
    expect: {inappropriate: ask, available: ask, stable: listen, not: {behaviour: ask}}
  - name: A stated contradiction
    conversation:
      goal: Refund?
      turns:
        - findings: [{id: a}, {id: b}]
        - contradictions: [{id: c, between: [a, b]}]
    expect:
      - {turn: 1, phase: orienting}
      - {evidence: contradictory, sufficiency: insufficient}
