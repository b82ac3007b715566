"""Makes the adapter and heads in `classification/policies/default/trained`. Never imported at run time."""
