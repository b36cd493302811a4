"""The `[model]` section of the settings."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from features.settings import FeatureSettings


@dataclass(frozen=True)
class ModelSettings:
    ranker: Literal["index", "forest"] = "index"
    trees: Annotated[int, Field(ge=20, le=5000)] = 500
    leaf_size: Annotated[int, Field(ge=1, le=1000)] = 15
    training_years: Annotated[int, Field(ge=1, le=30)] = 8
    backtest_years: Annotated[int, Field(ge=0, le=10)] = 3
    least_at_risk: Annotated[int, Field(ge=10)] = 30


@dataclass(frozen=True)
class TrainingSettings:
    """How to train. Nothing but the time taken depends on `threads`."""

    features: FeatureSettings = field(default_factory=FeatureSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    seed: int = 0
    threads: int = 1
