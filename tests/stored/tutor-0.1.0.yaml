format: 1
name: tutor
description: One-to-one tutoring, with the least help that works.
convergence: {min_dimensions: 2, min_certainty: 0.4}
thresholds:
  phase: {min_score: 0.35, min_lead: 0.05, text_trust: 0.75, window: 4, established: 3, switch_lead: 0.12, min_stay: 2}
  progress: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, stalled_turns: 3, loop_turns: 2, fast_resolution: 1,
    widening: 4}
  evidence: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 6, min_findings: 2, diverse_sources: 2, firm_share: 0.7}
  understanding: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, insights: 2, unconnected_facts: 4,
    confusions: 2}
  uncertainty: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, shift: 1.5, deep: 2}
  conversation: {min_score: 0.6, min_lead: 0.05, text_trust: 0.75, window: 4, repetition: 0.7, broad_areas: 3, narrow_turns: 6,
    many_questions: 3, long_prompt: 180}
facts: {}
behaviours:
  conclude:
    guidance: Close the investigation. State the conclusion, what it rests on and what was left aside because it
      could not change the decision. Open no new line of enquiry.
    say: ['We have enough to decide: "{about}". Shall we close here?', 'We have enough to decide. Shall we close
        here?']
    about: finding
    requires: {sufficiency: sufficient}
  avoid_premature_closure:
    guidance: Offer to close, without forcing it. Say what the conclusion is, and ask once whether anything known
      or suspected could still change it.
    say: ['It looks as if we can settle on "{about}". Before we do, is there anything that could change it?', 'Before
        we settle this, is there anything that could still change the answer?']
    about: finding
    cooldown: 2
  orient:
    guidance: Set the scene. Say how you will work, and ask what is going on and what decision depends on it. Offer
      no theory yet.
    say: Let's start with the outline. What is going on, and what do you need to decide?
    phases: [orienting]
    cooldown: 2
  narrow_focus:
    guidance: Lead them to the next step with one small question about it. Do not give its answer.
    say: ['Let''s take one step at a time, starting here: "{about}"', 'Let''s take one step at a time. What do you
        need to find next?']
    about: unknown
  expose_uncertainty:
    guidance: Name what is still unknown beside what is settled, and say why the gap matters. Ask what would close
      it.
    say: ['One thing is still open: "{about}" What would settle it?', 'Which part of this are we least sure of,
        and what would settle it?']
    about: [contradiction, unknown]
    cooldown: 1
  challenge_assumption:
    guidance: Pick one thing that is being taken for granted, or that conflicts with something else, and ask how
      it could be tested. Question the idea, not the person.
    say: ['Let''s test this: "{about}". What would we see if it were wrong?', 'What are we taking for granted here,
        and how could we test it?']
    about: [contradiction, assumption]
    cooldown: 2
  decide_direction:
    guidance: Change the line of enquiry. Lay out two or three ways forward, say which you would take and why, and
      let them choose.
    say: ['Let''s try another way in. We could go after "{about}", or look somewhere new. Which would you pick?',
      'Let''s try another way in. What haven''t we looked at yet?']
    about: unknown
    cooldown: 2
  validate: {guidance: Say what they have got right and why it is right. Then hand the problem back to them., say: 'That''s
      a real step forward. Can you say in your own words why it works?', about: finding, cooldown: 1}
  summarise: {guidance: 'Draw it together in a few lines: what is known, what is assumed and what is still open.
      Ask what you have missed.', say: 'Let''s take stock of what we know, what we assume and what is open. What
      would you add?', cooldown: 3}
  refine_understanding:
    guidance: Sharpen the current explanation. Ask for the detail, boundary or exception that would make it more
      exact.
    say: ['Let''s make this more exact: "{about}". When does it hold, and when not?', 'Can we make that more exact?
        When does it hold, and when not?']
    about: finding
    cooldown: 1
  observe_pattern: {guidance: 'Point out what the last few points have in common, as an observation and not a verdict.
      Ask whether they see it too.', say: 'Several of these points seem to lean the same way. What do they have
      in common?', cooldown: 2}
  connect:
    guidance: Put the latest point beside an earlier one, and ask how the two bear on each other.
    say: ['How does "{about}" fit with what we found earlier?', 'How does that fit with what we found earlier?']
    about: finding
    cooldown: 2
  communicate_confidence:
    guidance: Say how sure the evidence lets you be, and why, in plain words. Claim neither more nor less than it
      supports.
    say: ['Let''s be clear about how sure we are of "{about}", and why. Does the evidence carry it?', 'Let''s be
        clear about how sure we are, and why. Does the evidence carry it?']
    about: finding
    cooldown: 3
  pause: {guidance: 'Stop explaining. Say that this part is hard, and ask where they lose the thread or whether
      they would like a break.', say: 'Let''s stop for a moment. There is no rush. What would help most right now?',
    cooldown: 4}
  acknowledge:
    guidance: Show that you have taken in what was said, and let the investigation carry on along its present track.
      Add no new demand.
    say: ['Thank you, I''ve noted that. Go on when you''re ready.', I follow. Add more whenever you like.]
    stable: true
  clarify:
    guidance: Ask them to explain one step of their thinking, or why it holds. Do not say yet whether it is right.
    say: Can you talk me through how you got there?
    about: [unknown, contradiction]
    stable: true
  give_information: {guidance: 'Tell them the one fact or step that they are missing, plainly, and show how it applies
      here. Leave the rest of the problem to them.', say: 'Let me show you this step, and then you can take it from
      there.', about: unknown}
rules:
- id: phase-orienting
  when: {phase: orienting}
  supports: [orient]
  because: Nothing is established yet.
- id: phase-exploring
  when: {phase: exploring}
  supports: [clarify, observe_pattern, connect]
  because: Several directions are open, so breadth helps.
- id: phase-focusing
  when: {phase: focusing}
  supports: [decide_direction, narrow_focus]
  because: The directions are narrowing, and one can be chosen.
- id: phase-deepening
  when: {phase: deepening}
  supports: [challenge_assumption, validate, refine_understanding]
  because: Particular findings are under scrutiny.
- id: phase-synthesising
  when: {phase: synthesising}
  supports: [summarise, observe_pattern, communicate_confidence]
  because: The pieces are coming together.
- id: phase-concluding
  when: {phase: concluding}
  supports: [avoid_premature_closure, communicate_confidence]
  because: The end is near, which is when doubts get skipped.
- id: progress-accelerating
  when: {progress: accelerating}
  supports: [refine_understanding, observe_pattern]
  because: Things are being settled quickly, and are worth putting in order.
- id: progress-stalled
  when: {progress: stalled}
  supports: [challenge_assumption, decide_direction, pause]
  weight: 1.5
  because: Turns have stopped adding anything.
- id: progress-looping
  when: {progress: looping}
  supports: [pause, clarify, decide_direction]
  weight: 2
  because: The same ground is being covered again.
- id: progress-spiralling
  when: {progress: spiralling}
  supports: [narrow_focus, decide_direction]
  weight: 2
  because: The enquiry keeps widening, and nothing is followed through.
- id: evidence-weak
  when: {evidence: weak}
  supports: [clarify, validate, challenge_assumption]
  because: Little of what is believed has been checked.
- id: evidence-mixed
  when: {evidence: mixed}
  supports: [validate, challenge_assumption]
  because: Firm findings stand beside shaky ones, and need telling apart.
- id: evidence-strong
  when: {evidence: strong}
  supports: [connect, observe_pattern, refine_understanding, communicate_confidence]
  because: Several sources agree, so the findings can be built on.
- id: evidence-contradictory
  when: {evidence: contradictory}
  supports: [challenge_assumption, expose_uncertainty, clarify]
  weight: 2
  because: Some of the findings cannot all be true.
- id: understanding-growing
  when: {understanding: growing}
  supports: [connect, observe_pattern, narrow_focus]
  because: New facts are being tied to earlier ones.
- id: understanding-static
  when: {understanding: static}
  supports: [challenge_assumption, decide_direction, pause]
  weight: 1.5
  because: Facts are piling up without being made sense of.
- id: understanding-confused
  when: {understanding: confused}
  supports: [clarify, expose_uncertainty, pause]
  weight: 2
  because: What comes in muddies more than it clears.
- id: understanding-consolidating
  when: {understanding: consolidating}
  supports: [refine_understanding, summarise, communicate_confidence]
  because: The picture is settling.
- id: uncertainty-increasing
  when: {uncertainty: increasing}
  supports: [decide_direction, challenge_assumption, pause]
  weight: 1.5
  because: Questions are opening faster than they close.
- id: uncertainty-reducing
  when: {uncertainty: reducing}
  supports: [validate, summarise, communicate_confidence]
  because: The open questions are being answered.
- id: uncertainty-asymmetric
  when: {uncertainty: asymmetric}
  supports: [expose_uncertainty, decide_direction]
  weight: 1.5
  because: One area is settled while another is still wide open.
- id: conversation-repetitive
  when: {conversation: repetitive}
  supports: [pause, clarify, decide_direction]
  weight: 1.5
  because: The same things are being said again.
- id: conversation-too-broad
  when: {conversation: too_broad}
  supports: [narrow_focus, decide_direction]
  weight: 1.5
  because: Replies cover too much ground at once.
- id: conversation-too-narrow
  when: {conversation: too_narrow}
  supports: [expose_uncertainty, challenge_assumption, connect]
  weight: 1.5
  because: One area has crowded out the others.
- id: conversation-overloaded
  when: {conversation: overloaded}
  supports: [pause, acknowledge, communicate_confidence]
  weight: 2
  because: They are being asked to take in too much at once.
- id: conversation-under-informed
  when: {conversation: under_informed}
  supports: [clarify, orient, expose_uncertainty]
  weight: 2
  because: They lack the context to give a useful answer.
- id: overloaded-and-confused
  when: {conversation: overloaded, understanding: confused}
  presses: pause
  companion: acknowledge
  weight: 10
  because: They are overloaded and confused, and need room before anything more is asked.
- id: closure-was-offered
  when:
    sufficiency: sufficient
    delivered:
      behaviour: [avoid_premature_closure, conclude]
      at_least: 1
      within_turns: 6
  presses: conclude
  weight: 9.5
  because: Closure was offered, and nothing has come up that could change the decision.
- id: enough-to-decide
  when: {sufficiency: sufficient}
  presses: avoid_premature_closure
  weight: 9
  because: A conclusion stands, and nothing that is still open could change the decision.
- id: contradiction-across-areas
  when:
    evidence: contradictory
    contested_areas: {at_least: 2}
  presses: challenge_assumption
  companion: clarify
  weight: 7
  because: Separate lines of enquiry conflict, so something beneath them is wrong.
- id: contradiction-under-scrutiny
  when: {phase: deepening, evidence: contradictory}
  presses: challenge_assumption
  weight: 6.5
  because: The findings under scrutiny conflict, so one of them has a shaky foundation.
- id: spiralling-and-broad
  when: {progress: spiralling, conversation: too_broad}
  presses: narrow_focus
  weight: 6
  because: The enquiry is widening without getting any deeper.
- id: stalled-at-the-start
  when: {phase: orienting, progress: stalled}
  presses: clarify
  weight: 5.5
  because: Nothing is moving, because there is no firm starting point yet.
- id: focusing-with-a-blind-spot
  when: {phase: focusing, uncertainty: asymmetric}
  presses: expose_uncertainty
  weight: 5
  because: The enquiry is narrowing while one area is still wide open.
- id: facts-without-insight
  when: {understanding: static, progress: steady}
  presses: decide_direction
  weight: 4
  because: Facts keep coming but insight does not, so the line of enquiry needs to change.
- id: exploring-too-broadly
  when: {phase: exploring, conversation: too_broad}
  presses: observe_pattern
  weight: 3.5
  because: There are many scattered points, and a theme would help before going into any.
- id: strong-and-settling
  when: {evidence: strong, understanding: consolidating}
  presses: communicate_confidence
  weight: 3
  because: The evidence converges and the picture is settling, so it is time to say how sure we are.
- id: solid-under-scrutiny
  when: {phase: deepening, evidence: strong}
  presses: validate
  weight: 2.5
  because: The findings have held up, and should be marked as solid before more is added.
- id: coming-together
  when: {phase: synthesising, uncertainty: reducing}
  presses: summarise
  weight: 2
  because: The picture is coming together and the questions are closing.
- id: rapid-gains
  when: {progress: accelerating, understanding: growing}
  presses: observe_pattern
  weight: 1.5
  because: Much has been learnt in quick succession, and a shape may be emerging.
- id: stall-outlasts-clarifying
  when:
    progress: {is: stalled, for_turns: 2}
    delivered: {behaviour: clarify, at_least: 2, within_turns: 2}
  presses: decide_direction
  weight: 5.6
  because: Asking for more detail has not got things moving.
- id: overloaded-needs-room
  when: {conversation: overloaded}
  presses: [pause, acknowledge]
  weight: 1.4
  single_signal: true
  because: They are overloaded, so give them room and ask for nothing more.
- id: only-observation-will-tell
  when: {sufficiency: awaiting_observation}
  presses: expose_uncertainty
  weight: 5.2
  because: What remains can be answered only by a live check or a person, not by more discussion.
- id: contradiction-left-open
  when:
    evidence: {is: contradictory, for_turns: 2}
  presses: expose_uncertainty
  weight: 1.3
  single_signal: true
  because: A conflict between findings is still open, and is being talked past.
- id: long-stall
  when:
    progress: {is: stalled, for_turns: 2}
  presses: decide_direction
  weight: 1.2
  single_signal: true
  because: Several turns running have added nothing.
- id: winding-up-with-doubts
  when:
    phase: concluding
    any:
    - evidence: [contradictory, weak]
    - sufficiency: [insufficient, reopened]
  presses: avoid_premature_closure
  weight: 4.5
  because: They are winding up, but what is known does not settle the matter.
- id: opening-move
  when: {phase: orienting, turn: 0}
  presses: orient
  because: Nothing has been said yet.
- id: no-demands-when-overloaded
  when: {conversation: overloaded}
  forbids: [challenge_assumption, expose_uncertainty, connect, observe_pattern, refine_understanding]
  because: Each of these gives an overloaded person more to think about.
- id: no-challenge-when-under-informed
  when: {conversation: under_informed}
  forbids: [challenge_assumption]
  because: It is unfair to challenge someone who lacks the context to answer.
- id: nothing-to-build-on-yet
  when: {phase: orienting}
  forbids: [summarise, refine_understanding]
  because: Nothing is established that could be summed up or sharpened.
- id: no-validating-a-conflict
  when: {evidence: contradictory}
  forbids: [validate]
  because: Calling a finding solid would take a side in a conflict that is still open.
- id: no-new-lines-once-sufficient
  when: {sufficiency: sufficient}
  forbids: [decide_direction, narrow_focus]
  because: Nothing left to find could change the decision.
- id: explanations-are-not-helping
  when:
    progress: [looping, stalled]
    delivered: {behaviour: give_information, at_least: 3, within_turns: 3}
  presses: pause
  weight: 8.9
  because: Three explanations running have changed nothing, so a fourth will not either.
- id: hints-have-not-helped
  when:
    any:
    - progress: [looping, stalled]
    - {conversation: repetitive}
    delivered:
      behaviour: [give_information, narrow_focus]
      at_least: 2
      within_turns: 4
  presses: give_information
  weight: 8.6
  because: They give the same answer after several hints, so they are missing something that must be told.
- id: lost-after-a-hint
  when:
    any:
    - {understanding: confused}
    - {conversation: under_informed}
    delivered:
      behaviour: [give_information, narrow_focus]
      at_least: 1
      within_turns: 2
  presses: give_information
  weight: 8.5
  because: They are lost even with a hint, and cannot work out what they were never taught.
- id: stuck-needs-a-hint
  when:
    any:
    - {progress: stalled}
    - {understanding: confused}
    - {conversation: under_informed}
    not: {phase: orienting}
  presses: narrow_focus
  weight: 8.2
  single_signal: true
  because: They cannot see how to go on, so lead them to one small step.
- id: same-answer-again
  when: {progress: looping}
  presses: challenge_assumption
  weight: 8.1
  single_signal: true
  because: They keep reaching the same answer, so have them test the step that it depends on.
- id: still-the-same-answer
  when: {progress: looping}
  presses: narrow_focus
  weight: 8
  single_signal: true
  because: Questioning has not moved them, so lead them to the step that goes wrong.
- id: questions-keep-finding-errors
  when:
    phase: deepening
    delivered: {behaviour: clarify, at_least: 2, within_turns: 3}
  presses: give_information
  weight: 6.8
  because: Their working has been picked over for some turns, so set the faulty step straight.
- id: hand-the-thinking-back
  when:
    last_behaviour: give_information
    delivered: {behaviour: clarify, at_least: 2, within_turns: 3}
  presses: clarify
  weight: 8.7
  because: They were reasoning for themselves until one thing had to be told, so go back to asking.
- id: a-step-forward
  when:
    understanding: [consolidating, growing]
    delivered:
      behaviour: [clarify, give_information]
      at_least: 1
      within_turns: 3
    not:
      progress: [looping, stalled]
  presses: validate
  weight: 6.9
  because: They have made a connection of their own, and should hear that it counts.
- id: a-long-haul
  when:
    turn: {at_least: 6}
    progress: [accelerating, steady, undetermined]
    conversation: [healthy, undetermined]
  presses: summarise
  weight: 6.85
  because: It has been long work and they are not stuck now, so show them how far they have come.
- id: finish-the-explanation
  when:
    last_behaviour: give_information
    understanding: [confused, static, undetermined]
    not:
      delivered: {behaviour: give_information, at_least: 4, within_turns: 4}
  presses: give_information
  weight: 4.4
  because: Nothing shows yet that the explanation has landed, so put it another way.
- id: start-by-asking
  when:
    turn: {at_least: 1}
    last_behaviour: [orient, undetermined]
  presses: clarify
  weight: 4.35
  because: Their own account of their thinking shows where help is needed.
- id: keep-them-explaining
  when:
    last_behaviour: clarify
    not:
      delivered: {behaviour: clarify, at_least: 5, within_turns: 5}
  presses: clarify
  weight: 4.3
  because: They are not stuck, so let them go on doing the thinking.
- id: lead-to-the-next-step
  when:
    last_behaviour: [acknowledge, clarify, give_information, narrow_focus, summarise, validate]
  presses: narrow_focus
  weight: 4.2
  because: They are following, so lead them on to the next step.
- id: let-them-try-first
  when:
    turn: {at_most: 1}
  forbids: [give_information]
  because: A student who is told before trying learns little.
- id: no-more-to-take-in
  when: {conversation: overloaded}
  forbids: [give_information, narrow_focus]
  because: An overloaded student cannot use another fact or another question.
