"""The errors that refuse an action, each with the HTTP status that the API gives it."""

from classification.engine.terms import Json


class Refusal(Exception):
    """An action that cannot be taken, with a message fit for whoever asked for it."""

    status = 400

    def __init__(self, error_type: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.error_type = error_type
        self.details = details

    def as_json(self) -> Json:
        return {"error": str(self), "error_type": self.error_type, "error_details": self.details}


class Conflict(Refusal):
    """The request is not in a state that allows the action."""

    status = 409


class Forbidden(Refusal):
    """The action is somebody else's to take."""

    status = 403
