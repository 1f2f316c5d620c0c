# yaml-language-server: $schema=.schemas/cases.schema.json
#
# Each case is a test: a situation, and what you expect your rules to do in it.
# Run them with: confidence test FILE
format: 1
rules: FILE

cases:
  # A state is facts with their values. `stalled:3` means stalled for three turns.
  - name: A paying customer who stays stuck is offered a specialist
    state: {tier: paid, progress: "stalled:3"}
    expect: {behaviour: escalate}

  - name: A free customer is not
    state: {tier: free, progress: "stalled:3"}
    expect:
      inappropriate: escalate
      not: {behaviour: escalate}

  - name: Repetition while drawing together calls for a recap
    state: {phase: synthesising, conversation: repetitive}
    expect: {pressed_for: recap}

  # A conversation is messages, turns or the name of a file. Its last turn is checked, unless you name one.
  - name: Nobody's first words get a recap
    conversation:
      - role: assistant
        content: What seems to be the matter?
      - role: user
        content: The export has been failing since Monday.
    expect:
      turn: 1
      phase: orienting
      inappropriate: recap

  - name: Talk of cancelling is heard in other words too
    conversation:
      - role: user
        content: I think I will just end the subscription.
    expect: {said: cancelling, behaviour: offer_to_stay}
