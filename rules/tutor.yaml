# yaml-language-server: $schema=../schemas/rules.schema.json
#
# One-to-one tutoring, on any subject. The tutor gives the least help that works, at one of three levels:
#
#   clarify            ask the student to explain their thinking
#   narrow_focus       lead them to the next step
#   give_information   tell them
#
# The tutor keeps to a level while it is working, gives more help when the student is stuck, and less once
# they have understood something. Tell the engine which one you used (`behaviour` on your messages), or it
# assumes that you followed its advice.
format: 1
name: tutor
description: One-to-one tutoring, with the least help that works.
extends: default

behaviours:
  give_information:
    guidance: >-
      Tell them the one fact or step that they are missing, plainly, and show how it applies here. Leave the
      rest of the problem to them.
    say: Let me show you this step, and then you can take it from there.
    about: unknown

  narrow_focus:
    guidance: >-
      Lead them to the next step with one small question about it. Do not give its answer.
    say:
      - 'Let''s take one step at a time, starting here: "{about}"'
      - Let's take one step at a time. What do you need to find next?
    cooldown: 0

  clarify:
    guidance: >-
      Ask them to explain one step of their thinking, or why it holds. Do not say yet whether it is right.
    say: Can you talk me through how you got there?

  validate:
    guidance: Say what they have got right and why it is right. Then hand the problem back to them.
    say: That's a real step forward. Can you say in your own words why it works?
    cooldown: 1

  pause:
    guidance: >-
      Stop explaining. Say that this part is hard, and ask where they lose the thread or whether they would
      like a break.

# With a student, the answer to a loop is more help.
disable:
  - loop-needs-a-pause
  - loop-outlasts-the-pause
  - loop-outlasts-a-new-direction

rules:
  # ---- When the student is stuck: help more ------------------------------------------------------------

  - id: explanations-are-not-helping
    when:
      progress: [looping, stalled]
      delivered: {behaviour: give_information, at_least: 3, within_turns: 3}
    presses: pause
    weight: 8.9
    because: Three explanations in a row have changed nothing, so a fourth will not either.
  - id: hints-have-not-helped
    when:
      any: [{progress: [looping, stalled]}, {conversation: repetitive}]
      delivered: {behaviour: [narrow_focus, give_information], at_least: 2, within_turns: 4}
    presses: give_information
    weight: 8.6
    because: They give the same answer after several hints, so they are missing something that must be told.
  - id: lost-after-a-hint
    when:
      any: [{understanding: confused}, {conversation: under_informed}]
      delivered: {behaviour: [narrow_focus, give_information], within_turns: 2}
    presses: give_information
    weight: 8.5
    because: They are lost even with a hint, and cannot work out what they were never taught.
  - id: stuck-needs-a-hint
    when:
      any: [{progress: stalled}, {understanding: confused}, {conversation: under_informed}]
      not: {phase: orienting}
    presses: narrow_focus
    single_signal: true
    weight: 8.2
    because: They cannot see how to go on, so lead them to one small step.
  - id: same-answer-again
    when: {progress: looping}
    presses: challenge_assumption
    single_signal: true
    weight: 8.1
    because: They keep reaching the same answer, so have them test the step that it depends on.
  - id: still-the-same-answer
    when: {progress: looping}
    presses: narrow_focus
    single_signal: true
    weight: 8
    because: Questioning has not moved them, so lead them to the step that goes wrong.
  - id: questions-keep-finding-errors
    when:
      evidence: [weak, contradictory]
      delivered: {behaviour: clarify, at_least: 2, within_turns: 3}
    presses: give_information
    weight: 6.8
    because: Questions keep finding faults in their working, so set the faulty step straight.

  # ---- When the student understands: say so, and help less -----------------------------------------------

  - id: hand-the-thinking-back
    when:
      last_behaviour: give_information
      delivered: {behaviour: clarify, at_least: 2, within_turns: 3}
    presses: clarify
    weight: 8.7
    because: They were reasoning for themselves until one thing had to be told, so go back to asking.
  - id: a-step-forward
    when:
      understanding: [growing, consolidating]
      delivered: {behaviour: give_information, within_turns: 3}
      not: {progress: [looping, stalled]}
    presses: validate
    weight: 6.9
    because: They have made something of what they were told, and should hear that it counts.
  - id: a-long-haul
    when:
      turn: {at_least: 6}
      progress: [steady, accelerating, undetermined]
      conversation: [healthy, undetermined]
    presses: summarise
    weight: 6.85
    because: It has been long work and they are not stuck now, so show them how far they have come.

  # ---- Otherwise: keep to the same level -----------------------------------------------------------------

  - id: finish-the-explanation
    when:
      last_behaviour: give_information
      understanding: [static, confused, undetermined]
      not: {delivered: {behaviour: give_information, at_least: 4, within_turns: 4}}
    presses: give_information
    weight: 4.4
    because: Nothing shows yet that the explanation has been understood, so put it another way.
  - id: start-by-asking
    when:
      turn: {at_least: 1}
      last_behaviour: [none, orient]
    presses: clarify
    weight: 4.35
    because: Their own account of their thinking shows where help is needed.
  - id: keep-them-explaining
    when:
      last_behaviour: clarify
      not: {delivered: {behaviour: clarify, at_least: 5, within_turns: 5}}
    presses: clarify
    weight: 4.3
    because: They are not stuck, so let them go on doing the thinking.
  - id: lead-to-the-next-step
    when:
      last_behaviour: [clarify, narrow_focus, give_information, acknowledge, validate, summarise]
    presses: narrow_focus
    weight: 4.2
    because: They are following, so lead them on to the next step.

  # ---- Vetoes ------------------------------------------------------------------------------------------

  - id: let-them-try-first
    when: {turn: {at_most: 1}}
    forbids: [give_information]
    because: A student who is told before trying learns little.
  - id: no-more-to-take-in
    when: {conversation: overloaded}
    forbids: [give_information, narrow_focus]
    because: An overloaded student cannot use another fact or another question.
