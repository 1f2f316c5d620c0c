# yaml-language-server: $schema=../schemas/rules.schema.json
#
# Customer support, by a bot that may also use tools. Most of the time the right thing is to answer, and
# then there is no advice. It steps in when:
#
#   they ask for a person, or nothing is working   hand_over
#   the same things are being tried or said        try_another_approach
#   they do not follow                             explain_simply
#   they are annoyed                               recognise_frustration
#   it seems to be over                            confirm_solved, then close
#
# Put `advice` into the bot's next prompt, and act on `action`: `hand_over` means pass the conversation to a
# person, and `stop` that it can be closed after the reply.
#
# It extends nothing, since the default pack is for open-ended investigations. To change anything, write a
# file that says `extends: support`.
format: 1
name: support
description: Customer support by a bot, with a hand-over to a person.

behaviours:
  hand_over:
    guidance: >-
      Tell them that you are passing this to a person now. Suggest nothing more. Sum up for your colleague
      what they need, what has been tried and what came of it, so that they do not have to repeat themselves.
    say: I'm passing this to a colleague now, with a note of everything so far, so you won't need to repeat it.
    action: hand_over

  try_another_approach:
    guidance: >-
      What you have been doing is not working, so do not repeat it. Say so in a sentence. Then take a different
      line: use what they have already told you, look for another cause, or offer another way to get what they need.
    say: That hasn't got us anywhere, so let's try something different.

  explain_simply:
    guidance: >-
      Slow down. Answer what they asked in everyday words, and explain any term that you need. Give one small
      step, say exactly where to do it, and ask at most one question.
    say: Sorry, let me put that more simply, one step at a time.

  recognise_frustration:
    guidance: >-
      Recognise in one sincere sentence the trouble that this has caused them, without excuses and without
      repeating an apology. Then go straight to what you can do about it.
    say: I'm sorry for the trouble this has caused. Let's get it put right.

  close:
    guidance: Thank them and say goodbye in a sentence. Ask nothing more.
    say: Thanks for getting in touch. Goodbye!
    action: stop

  confirm_solved:
    guidance: >-
      Say in a sentence where things now stand. Unless they have said goodbye, ask whether that is everything
      they need. Suggest nothing new.
    say: Is that everything you needed today?

  answer:
    guidance: Answer them, or take the next step towards what they asked for.
    say: Thanks. Let me look into that.
    stable: true

# Where several rules match, the heavier wins.
rules:
  # ---- Hand over ---------------------------------------------------------------------------------------

  - id: asks-for-a-person
    when: {said: wants_human}
    presses: hand_over
    weight: 10
    because: They have asked for a person, and should not have to ask twice.
  - id: stays-angry
    when:
      all:
        - said: frustrated
        - said: {cue: frustrated, at_least: 3, within_turns: 6}
    presses: hand_over
    weight: 9
    because: They have been annoyed three times, and apologies have not helped.
  - id: nothing-has-worked
    when:
      all:
        - said: no_change
        - said: {cue: no_change, at_least: 4, within_turns: 12}
      delivered: {behaviour: try_another_approach, within_turns: 12}
    presses: hand_over
    weight: 9
    because: Four remedies have failed, even after a change of approach.
  - id: stuck-after-new-approaches
    when:
      progress: [looping, stalled]
      delivered: {behaviour: try_another_approach, at_least: 3, within_turns: 6}
    presses: hand_over
    single_signal: true
    weight: 9
    because: Three changes of approach have not got things moving.
  - id: still-lost
    when:
      said: [confused, overloaded]
      delivered: {behaviour: explain_simply, at_least: 4, within_turns: 6}
    presses: hand_over
    weight: 9
    because: Four simpler explanations have not helped, so they need someone to talk it through with.

  # ---- Put it right ------------------------------------------------------------------------------------

  - id: does-not-follow
    when: {said: [confused, overloaded]}
    presses: explain_simply
    weight: 7
    because: They do not follow, or it is too much at once.
  - id: asked-too-much
    when: {conversation: overloaded}
    presses: explain_simply
    single_signal: true
    weight: 4
    because: They were given a lot at once, and their reply did not keep up.

  - id: annoyed-and-getting-nowhere
    when:
      said: frustrated
      any: [{said: [no_change, said_before]}, {progress: [looping, stalled]}]
    presses: try_another_approach
    companion: recognise_frustration
    single_signal: true
    weight: 8
    because: They are annoyed because this is getting nowhere.
  - id: two-remedies-failed
    when:
      all:
        - said: no_change
        - said: {cue: no_change, at_least: 2, within_turns: 6}
    presses: try_another_approach
    weight: 6
    because: Two remedies have changed nothing.
  - id: had-to-repeat-themselves
    when: {said: said_before}
    presses: try_another_approach
    weight: 6
    because: They say that this has been covered already.
  - id: going-nowhere
    when: {answered_by: user, progress: [looping, stalled]}
    presses: try_another_approach
    single_signal: true
    weight: 5
    because: The last few turns have added nothing.
  - id: saying-it-again
    when: {conversation: {is: repetitive, for_turns: 2}}
    presses: try_another_approach
    single_signal: true
    weight: 5
    because: The same things are being said again.
  - id: tools-going-nowhere
    when: {answered_by: tool, progress: [looping, stalled]}
    presses: try_another_approach
    single_signal: true
    weight: 5
    because: The tools keep giving the same results, while the customer waits.

  - id: annoyed
    when: {said: frustrated}
    presses: recognise_frustration
    weight: 5.5
    because: They are annoyed, and need to hear that it has been noticed.

  # ---- Finish ------------------------------------------------------------------------------------------

  - id: nothing-more-needed
    when:
      phase: concluding
      said: closing
      any:
        - said: disagrees  # "No, that's all"
        - delivered: {behaviour: [confirm_solved, close], within_turns: 1}
    presses: close
    single_signal: true
    weight: 6.6
    because: They need nothing more.
  - id: seems-to-be-over
    when: {phase: concluding, said: [resolved, closing]}
    presses: confirm_solved
    single_signal: true
    weight: 6.5
    because: They say that it is solved, or are winding up.
