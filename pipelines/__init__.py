"""Settings, the `farmrisk` command and the Prefect flows."""
