# yaml-language-server: $schema=../schemas/rules.schema.json
#
# Supervises an AI agent that uses tools. Put a decision's `advice` into the agent's next prompt. When its
# `action` is `stop` or `hand_over`, let the agent write one last message and end the run.
#
# Loops and repeated errors can be seen from tool calls and results alone. To stop at the right time, the
# agent must report its goal, findings and unknowns with the `report_step` tool, or your program must state them.
#
# It extends nothing, since the default pack's behaviours are addressed to people.
format: 1
name: agent
description: Supervision of an AI agent that uses tools.

convergence:
  min_dimensions: 2
  min_certainty: 0.3  # lower than the default: a needless warning costs less than a missed loop

behaviours:
  hand_over:
    guidance: >-
      Make no more tool calls. Tell a person what you were trying to do, what you tried, what came back, and
      the one thing that you need from them.
    say:
      - 'I can''t settle this without a person: "{about}"'
      - I'm not getting further by myself. Could someone take a look?
    about: unknown
    action: hand_over

  stop_and_report:
    guidance: >-
      Stop investigating. Report the conclusion, the evidence that it rests on, and what you left aside
      because it could not change the decision.
    say:
      - 'I have enough to decide: "{about}"'
      - I have enough to decide.
    about: finding
    requires: {sufficiency: sufficient}
    action: stop

  sign_off:
    guidance: The work is finished, and only thanks and goodbyes are being exchanged. End the conversation here.
    say: Goodbye.
    requires: {phase: concluding}
    action: stop

  step_back:
    guidance: >-
      Before your next call, write down the goal, what you know for certain, and what your failed attempts
      all took for granted. Then make a plan that does not depend on it.
    say: My attempts keep failing in the same way, so I'm rethinking the plan.
    about: [assumption, unknown]
    cooldown: 3

  break_loop:
    guidance: >-
      You are repeating steps and getting the same results. Do not run them again. Use what they already told
      you, and try a different tool, input or explanation.
    say: I've been repeating myself, so I'm trying something different.
    about: unknown

  resolve_conflict:
    guidance: >-
      Two of your findings cannot both be true. Make the one check that tells them apart before you build on
      either.
    say:
      - 'I need to settle a conflict first: "{about}"'
      - I need to settle a conflict between two findings first.
    about: contradiction
    cooldown: 1

  verify:
    guidance: >-
      Check the finding that most depends on an assumption, directly: run it, read it or measure it. Claim
      nothing that you have not seen.
    say:
      - 'I''m checking this before I rely on it: "{about}"'
      - I'm checking this before I rely on it.
    about: [assumption, finding]
    cooldown: 2

  narrow_focus:
    guidance: >-
      Open no new line of enquiry. Pick the one open question most likely to change the decision, and finish
      with it first.
    say:
      - 'I''m taking one question at a time, starting with: "{about}"'
      - I'm taking one question at a time.
    about: unknown
    cooldown: 2

  draw_conclusion:
    guidance: >-
      Stop gathering for a moment. State the conclusion that your findings support, and which open question,
      if any, could still change it.
    say: I'm drawing together what I have found.
    about: finding
    cooldown: 3

  carry_on:
    guidance: Carry on with your plan.
    say: I'm carrying on.
    stable: true

rules:
  # ---- Stopping ------------------------------------------------------------------------------------------

  - id: enough-to-decide
    when: {sufficiency: sufficient}
    presses: stop_and_report
    weight: 10
    because: A conclusion stands, and nothing that is still open could change the decision.
  - id: only-a-person-can-tell
    when: {sufficiency: awaiting_observation}
    presses: hand_over
    weight: 9.5
    because: What remains can be answered only by a live check or a person.
  - id: endless-courtesies
    when:
      phase: concluding
      said: {cue: closing, at_least: 3, within_turns: 4}
    presses: sign_off
    weight: 9.2
    because: Turn after turn is only thanks or a goodbye.

  # ---- Being stuck: a warning, then a new plan, then a person --------------------------------------------

  - id: stuck-despite-a-new-plan
    when:
      progress: {is: [looping, stalled], for_turns: 6}
      delivered: {behaviour: [step_back, hand_over], within_turns: 6}
      not: {last_behaviour: step_back}
    presses: hand_over
    weight: 9
    because: Neither a nudge nor a new plan has got it moving.
  - id: new-plans-keep-failing
    when:
      progress: [looping, stalled]
      all:
        - delivered: {behaviour: step_back, at_least: 2, within_turns: 16}
        - delivered: {behaviour: [step_back, break_loop], at_least: 4, within_turns: 16}
      not: {last_behaviour: step_back}
    presses: hand_over
    weight: 8.8
    because: It has been warned four times and has made two new plans, and is stuck again.
  - id: stuck-round-after-round  # calls made in parallel are many turns, and earn one warning between them
    when:
      progress: {is: [looping, stalled], for_turns: 16}
      delivered: {behaviour: [step_back, break_loop, hand_over], at_least: 5, within_turns: 200}
      last_behaviour: [step_back, break_loop, hand_over]
    presses: hand_over
    weight: 8.7
    because: Sixteen steps in a row have got nowhere, despite five warnings.
  - id: loop-outlasts-the-nudge
    when:
      progress: looping
      delivered: {behaviour: break_loop, at_least: 2, within_turns: 4}
    presses: step_back
    weight: 8.5
    because: It has been told twice that it is repeating itself, and still is.
  - id: loop
    when: {progress: looping}
    presses: break_loop
    single_signal: true
    weight: 8
    because: The same steps keep giving the same results.
  - id: wall
    when: {progress: stalled}
    presses: step_back
    single_signal: true
    weight: 7.5
    because: Different attempts keep adding nothing, or meeting the same error.
  - id: wall-after-a-new-plan
    when: {progress: stalled}
    presses: break_loop
    single_signal: true
    weight: 7
    because: The new plan is adding nothing either.

  # ---- Sound reasoning -----------------------------------------------------------------------------------

  - id: findings-conflict
    when:
      evidence: contradictory
      not: {said: {cue: disagrees, within_turns: 5}}  # a user's objection is not one of the agent's findings
    presses: resolve_conflict
    single_signal: true
    weight: 6
    because: Some of its findings cannot all be true.
  - id: concluding-too-soon
    when:
      phase: [synthesising, concluding]
      evidence: weak
    presses: verify
    weight: 5
    because: It is drawing conclusions from findings that it has not checked.
  - id: conclusion-has-fallen
    when: {sufficiency: {is: reopened, was: sufficient}}
    presses: verify
    weight: 4.5
    because: Something has come up that could overturn its conclusion.
  - id: spreading-thin
    when: {progress: spiralling}
    presses: narrow_focus
    single_signal: true
    weight: 4
    because: It keeps opening questions and follows none through.
  - id: gathering-without-end
    when:
      evidence: strong
      sufficiency: insufficient
      open_unknowns: 0
    presses: draw_conclusion
    weight: 3
    because: The evidence is strong and no question is open, but it has drawn no conclusion.

  # ---- Votes: two dimensions must agree ------------------------------------------------------------------

  - id: evidence-unchecked
    when: {evidence: [weak, mixed]}
    supports: [verify]
    because: Some of what it relies on has not been checked.
  - id: understanding-confused
    when: {understanding: confused}
    supports: [verify, step_back]
    weight: 1.5
    because: New results muddy more than they clear.
  - id: understanding-static
    when: {understanding: static}
    supports: [draw_conclusion, narrow_focus]
    because: Results are piling up without being made sense of.
  - id: uncertainty-growing
    when: {uncertainty: [increasing, asymmetric]}
    supports: [narrow_focus, step_back]
    because: Open questions are piling up.
  - id: uncertainty-reducing
    when: {uncertainty: reducing}
    supports: [draw_conclusion]
    because: The open questions are being answered.

  # ---- Vetoes --------------------------------------------------------------------------------------------

  - id: no-conclusion-from-a-conflict
    when: {evidence: contradictory}
    forbids: [draw_conclusion]
    because: A conclusion would take a side in a conflict that is still open.
