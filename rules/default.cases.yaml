# yaml-language-server: $schema=../schemas/cases.schema.json
#
# What the default pack does. Every one of its rules is exercised here.
format: 1
rules: default

cases:
  # Patterns
  - name: A stall at the start
    state: {phase: orienting, progress: stalled}
    expect: {behaviour: clarify, basis: pattern}
  - name: Scattered exploration
    state: {phase: exploring, conversation: too_broad}
    expect: {behaviour: observe_pattern, basis: pattern}
  - name: Narrowing past a blind spot
    state: {phase: focusing, uncertainty: asymmetric}
    expect: {behaviour: expose_uncertainty, basis: pattern}
  - name: Findings that hold up
    state: {phase: deepening, evidence: strong}
    expect: {behaviour: validate, basis: pattern}
  - name: Findings that conflict under scrutiny
    state: {phase: deepening, evidence: contradictory}
    expect: {behaviour: challenge_assumption, basis: pattern, inappropriate: validate}
  - name: Conflict in several areas
    state: {evidence: contradictory, contested_areas: 2}
    expect: {behaviour: challenge_assumption, basis: pattern, companion: clarify}
  - name: A conflict that is being talked past
    state: {evidence: "contradictory:2"}
    expect: {behaviour: expose_uncertainty, basis: pattern}
  - name: Coming together
    state: {phase: synthesising, uncertainty: reducing}
    expect: {behaviour: summarise, basis: pattern}
  - name: Strong and settling
    state: {evidence: strong, understanding: consolidating}
    expect: {behaviour: communicate_confidence, basis: pattern}
  - name: Overloaded and confused
    state: {conversation: overloaded, understanding: confused}
    expect: {behaviour: pause, basis: pattern, companion: acknowledge}
  - name: Overloaded
    state: {conversation: overloaded}
    expect: {behaviour: pause, inappropriate: [challenge_assumption, connect]}
  - name: Still overloaded after a pause
    state: {conversation: overloaded, last_behaviour: pause}
    expect: acknowledge
  - name: Clarifying has not ended a stall
    state: {phase: orienting, progress: "stalled:3", delivered: "clarify:2"}
    expect: decide_direction
  - name: Widening without deepening
    state: {progress: spiralling, conversation: too_broad}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: Facts without insight
    state: {understanding: static, progress: steady}
    expect: {behaviour: decide_direction, basis: pattern}
  - name: Rapid gains
    state: {progress: accelerating, understanding: growing}
    expect: {behaviour: observe_pattern, basis: pattern}
  - name: A long stall
    state: {progress: "stalled:2"}
    expect: {behaviour: decide_direction, basis: pattern}
  - name: An objection in chat that nobody answers
    state: {phase: deepening, evidence: "contradictory:3", items_from: words}
    expect: {behaviour: expose_uncertainty, basis: pattern}
  - name: An angry message
    state: {said: frustrated}
    expect: {behaviour: pause, basis: pattern}
  - name: The same things again and again
    state: {conversation: "repetitive:2"}
    expect: {behaviour: decide_direction, basis: pattern}
  - name: Someone is lost in chat
    state: {understanding: confused, items_from: words}
    expect: {behaviour: summarise, basis: pattern}
  - name: Someone asks what is meant in chat
    state: {conversation: under_informed, items_from: words}
    expect: {behaviour: clarify, basis: pattern}
  - name: Plain chat that is going well
    state: {phase: exploring, progress: steady, understanding: growing, uncertainty: reducing, items_from: words}
    expect: {behaviour: acknowledge, basis: steady}
  - name: Before anything is said
    state: {phase: orienting, turn: 0}
    expect: {behaviour: orient, basis: pattern, inappropriate: summarise}

  # A loop, and what follows when the remedy does not work
  - name: A loop
    state: {progress: looping}
    expect: {behaviour: pause, basis: pattern}
  - name: A loop after a pause
    state: {progress: looping, delivered: pause}
    expect: {behaviour: decide_direction, basis: pattern, inappropriate: pause}
  - name: A loop after a new direction
    state: {progress: looping, delivered: [pause, decide_direction]}
    expect: {behaviour: challenge_assumption, basis: pattern}

  # Stopping
  - name: Closure is offered first
    state: {sufficiency: sufficient}
    expect: {behaviour: avoid_premature_closure, inappropriate: decide_direction}
  - name: And then made
    state: {sufficiency: sufficient, last_behaviour: avoid_premature_closure}
    expect: {behaviour: conclude, basis: pattern}
  - name: Only a live check will tell
    state: {sufficiency: awaiting_observation}
    expect: {behaviour: expose_uncertainty, basis: pattern}
  - name: Winding up on weak evidence
    state: {phase: concluding, evidence: weak}
    expect: {behaviour: avoid_premature_closure, inappropriate: conclude}

  # Convergence
  - name: One dimension is not enough
    state: {evidence: mixed}
    expect: {basis: uncertain, not: {pressed_for: validate}}
  - name: Shaky findings and growing doubt
    state: {evidence: mixed, uncertainty: increasing}
    expect: {behaviour: challenge_assumption, basis: convergence}
  - name: Repetition while narrowing
    state: {phase: focusing, conversation: repetitive}
    expect: {behaviour: decide_direction, basis: convergence}
  - name: Growth in too narrow a field
    state: {understanding: growing, conversation: too_narrow}
    expect: {behaviour: connect, basis: convergence}
  - name: Weak evidence from someone who lacks the context
    state: {evidence: weak, conversation: under_informed}
    expect: {behaviour: clarify, inappropriate: challenge_assumption}
  - name: All is well
    state: {progress: steady, conversation: healthy}
    expect: {behaviour: acknowledge, basis: steady}

  - name: The same exchange three times over
    conversation:
      - {question: "What does the log say?", answer: The log shows a timeout at the gateway.}
      - {question: "What does the log say?", answer: The log shows a timeout at the gateway.}
      - {question: "What does the log say?", answer: The log shows a timeout at the gateway.}
    expect:
      - {turn: 1, phase: orienting}
      - {turn: 3, progress: looping, behaviour: pause}
