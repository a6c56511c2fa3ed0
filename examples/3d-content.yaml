# yaml-language-server: $schema=../mission.schema.json
name: Lighthouse asset
goal: A weathered lighthouse that scripts can rebuild from nothing, and that a game can load as one glTF file.
workspace: . # Point this at your asset folder.
parallel: 2
agents:
  - id: MESH
    domain: 3d-content
    role: Modeller
    task: Write Blender scripts that build and export the lighthouse, with four levels of detail.
    owns: [scripts/**, '!scripts/materials/**']
    stages:
      - { label: Blocking out the shape, gate: true }
      - label: Building the levels of detail
        check: The most detailed level has under 50,000 triangles
      - label: Exporting with the materials
        after: [MATERIALS]
        run: blender --background --python-exit-code 1 --python scripts/export.py
  - id: MATERIALS
    domain: 3d-content
    role: Material artist
    task: Write the procedural stone, glass and rust materials.
    after: ['MESH:1']
    owns: [scripts/materials/**]
    stages:
      - label: Writing the materials
        check: Each one bakes to textures of at most 2048 pixels a side
