# yaml-language-server: $schema=../mission.schema.json
name: Supporting statement
goal: A statement that the witness can correct and sign, in their own words, that speaks to the criteria for the claim.
workspace: . # Point this at the folder with the veteran's notes.
allow: [WebSearch]
agents:
  - id: RULES
    domain: va-advisory
    role: Researcher
    task: Find the regulations that apply to the claim described in notes.md, then compare the draft with them.
    owns: [criteria.md]
    stages:
      - label: Listing the criteria
        check: Each criterion cites its section, and no search holds personal details
      - label: Listing what the draft leaves unanswered
        after: [DRAFT]
        check: Each gap is a question for the witness, with no suggested answer
  - id: DRAFT
    domain: va-advisory
    role: Drafter
    task: Draft a supporting statement from notes.md.
    owns: [timeline.md, statement.md]
    stages:
      - label: Putting the events in order
      - label: Drafting the statement
        after: ['RULES:1']
        check: It holds only what the witness saw, and no diagnosis or legal advice
