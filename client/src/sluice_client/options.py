"""The flags that `sluice-hook` and `sluice-mcp` share."""

import argparse

from sluice_client.blocking import RETRY_SECONDS, TIMEOUT_SECONDS, Fields

LONGEST_SECONDS = 72 * 3600
SHARED = ("wait", "timeout", "retry", "policy", "requester", "environment")


def add_shared_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wait", type=seconds, metavar="S", help="how long a held call waits for a reviewer")
    parser.add_argument(
        "--timeout", type=seconds, default=TIMEOUT_SECONDS, metavar="S", help="how long Sluice has for each answer"
    )
    parser.add_argument(
        "--retry",
        type=seconds,
        default=RETRY_SECONDS,
        metavar="S",
        help="how long a call waits for Sluice to come back, at most --wait",
    )
    parser.add_argument("--policy", metavar="NAME", help="the policy that judges the calls")
    parser.add_argument("--requester", metavar="ID", help="who runs the agent, and so cannot approve its calls")
    parser.add_argument("--environment", metavar="NAME", help="what the calls act on, such as production")


def seconds(text: str) -> float:
    if not 0 <= (value := float(text)) <= LONGEST_SECONDS:
        raise argparse.ArgumentTypeError(f"must be from 0 to {LONGEST_SECONDS} seconds")
    return value


def fields_from(options: argparse.Namespace, **context: str | None) -> Fields:
    """Turn the shared flags, and any entries of `context`, into a submission's fields."""
    context["environment"] = options.environment
    fields: Fields = {"context": {name: value for name, value in context.items() if value}}
    if options.policy:
        fields["policy"] = options.policy
    if options.requester:
        fields["requester"] = options.requester
    return fields
