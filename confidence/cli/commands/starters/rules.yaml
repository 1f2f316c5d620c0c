# yaml-language-server: $schema=.schemas/rules.schema.json
#
# Indent with spaces, never tabs. Whatever follows a # is a comment.
# After each edit:
#   to find mistakes:                         confidence check FILE
#   to run your cases (tests of these rules): confidence test FILE
#   to see what changes:                      confidence diff PACK FILE
format: 1
name: NAME

# The pack to build on: default, support, tutor or agent. To see all that is in it: confidence rules PACK
extends: PACK

# Cues: things that people say. To see where they are heard: confidence cues CHATS --rules FILE
cues:
  cancelling:
    phrases: [cancel my subscription, close my account]  # these very words, in any case
    examples:  # and whatever is like these
      - I want to end my subscription
      - How do I stop my subscription from renewing?
      - Please terminate my contract
      - I would like to end my contract with you
      - I am switching to another provider
      - I will take my business to another company
    not_examples:
      - How do I renew my subscription?
      - I was charged twice for my subscription

# Facts that your own system supplies with a conversation: a list of values, `boolean`, `integer` or `number`.
facts:
  tier: [free, paid]

# New behaviours, and changes to those that you inherit.
behaviours:
  escalate:
    guidance: Offer a specialist, and hand over what is known so far.  # for the facilitator
    say: Shall I bring in a specialist?  # for the user
    requires: {tier: paid}  # never, unless this is known to hold
    cooldown: 3  # not again for three turns
  offer_to_stay:
    guidance: Ask what went wrong, say what could put it right, and tell them how to cancel.
  recap:
    guidance: Say back in two sentences what is known, and what is still to do.

rules:
  # A pattern (`presses`) calls for one behaviour. Where several match, the highest weight wins. A
  # pack's weights go from 1 to 10, so more than 10 wins even over a hand-over to a person.
  - id: paid-and-stuck
    when:
      tier: paid
      progress: {is: [stalled, looping], for_turns: 3}
    presses: escalate
    weight: 8.35
    because: A paying customer has been stuck for three turns.

  - id: about-to-leave
    when: {said: cancelling}
    presses: offer_to_stay
    weight: 8.75
    because: They are talking of cancelling.

  # A vote (`supports`) counts only when two dimensions agree, in one rule or in several. Here they are
  # conversation and phase.
  - id: repetition-suggests-a-recap
    when: {conversation: repetitive, phase: synthesising}
    supports: [recap]
    weight: 2
    because: Hearing it summed up may end the repetition.

  # A veto (`forbids`) rules a behaviour out, whatever other rules say.
  - id: no-recap-at-the-start
    when: {phase: orienting}
    forbids: [recap]
    because: There is nothing to sum up yet.

# To take out a rule that you inherit, or to change how soon a dimension reacts, remove the # from:

#disable: [RULE]

#thresholds:
#  progress: {window: 5}
