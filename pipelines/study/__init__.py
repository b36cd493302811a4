"""The flow of `farmrisk study`, its checkpoints and its workers."""
