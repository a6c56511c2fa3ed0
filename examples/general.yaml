# yaml-language-server: $schema=../mission.schema.json
name: Newcomer's guide
goal: Someone who has never seen this folder can find their way around it after reading one page.
workspace: . # Point this at the project to be explained.
model: haiku
budget_usd: 1
agents:
  - id: WRITER
    domain: general
    role: Writer
    task: Write a one-page guide to this folder.
    owns: [GUIDE.md]
    stages:
      - label: Drafting the guide
        check: Every file and command that it names exists
      - label: Answering the reader's questions
        after: [READER]
        check: It is still one page
  - id: READER
    domain: general
    role: First-time reader
    task: Follow GUIDE.md word for word, and note each place where you get stuck.
    after: ['WRITER:1']
    owns: [GUIDE-questions.md]
    stages:
      - { label: Trying the guide, gate: true }
