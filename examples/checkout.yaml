# A made-up incident review, as a host that tracks findings would report it: each turn lists the items
# that it adds or changes. It runs into a contradiction, goes round in a circle, and reaches a conclusion.
#
#   confidence run examples/checkout.yaml
id: checkout
goal: Should we roll back Tuesday's release?
turns:
  - speaker: on-call
    answer: Checkout conversion has dropped since Tuesday, and I have to decide today whether to roll back.
    findings:
      - {id: drop, text: Checkout conversion has fallen since Tuesday, area: payments}
    unknowns:
      - {id: cause, text: "What is causing the drop?", importance: critical, could_change: diagnosis}

  - question: How large is the drop, and where do you see it?
    speaker: on-call
    answer: From 62% to 48%. The analytics funnel shows it, and order counts in the database agree.
    findings:
      - id: drop
        text: Checkout conversion fell from 62% to 48% on Tuesday
        kind: observation
        status: supported
        sources: [analytics, orders-db]

  - question: What changed on Tuesday?
    speaker: on-call
    answer: We shipped the new payment form at ten. Marketing also began a campaign. I assume it's the form.
    findings:
      - {id: release, text: The new payment form shipped at 10:00, kind: observation, sources: [deploy-log], area: form}
      - {id: campaign, text: A campaign began the same day, area: traffic}
      - {id: everyone, text: The new form is broken for everyone, kind: assumption, area: form}
    unknowns:
      - {id: visitors, text: "Did the campaign bring visitors who buy less?", area: traffic}
      - {id: where, text: "Where in the form do people give up?", area: form}

  - question: Does the drop hold if you leave out the campaign's visitors?
    speaker: on-call
    answer: It does. Returning customers fell just as far, so it isn't the campaign.
    findings:
      - id: returning
        text: Returning customers convert less too
        kind: observation
        status: supported
        sources: [analytics, orders-db]
        area: traffic
    unknowns:
      - {id: visitors, status: resolved}

  - question: Where in the form do people give up?
    speaker: on-call
    answer: At the card step. Support has thirty tickets saying that the card was declined.
    findings:
      - {id: declined, text: Customers say their cards are declined, kind: observation, sources: [tickets], area: form}
    unknowns:
      - {id: where, status: resolved}

  - question: What does the payment provider see?
    speaker: on-call
    answer: That's the odd part. Their dashboard shows no more declines than in any other week.
    findings:
      - {id: provider, text: The provider sees no rise in declines, kind: observation, sources: [provider], area: form}
    contradictions:
      - {id: declines, between: [declined, provider]}

  - question: If the form were broken for everyone, what would you expect to see?
    speaker: on-call
    answer: I just think the new form is broken. It started on the day that we shipped the form.

  - question: What else could explain the tickets?
    speaker: on-call
    answer: It started on the day we shipped the new form, so I think the form is broken.

  - question: What else could explain the tickets?
    speaker: on-call
    answer: Like I said, the new form is broken. It started the day we shipped it.

  - question: Let's stop for a moment. We have come round to the same place three times. What would help?
    speaker: on-call
    answer: I don't know. The form is broken, it started the day we shipped.

  - question: We could reproduce a failure, or split the funnel by device. Which is quicker?
    speaker: on-call
    answer: Splitting it. Oh. Desktop hasn't moved at all. The whole drop is on iPhones.
    findings:
      - id: iphones
        text: The whole drop is on iPhones
        kind: observation
        status: supported
        sources: [analytics]
        area: form
      - {id: everyone, status: withdrawn}
    unknowns:
      - {id: why-iphones, text: "What does the form do differently on an iPhone?", area: form, could_change: diagnosis}

  - question: What happens when you pay on an iPhone?
    speaker: on-call
    answer: >-
      Autofill puts spaces in the card number, and our own check rejects it as "card declined". The request
      never reaches the provider, which is why they see nothing.
    findings:
      - id: spaces
        text: The form rejects autofilled card numbers with spaces
        kind: observation
        status: supported
        sources: [test-phone, client-log]
        area: form
      - id: never-sent
        text: Rejected payments never reach the provider
        kind: connection
        status: supported
        rests_on: [spaces, declined, provider]
        area: form
    unknowns:
      - {id: why-iphones, status: resolved}
    contradictions:
      - {id: declines, status: resolved}

  - question: Do the rejections account for the size of the drop?
    speaker: on-call
    answer: Yes. The client log has 1,900 rejections, and we are about 1,850 orders short.
    findings:
      - {id: declined, status: supported, sources: [tickets, client-log]}
      - {id: release, status: supported, sources: [deploy-log, client-log]}
      - id: accounts
        text: The rejections account for the missing orders
        kind: connection
        status: supported
        rests_on: [spaces, drop, iphones]
        area: form
    unknowns:
      - {id: cause, status: resolved}
      - {id: rollback, text: "Would a rollback undo anything else?", could_change: risk, area: release}

  - question: So we know the cause. Would a rollback undo anything else that shipped on Tuesday?
    speaker: on-call
    answer: The form is behind its own switch, so we can turn off just that. Nothing else is touched.
    findings:
      - id: switch
        text: The form can be switched off by itself
        kind: observation
        status: supported
        sources: [release-notes, staging]
        area: release
    unknowns:
      - {id: rollback, status: resolved}

  - question: Putting that together, what should we do?
    speaker: on-call
    answer: Switch back to the old form now, and fix the check. I do wonder why our tests missed it.
    findings:
      - id: decision
        text: Switch off the new form, and keep the rest of the release
        kind: conclusion
        status: supported
        rests_on: [accounts, never-sent, switch]
    unknowns:
      - {id: tests, text: "Why did the tests miss it?", importance: peripheral}
    next_check: Watch iPhone conversion for an hour after switching back

  - question: Before we settle on that, is there anything that could still change it?
    speaker: on-call
    answer: No. The question about the tests can wait for the review.
