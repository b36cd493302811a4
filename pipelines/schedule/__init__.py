"""Run the main job unattended."""
