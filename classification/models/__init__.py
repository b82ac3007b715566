"""The tables of requests, sessions, clients, policies, hand-offs and the audit trail."""

from classification.models.audit import AuditHead, AuditKey, AuditRecord
from classification.models.classifications import AmbiguityCheck, Classification, DecidedBy, FailureLog
from classification.models.clients import ApiKey, Client, KeyScope
from classification.models.exchanges import Exchange, ExchangeEvent
from classification.models.leases import Lease
from classification.models.outbox import Attempt, Destination, Message, Queue
from classification.models.policies import Label, LabelKey, PolicyVersion
from classification.models.sessions import AgentSession, Tally
from classification.models.teams import Team

__all__ = [
    "AgentSession",
    "AmbiguityCheck",
    "ApiKey",
    "Attempt",
    "AuditHead",
    "AuditKey",
    "AuditRecord",
    "Classification",
    "Client",
    "DecidedBy",
    "Destination",
    "Exchange",
    "ExchangeEvent",
    "FailureLog",
    "KeyScope",
    "Label",
    "LabelKey",
    "Lease",
    "Message",
    "PolicyVersion",
    "Queue",
    "Tally",
    "Team",
]
