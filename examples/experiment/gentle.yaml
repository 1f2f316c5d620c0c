# yaml-language-server: $schema=../../schemas/rules.schema.json
#
# The idea under test: meet a loop with an offer of a break, and not by calling a halt.
format: 1
name: gentle
extends: default

behaviours:
  offer_a_break:
    guidance: Say that this part is hard, recall what they have already found, and offer a short break.
    say: This part is hard, and you have already found a lot. Shall we take a minute?
    cooldown: 4

rules:
  - id: loop-needs-a-pause
    when: {progress: looping}
    presses: offer_a_break
    single_signal: true
    weight: 8
    because: The conversation is going round in circles, and being stopped can feel like being blamed.
  - id: loop-outlasts-the-pause
    when:
      progress: looping
      delivered: {behaviour: offer_a_break, at_least: 1, within_turns: 4}
    presses: decide_direction
    weight: 7.8
    because: A break did not end the loop, so it takes a different line of enquiry.
