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
    """Registers nothing by itself, so the admin shows only what classifier_site.admin puts there."""

    default = False
