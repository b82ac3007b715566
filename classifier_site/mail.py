"""The mail backend."""

import ssl

from django.core.mail.backends import smtp

from classification.common import network


class SmtpBackend(smtp.EmailBackend):
    """SMTP that trusts the same authorities as webhooks do. Django has no setting for that."""

    @property
    def ssl_context(self) -> ssl.SSLContext:
        return network.tls_context()
