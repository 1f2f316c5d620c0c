# yaml-language-server: $schema=../schemas/cases.schema.json
#
# What the support pack does. Every one of its rules is exercised here.
format: 1
rules: support

cases:
  - name: An ordinary question gets no advice
    conversation:
      - {role: user, content: "Do you deliver on Sundays?"}
      - {role: assistant, content: Only in the city centre.}
      - {role: user, content: "And what does that cost?"}
    expect: answer

  # Handing over
  - name: They ask for a person
    conversation:
      - {role: user, content: "Can I talk to a real person?"}
    expect: hand_over
  - name: They do not want a person
    conversation:
      - {role: user, content: "I don't need to speak to an agent, I only want the price."}
    expect: answer
  - name: Angry for the third time
    conversation:
      - {role: user, content: "This is ridiculous. Where is my parcel?"}
      - {role: assistant, content: It left the depot on Monday.}
      - {role: user, content: That's unacceptable.}
      - {role: assistant, content: It should arrive by Friday.}
      - {role: user, content: What a waste of time.}
    expect: hand_over
  - name: Four remedies have failed
    conversation:
      - {role: user, content: The app shows a blank screen.}
      - {role: assistant, content: Please restart it.}
      - {role: user, content: That didn't help.}
      - {role: assistant, content: Please clear its cache.}
      - {role: user, content: Still not working.}
      - {role: assistant, content: Try mobile data.}
      - {role: user, content: Same problem.}
      - {role: assistant, content: Please reinstall it.}
      - {role: user, content: No luck.}
    expect: {behaviour: hand_over, matched: nothing-has-worked}
  - name: New approaches have not ended a loop
    state: {progress: looping, delivered: "try_another_approach:3"}
    expect: hand_over
  - name: Simpler explanations have not helped
    state: {said: confused, delivered: "explain_simply:4"}
    expect: hand_over

  # Putting it right
  - name: They ask what a word means
    conversation:
      - {role: user, content: My transfer has not arrived.}
      - {role: assistant, content: Please check the BIC that you entered.}
      - {role: user, content: "What's a BIC?"}
    expect: explain_simply
  - name: Too many questions at once
    state: {conversation: overloaded}
    expect: explain_simply
  - name: Annoyed
    state: {said: frustrated}
    expect: recognise_frustration
  - name: Annoyed at going in circles
    state: {said: frustrated, progress: looping}
    expect: {behaviour: try_another_approach, companion: recognise_frustration}
  - name: A second remedy has failed
    conversation:
      - {role: user, content: The app shows a blank screen.}
      - {role: assistant, content: Please restart it.}
      - {role: user, content: That didn't help.}
      - {role: assistant, content: Please clear its cache.}
      - {role: user, content: Still not working.}
    expect: try_another_approach
  - name: They have said it before
    state: {said: said_before}
    expect: try_another_approach
  - name: The talk has stalled
    state: {answered_by: user, progress: stalled}
    expect: try_another_approach
  - name: The bot keeps saying one thing
    state: {conversation: "repetitive:2"}
    expect: try_another_approach
  - name: The bot keeps making one call
    state: {answered_by: tool, progress: looping}
    expect: try_another_approach

  # Finishing
  - name: It works now
    conversation:
      - {role: user, content: The app shows a blank screen.}
      - {role: assistant, content: Please restart it.}
      - {role: user, content: That fixed it!}
    expect: confirm_solved
  - name: Nothing more is needed
    conversation:
      - {role: user, content: "When do you open?"}
      - {role: assistant, content: "At nine. Is there anything else I can help with?"}
      - {role: user, content: "No, that's all."}
    expect: close
  - name: Thanks with another request is no ending
    conversation:
      - {role: user, content: "When do you open?"}
      - {role: assistant, content: At nine.}
      - {role: user, content: Thanks. I also need a new card.}
    expect: answer
