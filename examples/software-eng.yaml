# yaml-language-server: $schema=../mission.schema.json
name: Bookmark sync
goal: >-
  A user's bookmarks are the same on all of their devices, even after edits made offline.
  Existing accounts keep working, and no new service is needed.
workspace: . # Point this at your repository, then add "worktree: true" for a code diff at each gate.
permission_mode: acceptEdits
allow: [Bash(npm test), Bash(npm run lint)]
budget_usd: 5
agents:
  - id: API
    domain: software-eng
    role: Backend engineer
    task: Add an endpoint that syncs bookmarks between a user's devices.
    owns: [app/api/**, db/**]
    stages:
      - label: Designing the request, the reply and the tables
        check: Two devices that edit one bookmark end up with the same copy
      - label: Writing the handler
        after: ['TESTS:1']
        check: Authentication runs before anything else
        run: [npm run lint, npm test]
        retries: 2
  - id: UI
    domain: software-eng
    role: Frontend engineer
    task: Show whether each bookmark is synced, and let the user settle a clash.
    owns: [app/**, '!app/api/**']
    stages:
      - label: Building the screens with sample data
        check: Syncing, offline and clashing each look different
      - label: Connecting them to the endpoint
        after: [API]
        run: npm test
  - id: TESTS
    domain: software-eng
    role: Test engineer
    task: Test sync from the outside, as two devices would use it.
    after: ['API:1']
    owns: [test/sync/**]
    stages:
      - label: Writing tests for the agreed design
        check: They cover an offline edit, a deletion and an expired login
      - label: Testing the whole flow
        after: [API, UI]
        run: npm test
