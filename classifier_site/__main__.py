"""`python -m classifier_site`, which is the same as `sluice`."""

from classifier_site.cli import main

main()
