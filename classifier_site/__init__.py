"""The Django project: settings, the API, the admin, the commands, and the processes that `serve` runs."""
