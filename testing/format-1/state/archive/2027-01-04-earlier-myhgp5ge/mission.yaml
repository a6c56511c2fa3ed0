name: Earlier
workspace: {{SANDBOX}}/work
permission_mode: acceptEdits
worktree: true
agents:
  - id: OLD
    domain: general
    task: Task of OLD
    stages:
      - label: Drafting
        gate: true
