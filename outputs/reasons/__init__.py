"""Why a farm has its place, in plain words: for lists, for the planner and for the farmer."""
