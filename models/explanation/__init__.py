"""Why a holding has its score."""
