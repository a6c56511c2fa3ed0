# yaml-language-server: $schema=../mission.schema.json
name: Glider controls
goal: The player can glide from the cliff to the harbour, and a stall always feels like their own mistake.
workspace: . # Point this at your Godot project.
agents:
  - id: DESIGN
    domain: game-dev
    role: Game designer
    task: Design how the glider turns, dives and stalls, then tune it.
    owns: [docs/glider.md, player/glider/tuning/**]
    stages:
      - label: Proposing the flight model
        check: Every tuning value has a unit and a starting figure
      - label: Tuning the built glider
        after: [BUILD]
        check: The harbour can be reached, but not by holding one key
  - id: BUILD
    domain: game-dev
    role: Gameplay programmer
    task: Implement the approved flight model, with its values in a tuning file.
    owns: [player/glider/**, '!player/glider/tuning/**', test/glider/**]
    stages:
      - label: Studying the current movement code
      - label: Writing the glider
        after: ['DESIGN:1']
        check: It behaves the same at 30 and 120 frames a second
        run: godot --headless --script test/glider/run.gd
