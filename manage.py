#!/usr/bin/env python
from classifier_site.cli import main

if __name__ == "__main__":
    main()
