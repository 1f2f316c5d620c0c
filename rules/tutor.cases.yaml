# yaml-language-server: $schema=../schemas/cases.schema.json
#
# What the tutor pack does. Every one of its rules is exercised here, the inherited ones too.
format: 1
rules: tutor

cases:
  # The three levels of help
  - name: Start by asking
    state: {turn: 1, phase: orienting}
    expect: {behaviour: clarify, inappropriate: give_information}
  - name: Keep asking while it works
    state: {last_behaviour: clarify, progress: steady}
    expect: {behaviour: clarify, basis: pattern}
  - name: But not for ever
    state: {delivered: "clarify:5", progress: steady}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: Lead on while they follow
    state: {last_behaviour: narrow_focus, progress: steady}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: The same answer again is put to the test
    state: {progress: looping}
    expect: {behaviour: challenge_assumption, basis: pattern}
  - name: Then they get a hint
    state: {progress: looping, last_behaviour: challenge_assumption}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: After two hints they are told
    state: {progress: looping, delivered: "narrow_focus:2"}
    expect: {behaviour: give_information, basis: pattern}
  - name: Confusion gets a hint first
    state: {phase: exploring, understanding: confused}
    expect: {behaviour: narrow_focus, basis: pattern}
  - name: And then an explanation
    state: {understanding: confused, last_behaviour: narrow_focus}
    expect: {behaviour: give_information, basis: pattern}
  - name: Working that keeps proving faulty is set straight
    state: {evidence: weak, delivered: "clarify:2"}
    expect: {behaviour: give_information, basis: pattern}
  - name: An explanation is continued until it is understood
    state: {last_behaviour: give_information}
    expect: {behaviour: give_information, basis: pattern}
  - name: Three that change nothing call for a break
    state: {progress: looping, delivered: "give_information:3"}
    expect: {behaviour: pause, basis: pattern}
  - name: Back to asking after one thing was told
    state: {delivered: [clarify, clarify, give_information]}
    expect: {behaviour: clarify, basis: pattern}
  - name: A connection that they make is confirmed
    state: {understanding: growing, progress: steady, last_behaviour: give_information}
    expect: {behaviour: validate, basis: pattern}
  - name: A long session is summed up
    state: {turn: 9, progress: steady, conversation: healthy}
    expect: {behaviour: summarise, basis: pattern}
  - name: An overloaded student gets room
    state: {conversation: overloaded, last_behaviour: narrow_focus}
    expect: {behaviour: pause, inappropriate: [give_information, narrow_focus]}

  # What is inherited still holds
  - name: Before anything is said
    state: {phase: orienting, turn: 0}
    expect: orient
  - name: A stall at the start
    state: {phase: orienting, progress: "stalled:2"}
    expect: clarify
  - name: A stall that questions have not ended
    state: {phase: orienting, progress: "stalled:3", delivered: "clarify:2"}
    expect: decide_direction
  - name: Overloaded and confused
    state: {conversation: overloaded, understanding: confused}
    expect: pause
  - name: Closure is made once it was offered
    state: {sufficiency: sufficient, last_behaviour: avoid_premature_closure}
    expect: conclude
  - name: Only a live check will tell
    state: {sufficiency: awaiting_observation, evidence: mixed, uncertainty: increasing}
    expect: expose_uncertainty
  - name: Winding up on weak evidence
    state: {phase: concluding, evidence: weak, conversation: repetitive}
    expect: avoid_premature_closure
  - name: Findings that conflict
    state: {phase: deepening, evidence: "contradictory:2", contested_areas: 2}
    expect: challenge_assumption
  - name: Findings that hold up
    state: {phase: deepening, evidence: strong, understanding: consolidating}
    expect: communicate_confidence
  - name: Scattered exploration
    state: {phase: exploring, progress: spiralling, conversation: too_broad}
    expect: narrow_focus
  - name: A blind spot
    state: {phase: focusing, uncertainty: asymmetric, conversation: too_narrow}
    expect: expose_uncertainty
  - name: Coming together
    state: {phase: synthesising, uncertainty: reducing, progress: accelerating, understanding: growing}
    expect: summarise
  - name: Facts without insight
    state: {understanding: static, progress: steady, conversation: under_informed}
    expect: decide_direction
  - name: An annoyed student is given a pause
    state: {said: frustrated}
    expect: pause
  - name: The same things again and again
    state: {conversation: "repetitive:2"}
    expect: {pressed_for: decide_direction}
  - name: A student who is lost, and cannot answer
    state: {phase: exploring, understanding: confused, conversation: under_informed, items_from: words}
    expect: {behaviour: narrow_focus, pressed_for: [summarise, clarify]}
  - name: An objection that nobody answers
    state: {evidence: "contradictory:3", items_from: words}
    expect: expose_uncertainty
