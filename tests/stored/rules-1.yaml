# Every key of format 1. It extends nothing, so what it means can never shift.
format: 1
name: support-desk
description: A made-up desk.
convergence: {min_dimensions: 2, min_certainty: 0.3}
thresholds:
  phase: {min_score: 0.3, min_lead: 0.1, text_trust: 0.8, window: 5, established: 2, switch_lead: 0.1, min_stay: 1}
  progress: {window: 5, stalled_turns: 2, loop_turns: 2, fast_resolution: 1.5, widening: 5}
  evidence: {window: 5, min_findings: 3, diverse_sources: 3, firm_share: 0.6}
  understanding: {window: 5, insights: 3, unconnected_facts: 5, confusions: 3}
  uncertainty: {window: 5, shift: 2, deep: 3}
  conversation: {window: 5, repetition: 0.8, broad_areas: 4, narrow_turns: 5, many_questions: 4, long_prompt: 200}
facts: {tier: [free, paid], urgent: boolean, spend: integer}
behaviours:
  listen: {guidance: Listen., stable: true}
  ask: {guidance: Ask., phases: [exploring, focusing], min_dimensions: 1}
  escalate:
    guidance: Offer a specialist.
    say: ['Shall I bring in a specialist for "{about}"?', Shall I bring in a specialist?]
    about: [unknown, contradiction]
    requires: {tier: paid}
    cooldown: 2
tie_order: [escalate]
rules:
  - {id: weak, when: {evidence: [weak, mixed]}, supports: ask, because: Little is checked.}
  - id: stuck
    when:
      progress: {is: [stalled, looping], for_turns: 2}
      any: [{urgent: true}, {spend: {at_least: 100, at_most: 900}}]
      not: {phase: {was: orienting}}
    presses: escalate
    companion: listen
    weight: 2.5
  - {id: loop, when: {progress: looping}, presses: ask, single_signal: true}
  - id: enough
    when:
      all: [{delivered: {behaviour: ask, at_least: 2, within_turns: 3}}, {last_behaviour: ask}]
    forbids: ask
  - {id: retired, when: always, presses: listen, weight: 99}
disable: [retired]
