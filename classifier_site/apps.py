"""The project's app configs, which register its checks and its set-up after a migration."""

from django.apps import AppConfig, apps
from django.contrib.admin import apps as admin_apps
from django.core.checks import register
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "classifier_site"
    default = True

    def ready(self) -> None:
        from classifier_site import checks
        from classifier_site.setup import install_roles_and_schedules

        register(checks.settings_are_whole, deploy=True)
        register(checks.teams_can_work, deploy=True)
        post_migrate.connect(install_roles_and_schedules, sender=apps.get_app_config("django_q"))


class AdminConfig(admin_apps.SimpleAdminConfig):
    """The admin without autodiscovery, so that it shows only what classifier_site.admin registers."""

    default = False
