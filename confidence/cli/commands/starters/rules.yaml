# yaml-language-server: $schema=.schemas/rules.schema.json
#
# Indent with spaces, never tabs. Whatever follows a # is a comment.
# After each edit:
#   confidence check FILE           finds mistakes
#   confidence test FILE            runs your cases (tests of these rules)
#   confidence diff default FILE    shows what changes
format: 1
name: NAME

# Start from the default pack. `confidence rules` prints all that is in it.
extends: default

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

rules:
  # A pattern (`presses`) calls for one behaviour. Where several match, the highest weight wins. The
  # default pack's weights go from 1 to 10.
  - id: paid-and-stuck
    when:
      tier: paid
      progress: {is: [stalled, looping], for_turns: 3}
    presses: escalate
    weight: 8.5
    because: A paying customer has been stuck for three turns.

  - id: about-to-leave
    when: {said: cancelling}
    presses: offer_to_stay
    weight: 10.5
    because: They are talking of cancelling.

  # A vote (`supports`) counts only when a second dimension, such as phase, votes for the same behaviour.
  - id: repetition-suggests-a-summary
    when: {conversation: repetitive}
    supports: [summarise]
    because: Hearing it summed up may end the repetition.

  # A veto (`forbids`) rules a behaviour out, whatever other rules say.
  - id: no-challenge-at-the-start
    when: {phase: orienting}
    forbids: [challenge_assumption]
    because: It is too early to question what they believe.

# To take out a rule that you inherit, or to change how soon a dimension reacts, remove the # from:

#disable: [rapid-gains]

#thresholds:
#  progress: {window: 5}
