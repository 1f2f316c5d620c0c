# yaml-language-server: $schema=../schemas/rules.schema.json
#
# What an experienced facilitator does, and when.
#
#   Votes     Each value of each dimension supports some behaviours. A behaviour is called for when two
#             dimensions support it.
#   Patterns  Combinations of values that call for one particular behaviour. They outrank votes.
#   Vetoes    Behaviours that would do harm, however many dimensions support them.
#
# The votes and the first group of patterns are the core of this approach to facilitation. The follow-up
# patterns, the vetoes, and all weights and cooldowns are judgement calls: look there first when you tune it.
#
# To change anything, write a file that says `extends: default`; `confidence init` starts one.
format: 1
name: default
description: General facilitation of an investigation, by a person or a group.

convergence:
  min_dimensions: 2
  min_certainty: 0.4

# Their order breaks ties: first what ends or rescues an investigation, then what moves it on, and last
# what merely keeps it going. Cooldowns stop the facilitator from repeating itself.
behaviours:
  conclude:
    guidance: >-
      Close the investigation. State the conclusion, what it rests on and what was left aside because it
      could not change the decision. Open no new line of enquiry.
    say:
      - 'We have enough to decide: "{about}". Shall we close here?'
      - We have enough to decide. Shall we close here?
    about: finding
    requires: {sufficiency: sufficient}

  avoid_premature_closure:
    guidance: >-
      Offer to close, without forcing it. Say what the conclusion is, and ask once whether anything known
      or suspected could still change it.
    say:
      - 'It looks as if we can settle on "{about}". Before we do, is there anything that could change it?'
      - Before we settle this, is there anything that could still change the answer?
    about: finding
    cooldown: 2

  orient:
    guidance: >-
      Set the scene. Say how you will work, and ask what is going on and what decision depends on it.
      Offer no theory yet.
    say: Let's start with the outline. What is going on, and what do you need to decide?
    phases: [orienting]
    cooldown: 2

  narrow_focus:
    guidance: >-
      Pick the one thread most likely to change the decision and ask about that alone. Say that the
      others are parked, not dropped.
    say:
      - 'Let''s park the rest and take one question: "{about}"'
      - There are several threads here. Which one matters most for the decision?
    about: unknown
    cooldown: 1

  expose_uncertainty:
    guidance: >-
      Name what is still unknown beside what is settled, and say why the gap matters. Ask what would
      close it.
    say:
      - 'One thing is still open: "{about}" What would settle it?'
      - Which part of this are we least sure of, and what would settle it?
    about: [contradiction, unknown]
    cooldown: 1

  challenge_assumption:
    guidance: >-
      Pick one thing that is being taken for granted, or that conflicts with something else, and ask how
      it could be tested. Question the idea, not the person.
    say:
      - 'Let''s test this: "{about}". What would we see if it were wrong?'
      - What are we taking for granted here, and how could we test it?
    about: [contradiction, assumption]
    cooldown: 2

  decide_direction:
    guidance: >-
      Change the line of enquiry. Lay out two or three ways forward, say which you would take and why,
      and let them choose.
    say:
      - 'Let''s try another way in. We could go after "{about}", or look somewhere new. Which would you pick?'
      - Let's try another way in. What haven't we looked at yet?
    about: unknown
    cooldown: 2

  validate:
    guidance: >-
      Mark what is solid. Restate the finding with what backs it, and check that they agree before
      building on it.
    say:
      - 'Can we treat this as established: "{about}"? What backs it best?'
      - Which of these points can we treat as established, and on what evidence?
    about: finding
    cooldown: 2

  summarise:
    guidance: >-
      Draw it together in a few lines: what is known, what is assumed and what is still open. Ask what
      you have missed.
    say: Let's take stock of what we know, what we assume and what is open. What would you add?
    cooldown: 3

  refine_understanding:
    guidance: >-
      Sharpen the current explanation. Ask for the detail, boundary or exception that would make it more
      exact.
    say:
      - 'Let''s make this more exact: "{about}". When does it hold, and when not?'
      - Can we make that more exact? When does it hold, and when not?
    about: finding
    cooldown: 1

  observe_pattern:
    guidance: >-
      Point out what the last few points have in common, as an observation and not a verdict. Ask whether
      they see it too.
    say: Several of these points seem to lean the same way. What do they have in common?
    cooldown: 2

  connect:
    guidance: Put the latest point beside an earlier one, and ask how the two bear on each other.
    say:
      - 'How does "{about}" fit with what we found earlier?'
      - How does that fit with what we found earlier?
    about: finding
    cooldown: 2

  communicate_confidence:
    guidance: >-
      Say how sure the evidence lets you be, and why, in plain words. Claim neither more nor less than it
      supports.
    say:
      - 'Let''s be clear about how sure we are of "{about}", and why. Does the evidence carry it?'
      - Let's be clear about how sure we are, and why. Does the evidence carry it?
    about: finding
    cooldown: 3

  pause:
    guidance: >-
      Stop asking. Say plainly and without blame what is happening, and leave room for them to think or
      to say what would help.
    say: Let's stop for a moment. There is no rush. What would help most right now?
    cooldown: 4

  acknowledge:
    guidance: >-
      Take in what was said, answer anything that they asked, and let the investigation carry on along its
      present track.
    say:
      - Thank you, I've noted that. Go on when you're ready.
      - I follow. Add more whenever you like.
    stable: true

  clarify:
    guidance: >-
      Answer anything that they asked, and put it more simply if they did not follow. If a point is still
      unclear, ask one short, concrete question about it, and say why you ask.
    say:
      - 'Let''s pin one thing down: "{about}"'
      - Could you say a little more about that? An example would help.
    about: [unknown, contradiction]
    stable: true

rules:
  # ---- Votes ---------------------------------------------------------------------------------------
  # A sign of trouble weighs 1.5 or 2, a sign of health 1, so that fixing a problem comes first.
  # Stable uncertainty and a healthy conversation cast no vote, and steady progress only one for carrying on.
  #
  # Plain chat that is going well is left alone. Its signs of health are too common to call for anything, so
  # they count only where a host tracks the findings: that is what `items_from` tests, here and in the patterns.

  - id: phase-orienting
    when: {phase: orienting}
    supports: [orient]
    because: Nothing is established yet.
  - id: phase-exploring
    when: {phase: exploring, items_from: [host, undetermined]}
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
    when: {progress: accelerating, items_from: [host, undetermined]}
    supports: [refine_understanding, observe_pattern]
    because: Things are being settled quickly, and are worth putting in order.
  - id: progress-steady
    when: {progress: steady}
    supports: [acknowledge]
    weight: 1.1
    because: Each turn adds something.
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
    when: {evidence: strong, items_from: [host, undetermined]}
    supports: [connect, observe_pattern, refine_understanding, communicate_confidence]
    because: Several sources agree, so the findings can be built on.
  - id: evidence-contradictory
    when: {evidence: contradictory}
    supports: [challenge_assumption, expose_uncertainty, clarify]
    weight: 2
    because: Some of the findings cannot all be true.

  - id: understanding-growing
    when: {understanding: growing, items_from: [host, undetermined]}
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
    when: {understanding: consolidating, items_from: [host, undetermined]}
    supports: [refine_understanding, summarise, communicate_confidence]
    because: The picture is settling.

  - id: uncertainty-increasing
    when: {uncertainty: increasing}
    supports: [decide_direction, challenge_assumption, pause]
    weight: 1.5
    because: Questions are opening faster than they close.
  - id: uncertainty-reducing
    when: {uncertainty: reducing, items_from: [host, undetermined]}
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

  # ---- Patterns ------------------------------------------------------------------------------------
  # Where several match, the highest weight wins. In order: overload, being finished, being
  # stuck, conflicting evidence, and then ordinary good practice.

  - id: overloaded-and-confused
    when: {conversation: overloaded, understanding: confused}
    presses: pause
    companion: acknowledge
    weight: 10
    because: They are overloaded and confused, and need room before anything more is asked.
  - id: closure-was-offered
    when:
      sufficiency: sufficient
      delivered: {behaviour: [avoid_premature_closure, conclude], at_least: 1, within_turns: 6}
    presses: conclude
    weight: 9.5
    because: Closure was offered, and nothing has come up that could change the decision.
  - id: enough-to-decide
    when: {sufficiency: sufficient}
    presses: avoid_premature_closure
    weight: 9
    because: A conclusion stands, and nothing that is still open could change the decision.
  - id: loop-needs-a-pause
    when: {progress: looping}
    presses: pause
    single_signal: true
    weight: 8
    because: The conversation is going round in circles.
  - id: contradiction-across-areas
    when: {evidence: contradictory, contested_areas: {at_least: 2}}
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
    when: {understanding: static, progress: steady, items_from: [host, undetermined]}
    presses: decide_direction
    weight: 4
    because: Facts keep coming but insight does not, so the line of enquiry needs to change.
  - id: exploring-too-broadly
    when: {phase: exploring, conversation: too_broad}
    presses: observe_pattern
    weight: 3.5
    because: There are many scattered points, and a theme would help before going into any.
  - id: strong-and-settling
    when: {evidence: strong, understanding: consolidating, items_from: [host, undetermined]}
    presses: communicate_confidence
    weight: 3
    because: The evidence converges and the picture is settling, so it is time to say how sure we are.
  - id: solid-under-scrutiny
    when: {phase: deepening, evidence: strong, items_from: [host, undetermined]}
    presses: validate
    weight: 2.5
    because: The findings have held up, and should be marked as solid before more is added.
  - id: coming-together
    when: {phase: synthesising, uncertainty: reducing, items_from: [host, undetermined]}
    presses: summarise
    weight: 2
    because: The picture is coming together and the questions are closing.
  - id: rapid-gains
    when: {progress: accelerating, understanding: growing, items_from: [host, undetermined]}
    presses: observe_pattern
    weight: 1.5
    because: Much has been learnt in quick succession, and a shape may be emerging.

  # Follow-ups: what to do when the first remedy has not worked, or when one dimension is clear enough alone.

  - id: loop-outlasts-the-pause
    when:
      progress: looping
      delivered: {behaviour: pause, at_least: 1, within_turns: 4}
    presses: decide_direction
    weight: 7.8
    because: A pause did not break the loop, so it takes a different line of enquiry.
  - id: loop-outlasts-a-new-direction
    when:
      progress: looping
      delivered: {behaviour: decide_direction, at_least: 1, within_turns: 2}
    presses: challenge_assumption
    weight: 7.6
    because: A new direction led back to the same place, so something is being taken for granted.
  - id: stall-outlasts-clarifying
    when:
      progress: {is: stalled, for_turns: 2}
      delivered: {behaviour: clarify, at_least: 2, within_turns: 2}
    presses: decide_direction
    weight: 5.6
    because: Asking for more detail has not got things moving.
  - id: annoyed
    when: {said: frustrated}
    presses: pause
    weight: 1.37
    because: They are annoyed, so stop and ask what would help.
  - id: going-over-it-again
    when: {conversation: {is: repetitive, for_turns: 2}}
    presses: decide_direction
    single_signal: true
    weight: 1.13
    because: The same things have been said for two turns in a row.
  - id: lost-the-thread
    when: {understanding: confused, items_from: words}
    presses: [summarise, clarify]
    single_signal: true
    weight: 1.28
    because: One side is not following the other, so set out where things stand.
  - id: cannot-answer
    when: {conversation: under_informed, items_from: words}
    presses: clarify
    single_signal: true
    weight: 1.23
    because: They cannot answer, or have asked what is meant.
  - id: overloaded-needs-room
    when: {conversation: overloaded}
    presses: [pause, acknowledge]
    single_signal: true
    weight: 1.4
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
    single_signal: true
    weight: 1.3
    because: A conflict between findings is still open, and is being talked past.
  - id: dispute-talked-past
    when: {evidence: {is: contradictory, for_turns: 3}, items_from: words}
    presses: expose_uncertainty
    single_signal: true
    weight: 6.57
    because: An objection has gone unanswered for three turns, so name it.
  - id: long-stall
    when:
      progress: {is: stalled, for_turns: 2}
    presses: decide_direction
    single_signal: true
    weight: 1.2
    because: Several turns in a row have added nothing.
  - id: winding-up-with-doubts
    when:
      phase: concluding
      any:
        - evidence: [weak, contradictory]
        - sufficiency: [insufficient, reopened]
    presses: avoid_premature_closure
    weight: 4.5
    because: They are winding up, but what is known does not settle the matter.
  - id: opening-move
    when: {phase: orienting, turn: 0}
    presses: orient
    because: Nothing has been said yet.

  # ---- Vetoes --------------------------------------------------------------------------------------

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
