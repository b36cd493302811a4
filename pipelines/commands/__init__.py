"""Arguments of each command. Heavy imports wait inside the commands, so `--help` is quick."""
