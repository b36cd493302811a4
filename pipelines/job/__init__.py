"""The main job. `steps.py` reads from top to bottom; the other modules are its stages."""
