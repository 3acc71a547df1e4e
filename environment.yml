# What Debian 12 lacks, or has in an older version. See docs/building.md.
name: knell
channels:
  - conda-forge
dependencies:
  - libhwy>=1.4
  - jolt-physics=5.5
  - imgui
  - openal-soft=1.25
