"""What the django-q2 clusters do."""
