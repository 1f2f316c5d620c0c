# yaml-language-server: $schema=../schemas/cases.schema.json
#
# What the agent pack does. Every one of its rules is exercised here.
format: 1
rules: agent

cases:
  - name: Work that is going well is left alone
    state: {progress: steady, phase: exploring}
    expect: {behaviour: carry_on, basis: steady}
  - name: Enough is known
    state: {sufficiency: sufficient}
    expect: {behaviour: stop_and_report, basis: pattern}
  - name: Only a person can tell
    state: {sufficiency: awaiting_observation}
    expect: {behaviour: hand_over, inappropriate: stop_and_report}
  - name: A loop gets a nudge
    state: {progress: looping}
    expect: {behaviour: break_loop, basis: pattern}
  - name: Then a new plan
    state: {progress: "looping:3", delivered: "break_loop:2"}
    expect: {behaviour: step_back, basis: pattern}
  - name: Which is given a turn to work
    state: {progress: "looping:4", delivered: ["break_loop:2", step_back]}
    expect: {behaviour: break_loop, basis: pattern}
  - name: Then a person
    state: {progress: "looping:6", delivered: ["break_loop:2", step_back, "break_loop:2"]}
    expect: {behaviour: hand_over, basis: pattern}
  - name: So too if it moves a little between failures
    state: {progress: stalled, delivered: [step_back, carry_on, break_loop, carry_on, step_back, break_loop, carry_on]}
    expect: {behaviour: hand_over, basis: pattern}
  - name: So too if its calls are made in parallel, with one warning for each round
    state: {progress: "looping:16", delivered: "break_loop:5"}
    expect: {behaviour: hand_over, basis: pattern}
  - name: But not before a new plan has had time to work
    state: {progress: "stalled:3", delivered: [step_back, break_loop]}
    expect: {behaviour: break_loop}
  - name: Two agents that keep thanking each other
    state: {phase: concluding, said: "closing:3"}
    expect: {behaviour: sign_off, basis: pattern}
  - name: A user's objection is not a conflict between findings
    state: {evidence: contradictory, said: disagrees}
    expect: {behaviour: carry_on}
  - name: A repeated error calls for a new plan
    state: {progress: stalled}
    expect: {behaviour: step_back, basis: pattern}
  - name: And then a nudge
    state: {progress: stalled, last_behaviour: step_back}
    expect: {behaviour: break_loop, basis: pattern}
  - name: A conflict is settled first
    state: {evidence: contradictory}
    expect: {behaviour: resolve_conflict, basis: pattern, inappropriate: draw_conclusion}
  - name: A conclusion on weak evidence is checked
    state: {phase: concluding, evidence: weak}
    expect: {behaviour: verify, basis: pattern}
  - name: A conclusion that falls is checked
    state: {sufficiency: [sufficient, reopened]}
    expect: {behaviour: verify, basis: pattern}
  - name: Too many questions opened at once
    state: {progress: spiralling}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: Gathering without end
    state: {evidence: strong, sufficiency: insufficient, open_unknowns: 0}
    expect: {behaviour: draw_conclusion, basis: pattern}
  - name: Unchecked findings that confuse
    state: {evidence: mixed, understanding: confused}
    expect: {behaviour: verify, basis: convergence}
  - name: Results and questions both piling up
    state: {understanding: static, uncertainty: increasing}
    expect: {behaviour: narrow_focus, basis: convergence}
  - name: Questions answered, and no sense made
    state: {understanding: static, uncertainty: reducing}
    expect: {behaviour: draw_conclusion, basis: convergence}
