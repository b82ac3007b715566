"""What a command or tool does, apart from its target: the part of an operation that a table can give."""

from dataclasses import dataclass

from classification.engine.operations.operation import Asset, Effect, Environment, Operation, Reach
from classification.engine.operations.steps import Scope


@dataclass(frozen=True)
class Behaviour:
    effect: Effect
    asset: Asset = Asset.OTHER
    reach: Reach = Reach.ONE
    reversible: bool | None = None
    """None leaves it to the effect."""
    environment: Environment = Environment.UNSTATED

    @classmethod
    def parse(cls, text: str) -> "Behaviour":
        """Read the tables' `EFFECT [ASSET] [many] [final] [production]`, as in `write data many final`."""
        effect, *rest = text.split()
        [asset] = [word for word in rest if word not in ("many", "final", "production")] or [Asset.OTHER]
        return cls(
            Effect(effect),
            Asset(asset),
            Reach.MANY if "many" in rest else Reach.ONE,
            False if "final" in rest else None,
            Environment.PRODUCTION if "production" in rest else Environment.UNSTATED,
        )

    def on(
        self, target: str, scope: Scope, *, is_known: bool = True, environment: Environment = Environment.UNSTATED
    ) -> Operation:
        """The operation of doing this to a target. `environment` applies unless the behaviour has its own."""
        return scope.operation(
            self.effect,
            target,
            self.asset,
            self.reach,
            reversible=self.reversible,
            environment=environment if self.environment is Environment.UNSTATED else self.environment,
            is_known=is_known,
        )
