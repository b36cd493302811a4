"""Train, calibrate, evaluate, explain and plan. Frames in, frames out."""
