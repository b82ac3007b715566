"""The Django admin: records for auditors, configuration for admins."""

from django.contrib.admin import site

from classifier_site.admin import configuration, people, records, teams, trail  # noqa: F401

site.site_header = site.site_title = "Sluice"
site.index_title = "Records and configuration"
site.site_url = "/review/"
# The lists need the width.
site.enable_nav_sidebar = False
site.disable_action("delete_selected")

__all__ = ["site"]
